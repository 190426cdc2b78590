/*
 * The rules are tried in order, and the first to give a reason decides. A narrowed read shows them
 * only some of the rows, so each also says what it would have to ask about the others.
 */
#include "profile/roles.h"

enum {
    WHOLE_FLOATS_FOR_INTEGER = 100,
    VALUES_PER_STRAY = 50,
    FEW_VALUES = 20, /* under this, entities are a category; up to it, so are numbers with words */
    FEWEST_ROWS_TO_CARRY = 20,
    FEWEST_ROW_NUMBERS = 50,
    SHORTEST_PHONE = 1000000,
};

typedef struct Verdict {
    Role role;
    const char *reason; /* NULL passes the column to the next rule */
    Question open;
    Doubt doubt;
} Verdict;

static const char ROW_NUMBERS[] = "row numbers";

static Verdict decide(Role role, const char *reason, Question open)
{
    return (Verdict){role, reason, open, {0}};
}

static Verdict pass(Question open)
{
    return (Verdict){.open = open};
}

static Verdict ambiguous(Doubt doubt)
{
    return (Verdict){ROLE_AMBIGUOUS, doubt.cause, ASK_COUNTS, doubt};
}

static Question counts_if(bool open)
{
    return open ? ASK_COUNTS : ASK_NOTHING;
}

/* What several rules ask */

static bool kind_is_numeric(SmoteKind kind)
{
    return kind >= SMOTE_KIND_INTEGER && kind <= SMOTE_KIND_MONEY;
}

static size_t different_values(const Evidence *column)
{
    return distinct_count(&column->survey->distinct);
}

static bool has_words(const Evidence *column)
{
    return column->survey->texts[SPELLS_WORDS] > 0;
}

static bool holds_numbers(const Evidence *column)
{
    return column->numbers == column->values;
}

static bool holds_bare_wholes(const Evidence *column)
{
    return holds_numbers(column) && !column->facts.has_fraction && !has_units(column);
}

/* Numbers with fractions or units are quantities, whatever the column's name. */
static bool holds_measurements(const Evidence *column)
{
    return holds_numbers(column) && !holds_bare_wholes(column);
}

/* Whether unseen rows could change what holds_measurements() says. */
static Question ask_if_measurements(const Evidence *column)
{
    SmoteKind kind = column->declared->kind;
    if (kind == SMOTE_KIND_FLOAT || kind == SMOTE_KIND_DECIMAL)
        return counts_if(!column->facts.has_fraction);
    return counts_if(holds_any_text(column) && !has_words(column));
}

/* Beside a negative number or a fraction, a plus is only a sign. */
static bool has_plus_signs(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return numerals->signs >> SIGN_PLUS == 1 && column->stored_numbers == 0 &&
           !numerals->has_non_integer[column->decimal] && !has_units(column);
}

/* Digits that would lose something as a number. */
static bool holds_codes(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return holds_any_text(column) &&
           (numerals->has_leading_zero || numerals->has_overlong_integer || has_plus_signs(column));
}

/* Whether the values beside those that `fit` are rare, or a placeholder or two such as "unknown".
 */
static bool the_rest_are_strays(const Evidence *column, size_t fit)
{
    const Survey *survey = column->survey;
    size_t rest = column->values - fit;
    bool rare = rest * VALUES_PER_STRAY <= fit;
    /* 0, 1, 2 and 3+ make a good category. */
    if (column->stored_numbers == 0 && different_values(column) <= FEW_VALUES)
        return rare && !has_units(column);
    return rare || (survey->stray_count <= FEW_STRAYS && fit > 0 &&
                    (rest < fit || fit + survey->texts[SPELLS_WORDS] == column->values));
}

/* Values that may be told apart, but not measured. `what` completes the reason. */
static Verdict discrete(const Evidence *column, const char *what)
{
    const Survey *survey = column->survey;
    /* Clear of a half, which a column with each value twice would cross by chance. */
    if (survey->rows < FEWEST_ROWS_TO_CARRY || different_values(column) * 5 <= column->values * 3)
        return decide(ROLE_CATEGORY, what, ASK_COUNTS);
    return decide(ROLE_CARRIED, smote_format(column->table->job, "%s, mostly different", what),
                  ASK_COUNTS);
}

/* Values that each stand for an entity, and repeat. */
static Verdict entities(const Evidence *column, const char *reason)
{
    bool few = different_values(column) < FEW_VALUES;
    return decide(few ? ROLE_CATEGORY : ROLE_GROUP, reason, counts_if(few));
}

