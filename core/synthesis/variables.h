/*
 * A row as a list of things to draw in turn: first those with the fewest values.
 *
 * A choice has levels, each of which a crowd has: the values of a category or a one-hot group, the
 * patterns of gaps in an array, or a number's special values and bands. A quantity is the number
 * within one band, and directly follows the choice of it.
 */
#ifndef SMOTE_VARIABLES_H
#define SMOTE_VARIABLES_H

#include "synthesis/cycles.h"

/* In a row that is being drawn, a number that is yet to be settled. Real ones are finite or NaN. */
#define UNSETTLED INFINITY

/* The band of a number that needs no choice. */
#define ONLY_BAND UINT32_MAX

typedef enum VariableKind {
    CHOICE_OF_CATEGORIES,
    CHOICE_OF_GAPS,
    CHOICE_OF_SPECIAL_VALUE,
    QUANTITY,
} VariableKind;

typedef struct Variable {
    VariableKind kind;
    const size_t *categories; /* the `width` features of a choice of categories */
    size_t feature, width;    /* the numbers of the other kinds */

    /*
     * By training position. Level 0 is the commonest, and a quantity's only one. The level is
     * `level_count` where the row's value is rare, or an earlier choice has settled it.
     */
    uint32_t *levels;
    size_t level_count;
    uint32_t *examples; /* for each level of a choice, a position that has it */
    bool *is_band;      /* for each level of a choice of special value */

    uint32_t band; /* a quantity's level in that choice */
    double mean;
    Anchor anchor;   /* what is drawn is the quantity's offset from this */
    Cycle cycle;     /* or, directly after a time, its phase in this */
    size_t distinct; /* the values that decide its turn */
} Variable;

typedef struct Variables {
    Training training;
    Variable *items;
    size_t count;
} Variables;

Variables *variables_learn(const Training *training);

static inline bool variable_has(const Variable *variable, size_t position)
{
    return variable->levels[position] < variable->level_count;
}

/* Starts a row with every number unsettled. */
void variables_clear(const Variables *variables, Features row);

/* Whether the choices so far, of which the last was `latest_level`, leave this to be drawn. */
static inline bool variable_is_open(const Variable *variable, Features row, uint32_t latest_level)
{
    if (variable->kind == QUANTITY && variable->band != ONLY_BAND)
        return variable->band == latest_level;
    return variable->kind == CHOICE_OF_CATEGORIES || variable->cycle != CYCLE_NONE ||
           row.numbers[variable->feature] == UNSETTLED;
}

/* Gives the row a level of a choice. If the choice has no levels, its values are missing. */
void variable_choose(const Variables *variables, const Variable *choice, uint32_t level,
                     Features row);

/* What is drawn for a quantity, as a real row has it. */
double variable_read(const Variable *quantity, Features row);

/* Gives the row what was drawn for a quantity. */
void variable_write(const Variable *quantity, double drawn, Features row);

#endif
