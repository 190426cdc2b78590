/* Values of one column, from Datum to the core and back without loss. */
#ifndef SMOTE_PG_CODEC_H
#define SMOTE_PG_CODEC_H

#include "call.h"

#include "fmgr.h"
#include "utils/builtins.h"

typedef enum Representation {
    AS_FLOAT8,
    AS_FLOAT4,
    AS_INT8, /* money and time too */
    AS_INT4,
    AS_INT2,
    AS_BOOL,
    AS_DATE,
    AS_TIMESTAMP,
    AS_TEXT,
    AS_NUMERIC, /* a number where that loses nothing, and otherwise text */
    AS_OUTPUT,  /* the text that the type's own functions write and read */
    /* The rest are blobs of the Datum's bytes. */
    AS_OPAQUE,
    AS_INTERVAL,
    AS_ARRAY,
    AS_VECTOR,
} Representation;

typedef struct Codec {
    Representation representation;
    Oid type;      /* as declared, perhaps a domain */
    Oid base_type; /* under any domains */
    int32 typmod;  /* of the base type */
    Oid collation;
    int16 length;
    bool by_value;
    char alignment;
    bool checks_domain; /* it is a domain, and its checks run no other role's code */
    bool forbids_null;  /* it is a domain that is NOT NULL, whatever its checks */
    Oid io_parameter;
    FmgrInfo input, output, to_json;
    struct Codec *element; /* of an array */

    MemoryContext home;
    /* What the latest method returned. pack() has its own, since the others read its result. */
    MemoryContext scratch, packing;
    void *domain_cache;
} Codec;

/* Sets up `codec`, in the current memory context, and describes the type in `column`. */
void codec_init(Codec *codec, Oid type, int32 typmod, Oid collation, SmoteColumn *column);

SmoteValue codec_other_value(Codec *codec, Datum datum);
Datum codec_other_datum(Codec *codec, SmoteValue value);

/* These allocate in the current memory context. Neither takes NULL. Most cells are doubles. */
static inline SmoteValue codec_value(Codec *codec, Datum datum)
{
    return codec->representation == AS_FLOAT8 ? smote_real(DatumGetFloat8(datum))
                                              : codec_other_value(codec, datum);
}

static inline Datum codec_datum(Codec *codec, SmoteValue value)
{
    return codec->representation == AS_FLOAT8 ? Float8GetDatum(smote_as_real(value))
                                              : codec_other_datum(codec, value);
}

/* Empties one of the codec's two contexts and switches to it. Returns the one to switch back to. */
MemoryContext codec_enter(const Codec *codec, MemoryContext *context);

/* As a cast to text would. */
SmoteValue codec_text(Codec *codec, SmoteValue value);
/* As to_json() would; see their namesakes in SmoteSource. */
size_t codec_print_number(const Codec *codec, SmoteValue number, char text[SMOTE_NUMBER_CAPACITY]);
bool codec_append_json(Codec *codec, SmoteValue value, SmoteText *json);

/* numeric.c: these give NULL, or 0, for a value that must go through text. */
SmoteValue numeric_as_number(const Codec *codec, Datum datum);
Datum number_as_numeric(const Codec *codec, SmoteValue number);

static inline int numeric_typmod_precision(int32 typmod)
{
    return (typmod - VARHDRSZ) >> 16;
}

/* It is the low eleven bits, signed. */
static inline int numeric_typmod_scale(int32 typmod)
{
    return (((typmod - VARHDRSZ) & 0x7ff) ^ 1024) - 1024;
}

/* packed.c: arrays, vectors and intervals as numbers. */
const SmoteValue *codec_unpack(Codec *codec, SmoteValue packed, size_t *count);
SmoteValue codec_pack(Codec *codec, const SmoteValue *elements, SmoteValue like);

/* For the fields of a result. */
Oid field_type(SmoteFieldType type);
Datum field_datum(SmoteFieldType type, SmoteValue value);

#endif
