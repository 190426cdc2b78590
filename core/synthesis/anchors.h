/*
 * Finding the quantities that earlier numbers nearly settle. Drawn apart, an arrival and a
 * departure would each be right to a few weeks, and a stay of two days would be lost in that.
 */
#ifndef SMOTE_ANCHORS_H
#define SMOTE_ANCHORS_H

#include "synthesis/training.h"

enum {
    MOST_ANCHOR_TERMS = 2
};

/*
 * What a quantity stays close to: an earlier number, a weighted sum such as a date of birth plus
 * an age, or a product of powers such as a price times a count. With no terms it is 0.
 */
typedef struct Anchor {
    bool is_product; /* then the sum is of logarithms */
    double constant;
    size_t term_count;
    struct AnchorTerm {
        size_t feature;
        double weight;
        double fallback; /* in place of a number that is missing, or has no logarithm */
    } terms[MOST_ANCHOR_TERMS];
} Anchor;

/* How far `number` is from its anchor in this row: a finite difference, or a product's ratio. */
double anchor_remove(const Anchor *anchor, Features row, double number);

/* The inverse. */
double anchor_restore(const Anchor *anchor, Features row, double offset);

/* Some of the training rows that have a quantity, and the single numbers drawn before it. */
typedef struct AnchorSearch {
    const Population *population;
    const Features *rows;
    size_t row_count;
    const Column *column;
    const Column *const *earlier;
    size_t earlier_count;
} AnchorSearch;

Anchor anchor_find(const AnchorSearch *search);

/* The mean absolute deviation of what the anchor misses those rows by. */
double anchor_error(const AnchorSearch *search, const Anchor *anchor);

#endif
