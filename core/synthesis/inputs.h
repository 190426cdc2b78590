/* Variables as the numbers that a regression reads and predicts. */
#ifndef SMOTE_INPUTS_H
#define SMOTE_INPUTS_H

#include "synthesis/variables.h"

enum {
    MOST_INPUTS = 32,  /* of one regression */
    MOST_TARGETS = 32, /* likewise */
    MOST_FLAGS = 16,   /* of one choice; a wider one also acts through the effect of each level */
};

/* A variable in one row: a choice's level, or a quantity's normal score. */
typedef union Cell {
    uint32_t level;
    float score;
} Cell;

typedef struct Input {
    size_t variable;
    const float *by_level; /* for a choice, with a place for `level_count` */
} Input;

typedef struct InputList {
    Input *items;
    size_t count;
} InputList;

static inline double input_value(Input input, Cell *const *cells, size_t row)
{
    Cell cell = cells[input.variable][row];
    return input.by_level ? input.by_level[cell.level] : cell.score;
}

/* Appends what later variables may read of this one. */
void inputs_add(InputList *list, const Variables *variables, size_t turn);

/* The training rows that have a variable. */
typedef struct Subject {
    SmoteJob *job;
    const Variable *variable;
    const Cell *own;    /* by position */
    Cell *const *cells; /* by variable and position */
    const uint32_t *positions;
    size_t count;
} Subject;

/* Fills `chosen` with the inputs that each explain most of the variable, and returns how many. */
size_t inputs_choose(const Subject *subject, InputList earlier, Input chosen[MOST_INPUTS]);

/* What to predict: a matrix with a row for each of the subject's, and `*width` columns. */
double *targets_of(const Subject *subject, const Input *chosen, size_t chosen_count, size_t *width);

#endif
