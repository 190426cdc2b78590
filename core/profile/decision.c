#include "profile/decision.h"

enum {
    WHOLE_FLOATS_FOR_INTEGER = 100,
    FEWEST_ROWS_TO_CARRY = 20,
};

Question ask_if_measurements(const Evidence *column)
{
    SmoteKind kind = column->declared->kind;
    if (kind == SMOTE_KIND_FLOAT || kind == SMOTE_KIND_DECIMAL)
        return counts_if(!column->facts.has_fraction);
    return counts_if(holds_any_text(column) && !has_words(column));
}

Decision decide_quantity(const Evidence *column)
{
    const Survey *survey = column->survey;
    const SmoteColumn *declared = column->declared;
    bool decimal = declared->kind == SMOTE_KIND_DECIMAL, fractions = column->facts.has_fraction;
    bool spelled = column->stored_numbers == 0 && !decimal;
    bool integers = decimal ? declared->has_scale && declared->scale <= 0
                            : !survey->has_stored_real && !survey->texts[SPELLS_INFINITY] &&
                                  !survey->numerals.has_non_integer[column->decimal];
    Question open = ask_if_measurements(column);
    if (integers && !fractions)
        return decide(ROLE_INTEGER, spelled ? "text that spells integers" : "integers", open);
    if (!fractions && column->values >= WHOLE_FLOATS_FOR_INTEGER)
        return decide(ROLE_INTEGER, "at least 100 numbers, all whole", open);
    return decide(ROLE_NUMBER, spelled ? "text that spells numbers" : "floats or decimals", open);
}

Decision decide_discrete(const Evidence *column, const char *what)
{
    const Survey *survey = column->survey;
    /* Clear of a half, which a column with each value twice would cross by chance. */
    if (survey->rows < FEWEST_ROWS_TO_CARRY || different_values(column) * 5 <= column->values * 3)
        return decide(ROLE_CATEGORY, what, ASK_COUNTS);
    return decide(ROLE_CARRIED, smote_format(column->table->job, "%s, mostly different", what),
                  ASK_COUNTS);
}

Decision decide_entities(const Evidence *column, const char *reason)
{
    bool few = different_values(column) < FEWEST_GROUPS;
    return decide(few ? ROLE_CATEGORY : ROLE_GROUP, reason, counts_if(few));
}

Decision decide_key_or_entities(const Evidence *column, const char *what)
{
    SmoteJob *job = column->table->job;
    const Survey *survey = column->survey;
    if (survey->has_repeat)
        return decide_entities(column, smote_format(job, "%s, but repeats", what));
    return decide(ROLE_KEY, smote_format(job, "%s, and never repeats", what),
                  survey->repeat_known ? ASK_NOTHING : ASK_REPEAT);
}
