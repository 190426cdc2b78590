/* The numbers inside arrays, pgvector's vectors and intervals. */
#include "codec.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/int.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

/* A vector's bytes: a 16-bit count, 16 unused bits, then the floats. */
enum {
    VECTOR_HEADER = 4
};

static const int64 MICROSECONDS_PER_MONTH = DAYS_PER_MONTH * USECS_PER_DAY;

/* Floats side by side, as in a vector and in most arrays. They may be unaligned. */
typedef struct Floats {
    char *bytes;
    size_t count, size;
} Floats;

static double float_at(Floats floats, size_t index)
{
    float single;
    double real;
    if (floats.size == sizeof(float)) {
        memcpy(&single, floats.bytes + index * sizeof(float), sizeof(float));
        return single;
    }
    memcpy(&real, floats.bytes + index * sizeof(double), sizeof(double));
    return real;
}

static SmoteValue *unpack_floats(Floats floats, size_t *count)
{
    *count = floats.count;
    SmoteValue *values = palloc(floats.count * sizeof *values);
    for (size_t i = 0; i < floats.count; i++)
        values[i] = smote_real(float_at(floats, i));
    return values;
}

static bool keeps_element(SmoteValue value)
{
    return value.type == SMOTE_NULL || (value.type == SMOTE_REAL && isinf(value.real));
}

static void overwrite_floats(Floats floats, const SmoteValue *values)
{
    for (size_t i = 0; i < floats.count; i++) {
        double real = smote_as_real(values[i]);
        if (keeps_element(values[i]))
            continue;
        if (floats.size == sizeof(float))
            memcpy(floats.bytes + i * sizeof(float), &(float){(float)real}, sizeof(float));
        else
            memcpy(floats.bytes + i * sizeof real, &real, sizeof real);
    }
}

static Floats floats_of_vector(SmoteValue vector)
{
    return (Floats){(char *)vector.bytes + VECTOR_HEADER,
                    (vector.size - VECTOR_HEADER) / sizeof(float), sizeof(float)};
}

static SmoteValue pack_vector(const SmoteValue *values, SmoteValue like)
{
    SmoteValue vector =
        smote_bytes(SMOTE_BLOB, memcpy(palloc(like.size), like.bytes, like.size), like.size);
    overwrite_floats(floats_of_vector(vector), values);
    return vector;
}

static bool has_only_floats(const ArrayType *array)
{
    return !ARR_HASNULL(array) &&
           (ARR_ELEMTYPE(array) == FLOAT4OID || ARR_ELEMTYPE(array) == FLOAT8OID);
}

static Floats floats_of_array(const Codec *codec, ArrayType *array)
{
    return (Floats){(char *)array + ARR_OVERHEAD_NONULLS(ARR_NDIM(array)),
                    (size_t)ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)),
                    (size_t)codec->element->length};
}

typedef struct Elements {
    Datum *datums;
    bool *nulls;
    int count;
} Elements;

static Elements elements_of(const Codec *codec, ArrayType *array)
{
    const Codec *element = codec->element;
    Elements elements;
    deconstruct_array(array, ARR_ELEMTYPE(array), element->length, element->by_value,
                      element->alignment, &elements.datums, &elements.nulls, &elements.count);
    return elements;
}

static SmoteValue *unpack_array(Codec *codec, SmoteValue packed, size_t *count)
{
    ArrayType *array = DatumGetArrayTypeP(codec_datum(codec, packed));
    if (has_only_floats(array))
        return unpack_floats(floats_of_array(codec, array), count);
    Elements elements = elements_of(codec, array);
    *count = (size_t)elements.count;
    SmoteValue *values = palloc(*count * sizeof *values);
    for (size_t i = 0; i < *count; i++)
        values[i] =
            elements.nulls[i] ? smote_null() : codec_value(codec->element, elements.datums[i]);
    return values;
}

static SmoteValue pack_array(Codec *codec, const SmoteValue *values, SmoteValue like)
{
    ArrayType *array = DatumGetArrayTypeP(codec_datum(codec, like)); /* a copy */
    if (has_only_floats(array)) {
        overwrite_floats(floats_of_array(codec, array), values);
        return codec_value(codec, PointerGetDatum(array));
    }
    Codec *element = codec->element;
    Elements elements = elements_of(codec, array);
    for (int i = 0; i < elements.count; i++) {
        if (keeps_element(values[i]))
            continue;
        elements.datums[i] = codec_datum(element, values[i]);
        if (element->checks_domain)
            domain_check(elements.datums[i], false, element->type, &element->domain_cache,
                         element->home);
    }
    array = construct_md_array(elements.datums, elements.nulls, ARR_NDIM(array), ARR_DIMS(array),
                               ARR_LBOUND(array), ARR_ELEMTYPE(array), element->length,
                               element->by_value, element->alignment);
    return codec_value(codec, PointerGetDatum(array));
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
        : codec->representation == AS_VECTOR ? unpack_floats(floats_of_vector(packed), count)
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
