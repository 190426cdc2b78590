/* One thing about a column, which may decide another or be decided by it. */
#ifndef SMOTE_ASPECT_H
#define SMOTE_ASPECT_H

#include "rules/kinds.h"

typedef enum AspectKind {
    ASPECT_VALUE,
    /* These two are true or false. */
    ASPECT_IS_MISSING,
    ASPECT_IS_ONE_VALUE,
    /* The calendar parts of a time. */
    ASPECT_HOUR,
    ASPECT_WEEKDAY,
    ASPECT_DAY,
    ASPECT_MONTH,
    ASPECT_YEAR,
    ASPECT_KIND_COUNT
} AspectKind;

typedef struct Aspect {
    size_t column;
    AspectKind kind;
    uint32_t level;     /* of the one value, in the excerpt */
    uint64_t one_value; /* its hash */
    bool has_example;
    SmoteValue example; /* a stored value of which the aspect is true */
} Aspect;

Aspect aspect_of_level(const Excerpt *excerpt, size_t column, uint32_t level);

static inline bool aspect_is_true_or_false(const Aspect *aspect)
{
    return aspect->kind == ASPECT_IS_MISSING || aspect->kind == ASPECT_IS_ONE_VALUE;
}

/*
 * The aspect as a column of the excerpt, with only its levels and their counts. `levels` and
 * `level_rows` are space for them, each with one more place than the excerpt has rows.
 */
ExcerptColumn aspect_in_excerpt(const Aspect *aspect, const Excerpt *excerpt, uint32_t *levels,
                                uint32_t *level_rows);

/* Gives a hash of the value, a calendar part, or 0 or 1. Returns false if it is unknown. */
bool aspect_in_draft(const Aspect *aspect, const Draft *draft, uint64_t *state);

/* As aspect_in_draft(), for a real row, which may also supply the example. */
bool aspect_in_real_row(Aspect *aspect, const Draft *draft, SmoteArena *arena, uint64_t *state);

/* Appends "town", "the weekday of placed", or "tip is 0". */
void aspect_describe(const Aspect *aspect, const Table *table, SmoteText *words);

/* Appends " gives country", or " says whether tip is 0". */
void aspect_describe_as_decided(const Aspect *aspect, const Table *table, SmoteText *words);

#endif