static Verdict key_or_entities(const Evidence *column, const char *what)
{
    SmoteJob *job = column->table->job;
    const Survey *survey = column->survey;
    if (survey->has_repeat)
        return entities(column, smote_format(job, "%s, but repeats", what));
    return decide(ROLE_KEY, smote_format(job, "%s, and never repeats", what),
                  survey->repeat_known ? ASK_NOTHING : ASK_REPEAT);
}

/* The answer to an earlier question may make a later one needless. */
static Verdict first_asking(Verdict verdict, Question question)
{
    verdict.open = question != ASK_NOTHING ? question : verdict.open;
    return verdict;
}

/* The rules */

static bool type_allows(const Evidence *column, Role role)
{
    SmoteKind kind = column->declared->kind;
    if (!role_is_numeric(role) || holds_any_text(column))
        return true;
    if (role != ROLE_TIME)
        return kind_is_numeric(kind) || kind == SMOTE_KIND_BOOLEAN;
    return kind == SMOTE_KIND_TIME || (kind_is_numeric(kind) && kind != SMOTE_KIND_MONEY &&
                                       !column->declared->packed && holds_date_numbers(column));
}

/* A role that was given stands, but the values still say how to read them. */
static Verdict given(const Evidence *column, Role role, const char *reason)
{
    if (!type_allows(column, role))
        smote_fail(column->table->job, SMOTE_BAD_ARGUMENT,
                   "the type of column %s cannot have the role %s" SMOTE_REMEDY
                   "Cast it in a view, or set %s.",
                   table_quote_column(column->table, column->index), ROLE_NAMES[role],
                   roles_override(column->table, column->index, ROLE_CARRIED));
    if (role == ROLE_CATEGORY)
        return decide(role, reason,
                      column->declared->kind == SMOTE_KIND_FLOAT ? ASK_NOTHING
                                                                 : ask_if_measurements(column));
    return decide(
        role, reason,
        counts_if(role_is_numeric(role) && (holds_any_text(column) || column->values == 0)));
}

static Verdict from_hint(const Evidence *column)
{
    static const char *const KEY_REASONS[] = {[SMOTE_KEY_PART] = "part of the primary key",
                                              [SMOTE_UNIQUE] = "unique or identity column",
                                              [SMOTE_PRIMARY_KEY] = "primary key"};
    const Hint *hint = column->hint;
    const Setting *setting = &hint->given;
    bool is_label = column->index == column->table->label;
    if (is_label && !column->table->continuous)
        return decide(ROLE_LABEL, "the label column", ASK_NOTHING);
    if (hint->model)
        return given(column, hint->model->role, hint->model->reason);
    /* A comment may have outlived a change of the column's type. */
    if (setting->has_role && setting->role != ROLE_LABEL &&
        (!hint->remembered || type_allows(column, setting->role)))
        return given(column, setting->role,
                     hint->remembered ? "set by the column's comment" : "set by roles");
    if (is_label)
        return pass(ASK_NOTHING);
    if (hint->provenance)
        return decide(ROLE_CARRIED, "provenance from smote_into", ASK_NOTHING);
    if (hint->constraint < SMOTE_KEY_PART)
        return pass(ASK_NOTHING);
    const char *reason = KEY_REASONS[hint->constraint];
    if (hint->remembered)
        reason = smote_format(column->table->job, "%s, by the column's comment", reason);
    return decide(ROLE_KEY, reason, ASK_NOTHING);
}

static Verdict from_quantities(const Evidence *column)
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

static Verdict from_continuous_label(const Evidence *column)
{
    if (column->index != column->table->label)
        return pass(ASK_NOTHING);
    SmoteKind kind = column->declared->kind;
    Role role = kind == SMOTE_KIND_TIME || column->times > column->numbers ? ROLE_TIME
                : kind == SMOTE_KIND_MONEY                                 ? ROLE_NUMBER
                                           : from_quantities(column).role;
    bool words = role != ROLE_TIME && column->numbers * 2 < column->values;
    if (!words && type_allows(column, role) && !column->declared->packed)
        return decide(role, "the label column, which is continuous", ASK_COUNTS);
    return ambiguous((Doubt){
        smote_format(column->table->job, "label column %s should hold numbers, but holds classes",
                     table_quote_column(column->table, column->index)),
        "Name the column of the quantity to predict; or, to balance classes, use smote."});
}

