/* Short vectors that the compiler maps to any CPU. They may be read from unaligned arrays. */
#ifndef SMOTE_VECTOR_H
#define SMOTE_VECTOR_H

#include <stddef.h>
#include <stdint.h>

#define VECTOR_OF(Type, lanes) \
    Type __attribute__((vector_size(sizeof(Type) * (lanes)), aligned(sizeof(Type)), may_alias))

typedef VECTOR_OF(double, 2) Double2;
typedef VECTOR_OF(int64_t, 2) Long2;
typedef VECTOR_OF(float, 4) Float4;
typedef VECTOR_OF(float, 8) Float8;
typedef VECTOR_OF(int32_t, 4) Int4;
typedef VECTOR_OF(int32_t, 8) Int8;
typedef VECTOR_OF(int32_t, 16) Int16;
typedef VECTOR_OF(int16_t, 4) Short4;
typedef VECTOR_OF(int16_t, 8) Short8;
typedef VECTOR_OF(uint8_t, 16) Byte16;

/* Adding this to a small float rounds it to an integer, which the sum's low bits then hold. */
static const float ROUNDER = 0x1.8p23F;

static inline Float4 absolute4(Float4 values)
{
    return (Float4)((Int4)values & INT32_MAX);
}

static inline Float4 choose4(Int4 mask, Float4 yes, Float4 no)
{
    return (Float4)(((Int4)yes & mask) | ((Int4)no & ~mask));
}

static inline Double2 choose2(Long2 mask, Double2 yes, Double2 no)
{
    return (Double2)(((Long2)yes & mask) | ((Long2)no & ~mask));
}

static inline Float4 least4(Float4 a, Float4 b)
{
    return choose4(a < b, a, b);
}

static inline Float4 greatest4(Float4 a, Float4 b)
{
    return choose4(a > b, a, b);
}

static inline Float4 pair_sums4(Float4 a, Float4 b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

static inline float sum4(Float4 values)
{
    values += __builtin_shufflevector(values, values, 2, 3, 2, 3);
    return values[0] + values[1];
}

/* `width` is a multiple of 4. */
static inline float squared_distance(const float *a, const float *b, size_t width)
{
    Float4 sums = {0};
    for (size_t i = 0; i < width; i += 4) {
        Float4 gaps = *(const Float4 *)(a + i) - *(const Float4 *)(b + i);
        sums += gaps * gaps;
    }
    return sum4(sums);
}

#endif
