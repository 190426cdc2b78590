#include "codec.h"

#include <math.h>

#include "access/detoast.h"
#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "nodes/makefuncs.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

static SmoteValue varlena_value(SmoteType type, Datum datum)
{
    const struct varlena *whole = PG_DETOAST_DATUM_PACKED(datum);
    return smote_bytes(type, VARDATA_ANY(whole), VARSIZE_ANY_EXHDR(whole));
}

/* Keeps a compressed value beside its plain bytes, for writing it back and for the spill file. */
static SmoteValue with_stored_form(SmoteValue value, const struct varlena *stored)
{
    if (VARSIZE_ANY(stored) >> SMOTE_STORED_SIZE_BITS)
        return value;
    value.stored_size = VARSIZE_ANY(stored);
    char *both = palloc_extended(smote_span(value), MCXT_ALLOC_HUGE);
    memcpy(both, value.bytes, value.size);
    both[value.size] = '\0';
    memcpy(both + value.size + 1, stored, value.stored_size);
    value.bytes = both;
    return value;
}

static SmoteValue stored_value(SmoteType type, Datum datum)
{
    struct varlena *stored = (struct varlena *)DatumGetPointer(datum);
    if (VARATT_IS_EXTERNAL(stored))
        stored = detoast_external_attr(stored);
    SmoteValue value = varlena_value(type, PointerGetDatum(stored));
    return VARATT_IS_COMPRESSED(stored) ? with_stored_form(value, stored) : value;
}

static SmoteValue output_value(Codec *codec, Datum datum)
{
    return smote_string(OutputFunctionCall(&codec->output, datum));
}

static SmoteValue blob_value(const Codec *codec, Datum datum)
{
    if (codec->by_value)
        return smote_bytes(SMOTE_BLOB, memcpy(palloc(sizeof datum), &datum, sizeof datum),
                           sizeof datum);
    if (codec->length > 0)
        return smote_bytes(SMOTE_BLOB, DatumGetPointer(datum), (size_t)codec->length);
    return stored_value(SMOTE_BLOB, datum);
}

static SmoteValue ticks_value(int64 ticks, bool is_infinite)
{
    return is_infinite ? smote_real(ticks < 0 ? -INFINITY : INFINITY) : smote_integer(ticks);
}

SmoteValue codec_other_value(Codec *codec, Datum datum)
{
    switch (codec->representation) {
    case AS_FLOAT4:
        return smote_real(DatumGetFloat4(datum));
    case AS_INT8:
        return smote_integer(DatumGetInt64(datum));
    case AS_INT4:
        return smote_integer(DatumGetInt32(datum));
    case AS_INT2:
        return smote_integer(DatumGetInt16(datum));
    case AS_BOOL:
        return smote_integer(DatumGetBool(datum));
    case AS_DATE:
        return ticks_value(DatumGetDateADT(datum), DATE_NOT_FINITE(DatumGetDateADT(datum)));
    case AS_TIMESTAMP:
        return ticks_value(DatumGetTimestamp(datum),
                           TIMESTAMP_NOT_FINITE(DatumGetTimestamp(datum)));
    case AS_TEXT:
        return stored_value(SMOTE_TEXT, datum);
    case AS_NUMERIC: {
        SmoteValue number = numeric_as_number(codec, datum);
        return number.type != SMOTE_NULL ? number : output_value(codec, datum);
    }
    case AS_OUTPUT:
        return output_value(codec, datum);
    default:
        return blob_value(codec, datum);
    }
}

static Datum varlena_datum(SmoteValue value)
{
    return PointerGetDatum(cstring_to_text_with_len(value.bytes, (int)value.size));
}

static Datum blob_datum(const Codec *codec, SmoteValue blob)
{
    Datum datum;
    if (codec->by_value)
        return *(Datum *)memcpy(&datum, blob.bytes, sizeof datum);
    if (codec->length > 0)
        return PointerGetDatum(memcpy(palloc(blob.size), blob.bytes, blob.size));
    return varlena_datum(blob);
}

static Datum input_datum(Codec *codec, SmoteValue value)
{
    char *text = value.type == SMOTE_INTEGER ? psprintf(INT64_FORMAT, value.integer)
                 : value.type == SMOTE_REAL  ? double_to_shortest_decimal(value.real)
                                             : (char *)value.bytes;
    return InputFunctionCall(&codec->input, text, codec->io_parameter, codec->typmod);
}

