/*
 * The features of a sample's labelled rows, as two matrices: numbers as they are, and a code for
 * each category. A point is a row of these matrices; they follow the order of the sample's rows.
 */
#ifndef SMOTE_FRAME_H
#define SMOTE_FRAME_H

#include "knn/knn.h"
#include "sample/sample.h"
#include "support/hash_index.h"

/*
 * Makes a column's differences fit in doubles. Integers past 2^53 have `origin` subtracted, to keep
 * their low bits, and reals near DBL_MAX are divided by four.
 */
typedef struct Shift {
    int64_t origin;
    bool quartered;
} Shift;

typedef struct Frame {
    const Sample *sample;
    size_t count;
    double *numbers; /* NaN where missing, until a Space fills in the mean */
    uint32_t *codes;
    uint32_t *rows;   /* each point's row in the sample, or NULL if that is the point's number */
    ClassId *classes; /* each point's class */
    /*
     * The points in an order that depends on their content alone, equal features side by side.
     * A result that is computed in this order does not depend on the order of the source.
     */
    uint32_t *order;

    ClassId *ordered_classes; /* of each place in `order`, which spares a search a cache miss */

    Shift *shifts;
    /* For each category, the table_hash() of each code. A missing value has a code too. */
    HashIndex *levels;
} Frame;

static inline size_t frame_row(const Frame *frame, size_t point)
{
    return frame->rows ? frame->rows[point] : point;
}

/* The rows of the classes marked in `wanted`, or with NULL of every class. */
Frame *frame_load(const Sample *sample, const bool *wanted);

/*
 * All labelled rows of `sample`, whose table is the model's or was read like it, in the model's
 * codes. A level that the model lacks gets the code `levels[category].count`.
 */
Frame *frame_load_like(const Frame *model, const Sample *sample);

/*
 * As frame_load_like(), but copies the table's rows from `whole`, which holds them all, instead of
 * reading them again. The points come in `whole`'s order, then the synthetic ones as they were
 * made.
 */
Frame *frame_derive(const Frame *whole, const Sample *sample);

/* Frees the matrices, which are most of it. */
void frame_free_features(Frame *frame);

/* Every point, in order. */
Points frame_points(const Frame *frame);
/* The points of each class, in order; none for a class that `wanted`, if given, does not mark. */
Points *frame_points_by_class(const Frame *frame, const bool *wanted);
/* The points of the classes marked in `wanted`, in order. */
Points frame_points_of(const Frame *frame, const bool *wanted);

#endif
