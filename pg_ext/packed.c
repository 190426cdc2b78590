/* The numbers inside arrays, pgvector's vectors and intervals. */
#include "codec.h"

#include <math.h>

#include "common/int.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

/* A vector's bytes: a 16-bit count, 16 unused bits, then the floats. */
enum {
    VECTOR_HEADER = 4
};

static const int64 MICROSECONDS_PER_MONTH = DAYS_PER_MONTH * USECS_PER_DAY;

typedef struct Elements {
    ArrayType *array;
    Datum *datums;
    bool *nulls;
    int count;
} Elements;

static Elements array_elements(Codec *codec, SmoteValue packed)
{
    const Codec *element = codec->element;
    Elements elements = {.array = DatumGetArrayTypeP(codec_datum(codec, packed))};
    deconstruct_array(elements.array, ARR_ELEMTYPE(elements.array), element->length,
                      element->by_value, element->alignment, &elements.datums, &elements.nulls,
                      &elements.count);
    return elements;
}

static SmoteValue *unpack_array(Codec *codec, SmoteValue packed, size_t *count)
{
    Elements elements = array_elements(codec, packed);
    *count = (size_t)elements.count;
    SmoteValue *values = palloc(*count * sizeof *values);
    for (size_t i = 0; i < *count; i++)
        values[i] =
            elements.nulls[i] ? smote_null() : codec_value(codec->element, elements.datums[i]);
    return values;
}

static SmoteValue pack_array(Codec *codec, const SmoteValue *values, SmoteValue like)
{
    Codec *element = codec->element;
    Elements elements = array_elements(codec, like);
    for (int i = 0; i < elements.count; i++) {
        if (values[i].type == SMOTE_NULL || (values[i].type == SMOTE_REAL && isinf(values[i].real)))
            continue;
        elements.datums[i] = codec_datum(element, values[i]);
        if (element->type != element->base_type)
            domain_check(elements.datums[i], false, element->type, &element->domain_cache,
                         element->home);
    }
    ArrayType *shape = elements.array;
    ArrayType *array = construct_md_array(elements.datums, elements.nulls, ARR_NDIM(shape),
                                          ARR_DIMS(shape), ARR_LBOUND(shape), ARR_ELEMTYPE(shape),
                                          element->length, element->by_value, element->alignment);
    return codec_value(codec, PointerGetDatum(array));
}

static size_t vector_length(SmoteValue vector)
{
    return (vector.size - VECTOR_HEADER) / sizeof(float);
}

static SmoteValue *unpack_vector(SmoteValue vector, size_t *count)
{
    *count = vector_length(vector);
    SmoteValue *values = palloc(*count * sizeof *values);
    for (size_t i = 0; i < *count; i++) {
        float element;
        memcpy(&element, vector.bytes + VECTOR_HEADER + i * sizeof element, sizeof element);
        values[i] = smote_real(element);
    }
    return values;
}

static SmoteValue pack_vector(const SmoteValue *values, SmoteValue like)
{
    char *bytes = memcpy(palloc(like.size), like.bytes, like.size);
    for (size_t i = 0; i < vector_length(like); i++) {
        float element = (float)smote_as_real(values[i]);
        memcpy(bytes + VECTOR_HEADER + i * sizeof element, &element, sizeof element);
    }
    return smote_bytes(SMOTE_BLOB, bytes, like.size);
}

/* In microseconds, with months of 30 days, as intervals compare. Past 292,000 years, as missing. */
static SmoteValue *unpack_interval(Codec *codec, SmoteValue packed, size_t *count)
{
    const Interval *interval = DatumGetIntervalP(codec_datum(codec, packed));
    int64 days = (int64)interval->month * DAYS_PER_MONTH + interval->day, total;
    bool overflows = pg_mul_s64_overflow(days, USECS_PER_DAY, &total) ||
                     pg_add_s64_overflow(total, interval->time, &total);
    SmoteValue *value = palloc(sizeof *value);
    *value = overflows ? smote_null() : smote_integer(total);
    *count = 1;
    return value;
}

/* Uses months, or days, only if the parent does: "36 hours" stays in hours. */
static SmoteValue pack_interval(Codec *codec, SmoteValue total, SmoteValue like)
{
    if (total.type != SMOTE_INTEGER)
        return like;
    const Interval *parent = DatumGetIntervalP(codec_datum(codec, like));
    Interval interval = {.time = total.integer};
    if (parent->month) {
        interval.month = (int32)(interval.time / MICROSECONDS_PER_MONTH);
        interval.time %= MICROSECONDS_PER_MONTH;
    }
    if (parent->month || parent->day) {
        interval.day = (int32)(interval.time / USECS_PER_DAY);
        interval.time %= USECS_PER_DAY;
    }
    Datum rounded = DirectFunctionCall2(interval_scale, IntervalPGetDatum(&interval),
                                        Int32GetDatum(codec->typmod));
    /* A type limited to some fields cuts the rest off, which would pull every value toward 0. */
    const Interval *kept = DatumGetIntervalP(rounded);
    bool cut_short = kept->month != interval.month || kept->day != interval.day ||
                     llabs(kept->time - interval.time) > USECS_PER_SEC / 2;
    return cut_short ? like : codec_value(codec, rounded);
}

const SmoteValue *codec_unpack(Codec *codec, SmoteValue packed, size_t *count)
{
    MemoryContext caller = codec_enter(codec, &codec->scratch);
    const SmoteValue *values =
        codec->representation == AS_ARRAY    ? unpack_array(codec, packed, count)
        : codec->representation == AS_VECTOR ? unpack_vector(packed, count)
                                             : unpack_interval(codec, packed, count);
    MemoryContextSwitchTo(caller);
    return values;
}

SmoteValue codec_pack(Codec *codec, const SmoteValue *elements, SmoteValue like)
{
    MemoryContext caller = codec_enter(codec, &codec->packing);
    SmoteValue packed = codec->representation == AS_ARRAY ? pack_array(codec, elements, like)
                        : codec->representation == AS_VECTOR
                            ? pack_vector(elements, like)
                            : pack_interval(codec, *elements, like);
    MemoryContextSwitchTo(caller);
    return packed;
}