Datum codec_other_datum(Codec *codec, SmoteValue value)
{
    bool is_infinite = value.type == SMOTE_REAL;
    switch (codec->representation) {
    case AS_FLOAT4:
        return Float4GetDatum((float)smote_as_real(value));
    case AS_INT8:
        if (value.type == SMOTE_REAL) /* rounded to just past the range */
            return Int64GetDatum(value.real < 0 ? PG_INT64_MIN : PG_INT64_MAX);
        return Int64GetDatum(value.integer);
    case AS_INT4:
        return Int32GetDatum((int32)value.integer);
    case AS_INT2:
        return Int16GetDatum((int16)value.integer);
    case AS_BOOL:
        return BoolGetDatum(value.integer != 0);
    case AS_DATE:
        if (is_infinite)
            return DateADTGetDatum(value.real < 0 ? DATEVAL_NOBEGIN : DATEVAL_NOEND);
        return DateADTGetDatum((DateADT)value.integer);
    case AS_TIMESTAMP:
        if (is_infinite)
            return TimestampGetDatum(value.real < 0 ? DT_NOBEGIN : DT_NOEND);
        return TimestampGetDatum(value.integer);
    case AS_TEXT:
        if (codec->base_type != BPCHAROID || codec->typmod < 0)
            return varlena_datum(value);
        return DirectFunctionCall3(bpchar, varlena_datum(value), Int32GetDatum(codec->typmod),
                                   BoolGetDatum(false));
    case AS_NUMERIC: {
        Datum numeric = smote_is_number(value) ? number_as_numeric(codec, value) : (Datum)0;
        return numeric ? numeric : input_datum(codec, value);
    }
    case AS_OUTPUT:
        return input_datum(codec, value);
    default:
        return blob_datum(codec, value);
    }
}

MemoryContext codec_enter(const Codec *codec, MemoryContext *context)
{
    if (!*context)
        *context = AllocSetContextCreate(codec->home, "smote column", ALLOCSET_DEFAULT_SIZES);
    MemoryContextReset(*context);
    return MemoryContextSwitchTo(*context);
}

static bool is_plain_integer(const Codec *codec)
{
    return codec->base_type == INT8OID || codec->base_type == INT4OID ||
           codec->base_type == INT2OID;
}

SmoteValue codec_text(Codec *codec, SmoteValue value)
{
    if (codec->base_type == BOOLOID)
        return smote_string(value.integer ? "true" : "false");
    value.stored_size = 0; /* it is of the column's type, which need not be text */
    while (codec->base_type == BPCHAROID && value.size > 0 && value.bytes[value.size - 1] == ' ')
        value.size--;
    if (value.type == SMOTE_TEXT || is_plain_integer(codec))
        return value;
    MemoryContext caller = codec_enter(codec, &codec->scratch);
    const char *text = OutputFunctionCall(&codec->output, codec_datum(codec, value));
    MemoryContextSwitchTo(caller);
    return smote_string(text);
}

/* to_json() learns its argument's type from the expression that calls it. */
static void prepare_to_json(Codec *codec)
{
    MemoryContext caller = MemoryContextSwitchTo(codec->home);
    Const *argument = makeNullConst(codec->base_type, codec->typmod, codec->collation);
    fmgr_info(F_TO_JSON, &codec->to_json);
    fmgr_info_set_expr((Node *)makeFuncExpr(F_TO_JSON, JSONOID, list_make1(argument), InvalidOid,
                                            InvalidOid, COERCE_EXPLICIT_CALL),
                       &codec->to_json);
    MemoryContextSwitchTo(caller);
}

size_t codec_print_number(const Codec *codec, SmoteValue number, char text[SMOTE_NUMBER_CAPACITY])
{
    StaticAssertStmt(DOUBLE_SHORTEST_DECIMAL_LEN < SMOTE_NUMBER_CAPACITY, "a double must fit");
    if (codec->representation == AS_FLOAT8 && isfinite(number.real))
        return double_to_shortest_decimal_bufn(number.real, text);
    if (codec->representation == AS_FLOAT4 && isfinite(number.real))
        return float_to_shortest_decimal_bufn((float)number.real, text);
    return is_plain_integer(codec) ? pg_lltoa(number.integer, text) : 0;
}

bool codec_append_json(Codec *codec, SmoteValue value, SmoteText *json)
{
    if (value.type == SMOTE_TEXT && codec->base_type != NUMERICOID)
        return false;

    if (!codec->to_json.fn_addr)
        prepare_to_json(codec);
    MemoryContext caller = codec_enter(codec, &codec->scratch);
    Datum written = FunctionCall1(&codec->to_json, codec_datum(codec, value));
    SmoteValue text = varlena_value(SMOTE_TEXT, written);
    MemoryContextSwitchTo(caller);
    smote_append_bytes(json, text.bytes, text.size);
    return true;
}

Datum field_datum(SmoteFieldType type, SmoteValue value)
{
    char digits[SMOTE_NUMBER_CAPACITY];
    switch (type) {
    case SMOTE_GIVES_BOOLEAN:
        return BoolGetDatum(value.integer != 0);
    case SMOTE_GIVES_INTEGER:
        return Int64GetDatum(value.integer);
    case SMOTE_GIVES_REAL:
        return Float8GetDatum(smote_as_real(value));
    default:
        if (value.type == SMOTE_INTEGER)
            value = smote_bytes(SMOTE_TEXT, digits, (size_t)pg_lltoa(value.integer, digits));
        else if (type == SMOTE_GIVES_TEXT)
            value = smote_bytes(SMOTE_TEXT, valid_text(value.bytes, value.size), value.size);
        return varlena_datum(value);
    }
}