/* Giving a format says what the column holds. */
static Verdict from_setting(const Evidence *column)
{
    const Setting *setting = &column->hint->given;
    if (setting->has_order && !setting->has_role)
        return given(column, ROLE_TIME, "has a date format");
    if (setting->has_decimal && !setting->has_role && holds_any_text(column))
        return first_asking(from_quantities(column), ASK_COUNTS);
    return pass(ASK_NOTHING);
}

static Verdict from_type(const Evidence *column)
{
    const SmoteColumn *declared = column->declared;
    const Survey *survey = column->survey;
    bool foreign_key = column->hint->constraint == SMOTE_FOREIGN_KEY;
    if (declared->kind == SMOTE_KIND_OTHER && !foreign_key)
        return decide(ROLE_CARRIED, "a type with no distance", ASK_NOTHING);
    if (column->values == 0 ||
        (declared->packed && survey->array_length == 0 && survey->uneven_length == 0))
        return decide(ROLE_CARRIED, "no values", ASK_COUNTS);
    if (foreign_key)
        return entities(column, "foreign key");
    switch (declared->kind) {
    case SMOTE_KIND_BOOLEAN:
        return decide(ROLE_CATEGORY, "boolean", ASK_NOTHING);
    case SMOTE_KIND_ENUM:
        return decide(ROLE_CATEGORY, "enum", ASK_NOTHING);
    case SMOTE_KIND_TIME:
        return decide(ROLE_TIME, "date or time type", ASK_NOTHING);
    case SMOTE_KIND_MONEY:
        return decide(ROLE_NUMBER, "money", ASK_NOTHING);
    case SMOTE_KIND_UUID:
        return key_or_entities(column, "uuid");
    default:
        return declared->packed ? decide(ROLE_NUMBER, "array of numbers", ASK_NOTHING)
                                : pass(ASK_NOTHING);
    }
}

static Verdict from_total(const Evidence *column)
{
    if (!survey_ends_in_total(column->survey) || column->values < 3)
        return pass(ASK_NOTHING);
    const Table *table = column->table;
    return ambiguous((Doubt){
        smote_format(table->job,
                     "the source seems to end in a row of totals: the last value of column %s is "
                     "\"Total\" or the like",
                     table_quote_column(table, column->index)),
        smote_format(
            table->job,
            "Delete that row, or leave it out with filter. If it is an ordinary row, set %s.",
            roles_override(table, column->index, ROLE_CATEGORY))});
}

static Verdict from_times(const Evidence *column)
{
    const NameClues *name = &column->hint->name;
    if (column->times == column->values ||
        (column->times > 0 && the_rest_are_strays(column, column->times)))
        return decide(ROLE_TIME, "text that spells dates or times", ASK_COUNTS);
    if (!holds_date_numbers(column) || (name->id >= NAME_NUMBERING && !name->time))
        return pass(ASK_NOTHING);
    return column->facts.has_date ? decide(ROLE_TIME, "dates written like 20240229", ASK_COUNTS)
                                  : pass(ASK_COUNTS);
}

/* Whether whole numbers leave few gaps, as ids that a sequence gave out do. */
static bool nearly_consecutive(const Evidence *column)
{
    const NumberFacts *facts = &column->facts;
    bool repeats = column->survey->has_repeat;
    double range = (double)facts->most - (double)facts->least + 1;
    double taken = (double)(repeats ? different_values(column) : column->values);
    /* So do many quantities that repeat, but those seldom start from 1. */
    return holds_bare_wholes(column) && taken >= range * 0.8 &&
           (!repeats || (facts->least == 1 && taken >= FEW_VALUES));
}

static Verdict from_id_name(const Evidence *column)
{
    const NameClues *name = &column->hint->name;
    bool repeats = column->survey->has_repeat;
    if (name->id == NAME_NO_ID)
        return pass(ASK_NOTHING);
    Question open = ask_if_measurements(column);
    if (holds_measurements(column))
        return pass(open);
    if (name->id == NAME_ENDS_IN_ID)
        return nearly_consecutive(column)
                   ? first_asking(key_or_entities(column, "named like an id"), ASK_COUNTS)
                   : pass(counts_if(!has_words(column)));
    if (name->id == NAME_INDEX && repeats) {
        /* Frames that were put end to end each keep their own index. */
        size_t different = different_values(column);
        bool restarts = holds_numbers(column) && different >= FEWEST_ROW_NUMBERS &&
                        different * 4 >= column->values;
        return restarts ? decide(ROLE_CARRIED, "named like an index, but repeats", ASK_COUNTS)
                        : pass(ASK_COUNTS);
    }
    if (name->id == NAME_NUMBERING && repeats && holds_numbers(column)) {
        open = ASK_COUNTS;
        if (name->quantity || column->facts.zeros * 2 > column->values)
            return pass(open);
    }
    return first_asking(key_or_entities(column, name->id == NAME_INDEX ? "named like an index"
                                                                       : "named like an id"),
                        open);
}

