/*
 * What a role rule says of a column, and the decisions that several rules share.
 *
 * A narrowed read shows the rules only some of the rows. So each rule also says what it would have
 * to ask about the others.
 */
#ifndef SMOTE_DECISION_H
#define SMOTE_DECISION_H

#include "profile/evidence.h"

enum {
    /* Up to this, numbers with words are a category. One survey's count serves both limits. */
    FEW_VALUES = FEWEST_GROUPS
};

/* What must be learned of the rows that a survey has not seen. */
typedef enum Question {
    ASK_NOTHING,
    ASK_RANGE,
    ASK_REPEAT,
    ASK_SAMPLE,
    ASK_COUNTS, /* of every value, which settles anything */
} Question;

typedef struct Decision {
    Role role;
    const char *reason; /* NULL passes the column to the next rule */
    Question open;
    Doubt doubt;
} Decision;

static inline Decision decide(Role role, const char *reason, Question open)
{
    return (Decision){role, reason, open, {0}};
}

static inline Decision pass(Question open)
{
    return (Decision){.open = open};
}

static inline Decision ambiguous(Doubt doubt)
{
    return (Decision){ROLE_AMBIGUOUS, doubt.cause, ASK_COUNTS, doubt};
}

static inline Question counts_if(bool open)
{
    return open ? ASK_COUNTS : ASK_NOTHING;
}

/* The answer to an earlier question may make a later one needless. */
static inline Decision first_asking(Decision decision, Question question)
{
    decision.open = question != ASK_NOTHING ? question : decision.open;
    return decision;
}

/* Whether unseen rows could change what holds_measurements() says. */
Question ask_if_measurements(const Evidence *column);

/* An integer or a number. */
Decision decide_quantity(const Evidence *column);
/* A category if the values repeat, and otherwise carried. `what` starts the reason. */
Decision decide_discrete(const Evidence *column, const char *what);
/* For values that each stand for an entity, and repeat: a group, or a category if they are few. */
Decision decide_entities(const Evidence *column, const char *reason);
/* The same if any value repeats, and otherwise a key. `what` starts the reason. */
Decision decide_key_or_entities(const Evidence *column, const char *what);

#endif
