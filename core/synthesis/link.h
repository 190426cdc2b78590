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

/* A new row, of which `cells` has the earlier variables. */
typedef struct LinkQuery {
    Cell *const *cells;
    size_t row;
    ClassId class_id;
    uint64_t draw;
} LinkQuery;

uint32_t link_draw_level(const Link *link, const LinkQuery *query);
/* Only its rank among those of the class has a meaning. */
double link_draw_score(const Link *link, const LinkQuery *query);

#endif