/* The rules below may decide otherwise for any text that they have not seen. But a random sample
 * of the values can show beyond doubt that they are words which seldom repeat. */
static Verdict from_sample(const Evidence *column)
{
    const Survey *survey = column->survey;
    if (!holds_any_text(column))
        return pass(ASK_NOTHING);
    size_t words = survey->texts[SPELLS_WORDS] + survey->texts[SPELLS_JSON];
    bool plainly_words = words * 5 >= column->values * 4;
    if (!survey->sampled_one_in)
        return pass(plainly_words && different_values(column) * 5 >= column->values * 4
                        ? ASK_SAMPLE
                        : ASK_COUNTS);
    size_t present = survey->source_rows - survey->nulls - survey->texts[SPELLS_NOTHING];
    if (plainly_words && different_values(column) * survey->sampled_one_in * 5 >= present * 4)
        return decide(ROLE_CARRIED, "text, mostly different", ASK_NOTHING);
    return pass(ASK_COUNTS);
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

static Verdict from_contacts(const Evidence *column)
{
    const Survey *survey = column->survey;
    bool emails = survey->texts[SPELLS_EMAIL] > survey->texts[SPELLS_UUID];
    size_t count = survey->texts[emails ? SPELLS_EMAIL : SPELLS_UUID];
    Question open = counts_if(column->hint->name.phone);
    if (count == column->values || (nearly_all(column, count) && survey->has_repeat))
        return key_or_entities(column, emails ? "email" : "uuid");
    if (!holds_phones(column))
        return pass(open);
    return survey->has_repeat ? first_asking(entities(column, "phone number that repeats"), open)
                              : discrete(column, "phone numbers");
}

static Verdict from_codes(const Evidence *column)
{
    if (column->hint->name.code && column->numbers > 0 && !holds_measurements(column))
        return discrete(column, "named like a code");
    if (!holds_codes(column) || column->numbers * 2 <= column->values)
        return pass(ASK_NOTHING);
    /* Short numbers with a plus are dialling codes if they repeat, and gains if they do not. */
    Verdict verdict = discrete(column, "codes");
    const NumeralFacts *numerals = &column->survey->numerals;
    bool gains = verdict.role == ROLE_CARRIED && !numerals->has_leading_zero &&
                 !numerals->has_overlong_integer;
    return gains ? first_asking(from_quantities(column), ASK_COUNTS) : verdict;
}

static bool numbers_nearly_every_row(const Survey *survey, size_t count)
{
    return count >= FEWEST_ROW_NUMBERS && count * 10 >= survey->source_rows * 9;
}

static Verdict from_row_numbers(const Evidence *column)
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

static Verdict from_numbers(const Evidence *column)
{
    const NumberFacts *facts = &column->facts;
    if (holds_bare_wholes(column) && facts->least >= 0 && facts->most <= 1)
        return decide(ROLE_CATEGORY, "only 0 and 1", ASK_COUNTS);
    bool declared = column->stored_numbers > 0 && kind_is_numeric(column->declared->kind);
    if (holds_numbers(column) || declared || the_rest_are_strays(column, column->numbers))
        return from_quantities(column);
    return pass(ASK_NOTHING);
}

static Verdict from_text(const Evidence *column)
{
    const Survey *survey = column->survey;
    if (survey->blobs > 0)
        return decide(ROLE_CARRIED, "blobs", ASK_NOTHING);
    if (survey->texts[SPELLS_JSON] == column->values)
        return decide(ROLE_CARRIED, "JSON", ASK_NOTHING);
    return discrete(column, "text");
}

static Verdict judge(const Evidence *column)
{
    static Verdict (*const RULES[])(const Evidence *) = {
        from_hint,        from_continuous_label, from_setting, from_type,     from_total,
        from_times,       from_id_name,          from_sample,  from_contacts, from_codes,
        from_row_numbers, from_numbers,          from_text};
    Verdict verdict = pass(ASK_NOTHING);
    for (size_t i = 0; !verdict.reason; i++)
        verdict = first_asking(RULES[i](column), verdict.open);
    return verdict;
}

Question roles_open_question(const Table *table, size_t column, const Hint *hint,
                             const Survey *survey)
{
    Evidence evidence = evidence_for(table, column, hint, survey);
    return judge(&evidence).open;
}

Survey roles_survey(const Table *table, size_t column, const Hint *hint)
{
    Survey survey = {.source = table->source, .column = column, .given = &hint->given.format};
    if (hint->model || hint->given.has_role || hint->provenance ||
        hint->constraint >= SMOTE_KEY_PART)
        return survey;
    const NameClues *name = &hint->name;
    bool foreign_key = hint->constraint == SMOTE_FOREIGN_KEY;
    survey.may_be_key = !foreign_key && (name->id != NAME_NO_ID || name->phone ||
                                         table->columns[column].declared->kind == SMOTE_KIND_UUID);
    if (name->code || name->phone || (name->id != NAME_NO_ID && name->id != NAME_ID))
        survey.distinct_wanted = SIZE_MAX;
    else if (survey.may_be_key || foreign_key)
        survey.distinct_wanted = FEW_VALUES;
    return survey;
}

/* From a verdict to a column */

/* A category of numbers or of booleans has one value for each, however it is spelled. */
static void find_category_format(const Evidence *column, Format *format)
{
    const Column *model = column->hint->model;
    SmoteKind kind = column->declared->kind;
    size_t booleans = column->survey->texts[SPELLS_BOOLEAN];
    if (model && model->format.reading != READ_AS_TEXT) {
        *format = model->format;
        format->number.decimal = column->decimal;
    } else if (kind == SMOTE_KIND_ENUM || column->values == 0 ||
               (model && !column->stored_numbers)) {
        format->reading = READ_AS_TEXT;
    } else if (booleans + column->stored_numbers == column->values &&
               (booleans || kind == SMOTE_KIND_BOOLEAN)) {
        format->reading = READ_AS_BOOLEAN;
    } else if (holds_numbers(column) && (holds_codes(column) || (kind == SMOTE_KIND_DECIMAL &&
                                                                 !column->facts.has_fraction))) {
        format->reading = READ_AS_ID;
    } else if (!holds_numbers(column) || find_number_format(column, format).cause) {
        format->reading = READ_AS_TEXT;
    }
}

static Doubt doubt_array_lengths(const Evidence *column)
{
    const Table *table = column->table;
    const Survey *survey = column->survey;
    return (Doubt){
        smote_format(table->job,
                     "column %s holds arrays of unequal length: %s has %zu elements, not %zu",
                     table_quote_column(table, column->index),
                     table_quote_value(table, column->index, survey->uneven_array),
                     survey->uneven_length, survey->array_length),
        smote_format(table->job, "Make them all one length, or set %s.",
                     roles_override(table, column->index, ROLE_CARRIED))};
}

static Doubt find_format(const Evidence *column, Role role, Format *format)
{
    const Format *given = &column->hint->given.format;
    Doubt doubt = {0};
    if (role == ROLE_CATEGORY)
        find_category_format(column, format);
    else if (role == ROLE_KEY || role == ROLE_GROUP)
        format->reading = READ_AS_ID;
    else if (role_is_numeric(role) && column->survey->uneven_array.type != SMOTE_NULL)
        doubt = doubt_array_lengths(column);
    else if (role_is_numeric(role))
        doubt = role == ROLE_TIME ? find_time_format(column, format)
                                  : find_number_format(column, format);
    format->missing = given->missing;
    format->missing_count = given->missing_count;
    return doubt;
}

/* The limits of the type are those of 20240229, not of the microseconds that it means. */
static const SmoteColumn *without_numeric_limits(SmoteJob *job, const SmoteColumn *declared)
{
    SmoteColumn *copy = SMOTE_NEW(job, SmoteColumn, 1);
    *copy = *declared;
    copy->least = copy->most = 0;
    copy->has_scale = copy->single_precision = false;
    return copy;
}

static void describe_numbers(Column *column, const Evidence *evidence)
{
    if (column->format.reading == READ_AS_DATE_NUMBER)
        column->declared = without_numeric_limits(evidence->table->job, column->declared);
    const SmoteColumn *declared = column->declared;
    SmoteKind kind = declared->kind;
    column->width = declared->packed ? evidence->survey->array_length : 1;
    column->whole = column->role != ROLE_NUMBER || kind == SMOTE_KIND_MONEY ||
                    kind == SMOTE_KIND_BOOLEAN ||
                    (kind == SMOTE_KIND_INTEGER && !evidence->facts.has_fraction);
    bool plain =
        !declared->packed && !declared->has_scale && !format_changes_numbers(&column->format);
    column->plain_double = plain && !column->whole;
    column->plain_whole = plain && column->whole && !declared->single_precision &&
                          declared->step <= 1 && declared->unit == 0;
}

static bool names_people(const Evidence *column)
{
    const Hint *hint = column->hint;
    if (hint->model)
        return hint->model->names_people;
    if (hint->given.has_role && !hint->remembered)
        return false;
    bool named =
        hint->name.personal_name || (hint->name.person && different_values(column) >= FEW_VALUES);
    return column->values > 0 && ((named && has_words(column)) || holds_phones(column) ||
                                  column->survey->texts[SPELLS_EMAIL] * 2 > column->values);
}

static size_t count_missing(const Column *column, const Evidence *evidence)
{
    const Survey *survey = evidence->survey;
    bool markers_count = column->format.reading != READ_AS_TEXT ||
                         (evidence->values == 0 && column->role == ROLE_CARRIED);
    return survey->nulls + survey->texts[SPELLS_NOTHING] +
           (markers_count ? survey_markers(survey) : 0) +
           (column->width > 0 ? survey->infinities + survey->texts[SPELLS_INFINITY] : 0) +
           (column->format.reading == READ_AS_DATE_NUMBER ? evidence->facts.no_dates : 0);
}

/* A column with no values gets no role by its comment, since it may yet be filled. */
static const char *comment_for(const Column *column, const Evidence *evidence)
{
    const Hint *hint = evidence->hint;
    Setting setting = setting_for(evidence, &column->format);
    setting.has_role |= evidence->values > 0 || column->role == ROLE_KEY;
    setting.role = column->role;
    setting.continuous |= evidence->index == evidence->table->label;
    return hint_comment(evidence->table->job, hint, &setting);
}

static void assign(Column *column, const Evidence *evidence, Verdict verdict)
{
    *column =
        (Column){.declared = column->declared, .role = verdict.role, .reason = verdict.reason};
    if (verdict.role == ROLE_LABEL)
        return;
    Doubt doubt =
        verdict.doubt.cause ? verdict.doubt : find_format(evidence, verdict.role, &column->format);
    column->spelled = survey_texts(evidence->survey) > 0 ||
                      (column->declared->packed && column->declared->kind == SMOTE_KIND_DECIMAL) ||
                      format_changes_numbers(&column->format);
    if (doubt.cause)
        column_set_doubt(column, doubt);
    if (role_is_numeric(column->role))
        describe_numbers(column, evidence);
    column->names_people = column->role == ROLE_CATEGORY && names_people(evidence);
    column->missing = count_missing(column, evidence);
    column->comment = comment_for(column, evidence);
}

/* The primary key if it is one column; else the first key, those declared or named so going first.
 */
static size_t identifying_column(const Table *table, const Hint *hints)
{
    size_t found = NO_COLUMN;
    int best = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role != ROLE_KEY || hints[i].constraint == SMOTE_KEY_PART)
            continue;
        bool stated = hints[i].constraint == SMOTE_UNIQUE ||
                      (hints[i].name.id != NAME_NO_ID && hints[i].name.id != NAME_INDEX);
        int rank = hints[i].constraint == SMOTE_PRIMARY_KEY ? 3 : stated ? 2 : 1;
        found = rank > best ? i : found;
        best = SMOTE_MAX(best, rank);
    }
    return found;
}

void roles_assign(Table *table, const Hint *hints, const Survey *surveys)
{
    bool has_feature = false;
    for (size_t i = 0; i < table->column_count; i++) {
        smote_check(table->job);
        Evidence evidence = evidence_for(table, i, &hints[i], &surveys[i]);
        assign(&table->columns[i], &evidence, judge(&evidence));
        Role role = table->columns[i].role;
        has_feature |= i != table->label && (role_is_feature(role) || role == ROLE_AMBIGUOUS);
    }
    /* Numbers that count up are no row numbers if they are all that there is to learn from. */
    for (size_t i = 0; i < table->column_count && !has_feature; i++) {
        Evidence evidence = evidence_for(table, i, &hints[i], &surveys[i]);
        if (table->columns[i].reason == ROW_NUMBERS && !hints[i].model)
            assign(&table->columns[i], &evidence, from_quantities(&evidence));
    }
    table->key = identifying_column(table, hints);
}
