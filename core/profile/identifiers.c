#include "profile/identifiers.h"

enum {
    FEWEST_ROW_NUMBERS = 50,
    SHORTEST_PHONE = 1000000,
};

const char ROW_NUMBERS[] = "row numbers";

/* Whether whole numbers leave few gaps, as ids that a sequence gave out do. */
static bool nearly_consecutive(const Evidence *column)
{
    const NumberFacts *facts = &column->facts;
    bool repeats = column->survey->has_repeat;
    double range = (double)facts->most - (double)facts->least + 1;
    double taken = (double)(repeats ? different_values(column) : column->values);
    /* So do many quantities that repeat, but those seldom start from 1. */
    return holds_bare_wholes(column) && taken >= range * 0.8 &&
           (!repeats || (facts->least == 1 && taken >= FEWEST_GROUPS));
}

Decision from_id_name(const Evidence *column)
{
    const NameClues *name = &column->hint->name;
    bool repeats = column->survey->has_repeat;
    if (name->id == NAME_NO_ID)
        return pass(ASK_NOTHING);
    Question open = ask_if_measurements(column);
    if (holds_measurements(column) || (name->id == NAME_ENTITY && !holds_numbers(column)))
        return pass(open);
    if (name->id == NAME_ENDS_IN_ID)
        return nearly_consecutive(column)
                   ? first_asking(decide_key_or_entities(column, "named like an id"), ASK_COUNTS)
                   : pass(counts_if(!has_words(column)));
    if (name->id == NAME_INDEX && repeats) {
        /* Frames that were put end to end each keep their own index. */
        size_t different = different_values(column);
        bool restarts = holds_numbers(column) && different >= FEWEST_ROW_NUMBERS &&
                        different * 4 >= column->values;
        return restarts ? decide(ROLE_CARRIED, "named like an index, but repeats", ASK_COUNTS)
                        : pass(ASK_COUNTS);
    }
    if (name->id != NAME_ID && name->id != NAME_INDEX && repeats && holds_numbers(column)) {
        open = ASK_COUNTS;
        if (name->quantity || column->facts.zeros * 2 > column->values)
            return pass(open);
    }
    return first_asking(decide_key_or_entities(column, name->id == NAME_INDEX
                                                           ? "named like an index"
                                                           : "named like an id"),
                        open);
}

static bool nearly_all(const Evidence *column, size_t count)
{
    return count * 10 >= column->values * 9;
}

static bool holds_phones(const Evidence *column)
{
    const Survey *survey = column->survey;
    bool named = column->hint->name.phone;
    bool dialled = (named || has_plus_signs(column)) && !column->facts.has_fraction &&
                   !has_units(column) && column->facts.most >= SHORTEST_PHONE;
    size_t phones = survey->texts[SPELLS_PHONE] + (dialled ? column->numbers : 0);
    return named ? phones * 2 > column->values : nearly_all(column, phones);
}

Decision from_contacts(const Evidence *column)
{
    const Survey *survey = column->survey;
    bool emails = survey->texts[SPELLS_EMAIL] > survey->texts[SPELLS_UUID];
    size_t count = survey->texts[emails ? SPELLS_EMAIL : SPELLS_UUID];
    Question open = counts_if(column->hint->name.phone);
    if (count == column->values || (nearly_all(column, count) && survey->has_repeat))
        return decide_key_or_entities(column, emails ? "email" : "uuid");
    if (!holds_phones(column))
        return pass(open);
    return survey->has_repeat
               ? first_asking(decide_entities(column, "phone number that repeats"), open)
               : decide_discrete(column, "phone numbers");
}

Decision from_codes(const Evidence *column)
{
    if (column->hint->name.code && column->numbers > 0 && !holds_measurements(column))
        return decide_discrete(column, "named like a code");
    if (!holds_codes(column) || column->numbers * 2 <= column->values)
        return pass(ASK_NOTHING);
    /* Short numbers with a plus are dialling codes if they repeat, and gains if they do not. */
    Decision decision = decide_discrete(column, "codes");
    const NumeralFacts *numerals = &column->survey->numerals;
    bool gains = decision.role == ROLE_CARRIED && !numerals->has_leading_zero &&
                 !numerals->has_overlong_integer;
    return gains ? first_asking(decide_quantity(column), ASK_COUNTS) : decision;
}

static bool numbers_nearly_every_row(const Survey *survey, size_t count)
{
    return count >= FEWEST_ROW_NUMBERS && count * 10 >= survey->source_rows * 9;
}

Decision from_row_numbers(const Evidence *column)
{
    const Survey *survey = column->survey;
    const NumberFacts *facts = &column->facts;
    if (!holds_bare_wholes(column) || column->hint->name.quantity || survey->has_repeat ||
        facts->least < 0 || (uint64_t)facts->most > survey->source_rows ||
        survey->source_rows < FEWEST_ROW_NUMBERS)
        return pass(ASK_NOTHING);
    if (!survey->range_known) {
        Question open = column->declared->kind == SMOTE_KIND_INTEGER ? ASK_RANGE : ASK_COUNTS;
        bool counts_up = numbers_nearly_every_row(survey, facts->count) && numbers_count_up(facts);
        return counts_up ? decide(ROLE_KEY, ROW_NUMBERS, open) : pass(open);
    }
    if (!numbers_nearly_every_row(survey, survey->range_count) ||
        !range_counts_up(survey->range_least, survey->range_most, survey->range_count))
        return pass(ASK_NOTHING);
    return decide(ROLE_KEY, ROW_NUMBERS, survey->repeat_known ? ASK_NOTHING : ASK_REPEAT);
}

bool text_names_entities(const Evidence *column)
{
    const NameClues *name = &column->hint->name;
    return different_values(column) >= FEWEST_GROUPS &&
           (name->owner || (!name->code && nearly_all(column, column->survey->texts[SPELLS_ID])));
}

bool names_people(const Evidence *column)
{
    const Hint *hint = column->hint;
    if (hint->reference)
        return hint->reference->names_people;
    if (hint->given.has_role && !hint->remembered)
        return false;
    const NameClues *name = &hint->name;
    bool named = name->personal_name || ((name->person || name->personal_detail) &&
                                         different_values(column) >= FEWEST_GROUPS);
    return column->values > 0 && ((named && has_words(column)) || holds_phones(column) ||
                                  column->survey->texts[SPELLS_EMAIL] * 2 > column->values);
}
