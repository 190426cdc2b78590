/*
 * One link of the chain: the model of a variable, given the class and the variables before it.
 *
 * Ridge regressions predict it, a tree finds the real rows that are like the new one, and one of
 * those, the donor, gives its level or its residual.
 */
#ifndef SMOTE_LINK_H
#define SMOTE_LINK_H

#include "synthesis/inputs.h"

typedef struct Link Link;

typedef struct LinkTraining {
    const Variables *variables;
    size_t turn;        /* of the variable */
    Cell *const *cells; /* by variable and training position */
    InputList earlier;
    size_t leaf_rows;
} LinkTraining;

/* The variable has a level at least. */
const Link *link_fit(const LinkTraining *training);

/* New rows of one class, of which `cells` has the earlier variables. */
typedef struct LinkDraw {
    Cell *const *cells;
    const uint32_t *rows;
    size_t count;
    ClassId class_id;
    uint64_t stream;
    uint64_t *results; /* for each row: a choice's level, or a key by which to rank a quantity */
} LinkDraw;

void link_draw(SmoteJob *job, const Link *link, const LinkDraw *draw);

#endif
