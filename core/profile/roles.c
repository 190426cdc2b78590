#include "profile/roles.h"

#include "value/json_string.h"

enum {
    WHOLE_FLOATS_FOR_INTEGER = 100,
    FEWEST_GROUPS = 20,
    VALUES_PER_STRAY = 50
};

/* One column, with all that is known of it. */
typedef struct Evidence {
    const Table *table;
    size_t index;
    const SmoteColumn *declared;
    const Hint *hint;
    const Survey *survey;
    bool import;
    size_t values, stored_numbers, numbers;
} Evidence;

typedef struct Verdict {
    Role role;
    const char *reason;
} Verdict;

static const Verdict UNDECIDED = {ROLE_COUNT, NULL};

static Evidence evidence_for(const Table *table, size_t index, const Hint *hint,
                             const Survey *survey, bool import)
{
    size_t stored = survey_stored_numbers(survey);
    return (Evidence){table,
                      index,
                      table->columns[index].declared,
                      hint,
                      survey,
                      import,
                      survey_values(survey),
                      stored,
                      stored + survey_spelled_numbers(survey)};
}

static bool kind_is_numeric(SmoteKind kind)
{
    return kind >= SMOTE_KIND_INTEGER && kind <= SMOTE_KIND_MONEY;
}

const char *roles_override(const Table *table, size_t column, Role role)
{
    SmoteText name = smote_text(table->job);
    json_append_string(&name, smote_string(table->columns[column].declared->name));
    return smote_format(table->job, "roles to '{%s: \"%s\"}'", name.bytes, ROLE_NAMES[role]);
}

/* Some value that does not fit among those spelled `first` to `last`. */
static const char *quote_stray(const Evidence *column, Spelling first, Spelling last)
{
    const Survey *survey = column->survey;
    for (Spelling spelling = SPELLING_COUNT - 1; spelling > SPELLS_MISSING; spelling--) {
        SmoteValue example = survey->examples[spelling];
        if (survey->texts[spelling] && (spelling < first || spelling > last))
            return smote_quote(column->table->job, example.bytes, example.size);
    }
    return survey->blobs ? "a blob" : "a number";
}

static _Noreturn void refuse_stray(const Evidence *column, const char *expected, Spelling first,
                                   Spelling last)
{
    const Table *table = column->table;
    smote_fail(table->job, SMOTE_BAD_DATA,
               "column %s should hold %s, but has %s" SMOTE_REMEDY
               "Correct the value or make it NULL; or, if the column holds codes, set %s.",
               table_quote_column(table, column->index), expected, quote_stray(column, first, last),
               roles_override(table, column->index, ROLE_CATEGORY));
}

static _Noreturn void refuse_non_numbers(const Evidence *column)
{
    const Table *table = column->table;
    SmoteValue dressed = column->survey->examples[SPELLS_DRESSED_NUMBER];
    if (dressed.type == SMOTE_NULL)
        refuse_stray(column, "numbers", SPELLS_INTEGER, SPELLS_REAL);
    smote_fail(table->job, SMOTE_BAD_DATA,
               "column %s holds numbers in an ambiguous spelling, such as %s" SMOTE_REMEDY
               "Rewrite them like 1234.5, with replace() in an UPDATE or a view; or, if they are "
               "codes, set %s.",
               table_quote_column(table, column->index),
               smote_quote(table->job, dressed.bytes, dressed.size),
               roles_override(table, column->index, ROLE_CATEGORY));
}

/* Whether the values beside those that `fit` are rare, or a placeholder or two such as "-". */
static bool the_rest_are_strays(const Evidence *column, size_t fit)
{
    const Survey *survey = column->survey;
    size_t rest = column->values - fit;
    bool placeholders = survey->stray_count <= FEW_STRAYS;
    if (rest < fit)
        return placeholders || rest * VALUES_PER_STRAY <= fit;
    return placeholders && fit + survey->texts[SPELLS_WORDS] == column->values &&
           survey_has_many_levels(survey);
}

static Verdict category(const Evidence *column, const char *reason)
{
    if (!survey_has_many_levels(column->survey))
        return (Verdict){ROLE_CATEGORY, reason};
    return (Verdict){ROLE_CARRIED,
                     smote_format(column->table->job, "%s, with over %d different values", reason,
                                  MAX_CATEGORY_LEVELS)};
}

static Verdict entity(const Evidence *column, const char *reason)
{
    size_t values = column->survey->serial_count + column->survey->distinct.count;
    return (Verdict){values >= FEWEST_GROUPS ? ROLE_GROUP : ROLE_CATEGORY, reason};
}

static Verdict from_hint(const Evidence *column)
{
    static const char *const KEY_REASONS[] = {[SMOTE_KEY_PART] = "part of the primary key",
                                              [SMOTE_UNIQUE] = "unique or identity column",
                                              [SMOTE_PRIMARY_KEY] = "primary key"};
    const Hint *hint = column->hint;
    if (column->index == column->table->label && !column->table->continuous)
        return (Verdict){ROLE_LABEL, "the label column"};
    if (column->index == column->table->label && !hint->model &&
        !(hint->has_role && role_is_numeric(hint->role))) {
        bool whole = !column->survey->has_fraction;
        return (Verdict){whole ? ROLE_INTEGER : ROLE_NUMBER,
                         "the label column, which is continuous"};
    }
    if (hint->model)
        return (Verdict){hint->model->role, hint->model->reason};
    if (hint->has_role)
        return (Verdict){hint->role,
                         hint->remembered ? "set by the column's comment" : "set by roles"};
    if (hint->provenance)
        return (Verdict){ROLE_CARRIED, "provenance from smote_into"};
    if (hint->constraint < SMOTE_KEY_PART)
        return UNDECIDED;
    const char *reason = KEY_REASONS[hint->constraint];
    if (hint->remembered)
        reason = smote_format(column->table->job, "%s, by the column's comment", reason);
    return (Verdict){ROLE_KEY, reason};
}

static Verdict from_type(const Evidence *column)
{
    const SmoteColumn *declared = column->declared;
    if (column->values == 0 || (declared->packed && column->survey->array_length == 0 &&
                                column->survey->uneven_length == 0))
        return (Verdict){ROLE_CARRIED, "no values"};
    if (column->hint->constraint == SMOTE_FOREIGN_KEY)
        return entity(column, "foreign key");
    switch (declared->kind) {
    case SMOTE_KIND_BOOLEAN:
        return category(column, "boolean");
    case SMOTE_KIND_ENUM:
        return category(column, "enum");
    case SMOTE_KIND_TIME:
        return (Verdict){ROLE_TIME, "date or time type"};
    case SMOTE_KIND_MONEY:
        return (Verdict){ROLE_NUMBER, "money"};
    case SMOTE_KIND_OTHER:
        return (Verdict){ROLE_CARRIED, "a type with no distance"};
    default:
        return declared->packed ? (Verdict){ROLE_NUMBER, "array of numbers"} : UNDECIDED;
    }
}

static Spelling commoner_time_spelling(const Survey *survey)
{
    return survey->texts[SPELLS_CLOCK] > survey->texts[SPELLS_DATE] ? SPELLS_CLOCK : SPELLS_DATE;
}

static Verdict from_times(const Evidence *column)
{
    Spelling spelling = commoner_time_spelling(column->survey);
    size_t times = column->survey->texts[spelling];
    if (times == column->values)
        return (Verdict){ROLE_TIME, "ISO 8601 text"};
    if (the_rest_are_strays(column, times))
        refuse_stray(column, "ISO 8601 dates or times", spelling, spelling);
    return UNDECIDED;
}

static bool holds_ids(const Evidence *column)
{
    const Survey *survey = column->survey;
    bool fractions = column->numbers == column->values && survey->has_fraction &&
                     (column->stored_numbers > 0 || survey->texts[SPELLS_REAL] > 0);
    return column->hint->named_like_id && !fractions;
}

static Verdict from_name(const Evidence *column)
{
    if (!holds_ids(column))
        return UNDECIDED;
    if (column->survey->has_repeat)
        return entity(column, "named like an id, but repeats");
    return (Verdict){ROLE_KEY, "named like an id, and never repeats"};
}

static Verdict from_clean_numbers(const Evidence *column)
{
    const Survey *survey = column->survey;
    const SmoteColumn *declared = column->declared;
    if (survey->texts[SPELLS_CODE])
        return category(column, "codes with leading zeros");
    if (!survey->has_other_than_0_and_1)
        return (Verdict){ROLE_CATEGORY, "only 0 and 1"};

    bool decimal = declared->kind == SMOTE_KIND_DECIMAL;
    bool spelled = column->stored_numbers == 0 && !decimal;
    bool integers = decimal ? declared->has_scale && declared->scale <= 0
                            : !survey->has_stored_real && !survey->texts[SPELLS_REAL];
    if (integers && !survey->has_fraction)
        return (Verdict){ROLE_INTEGER, spelled ? "text that spells integers" : "integers"};
    if (!survey->has_fraction && column->values >= WHOLE_FLOATS_FOR_INTEGER)
        return (Verdict){ROLE_INTEGER, "at least 100 numbers, all whole"};
    return (Verdict){ROLE_NUMBER, spelled ? "text that spells numbers" : "floats or decimals"};
}

static bool text_may_be_numbers(const Evidence *column)
{
    return column->import || column->stored_numbers > 0 || kind_is_numeric(column->declared->kind);
}

static Verdict from_numbers(const Evidence *column)
{
    if (!text_may_be_numbers(column))
        return UNDECIDED;
    if (column->numbers == column->values)
        return from_clean_numbers(column);

    const Survey *survey = column->survey;
    size_t numeric = column->numbers + survey->texts[SPELLS_DRESSED_NUMBER];
    bool plainly_numeric = !survey->texts[SPELLS_CODE] && the_rest_are_strays(column, numeric);
    if (plainly_numeric || (column->stored_numbers > 0 && kind_is_numeric(column->declared->kind)))
        refuse_non_numbers(column);
    return UNDECIDED;
}

static Verdict from_text(const Evidence *column)
{
    const Survey *survey = column->survey;
    if (survey->blobs > 0)
        return (Verdict){ROLE_CARRIED,
                         column->declared->kind == SMOTE_KIND_UUID ? "uuid" : "blobs"};
    if (survey->texts[SPELLS_JSON] == column->values)
        return (Verdict){ROLE_CARRIED, "JSON"};
    if (column->numbers == column->values)
        return category(column, "text, in a table that has numeric columns");
    if (survey->texts[SPELLS_LOCAL_DATE] * 2 > column->values)
        return category(column, "dates, but not in ISO 8601 (2024-02-29)");
    return category(column, "text");
}

static Verdict judge(const Evidence *column)
{
    static Verdict (*const RULES[])(const Evidence *) = {from_hint, from_type,    from_times,
                                                         from_name, from_numbers, from_text};
    Verdict verdict = UNDECIDED;
    for (size_t i = 0; !verdict.reason; i++)
        verdict = RULES[i](column);
    return verdict;
}

/* A role that the caller chose may not fit the values. */
static void check_numeric(const Evidence *column, Role role)
{
    const Table *table = column->table;
    const Survey *survey = column->survey;
    SmoteKind kind = column->declared->kind;
    bool textual = kind == SMOTE_KIND_ANY || kind == SMOTE_KIND_TEXT;
    bool fits = role == ROLE_TIME ? kind == SMOTE_KIND_TIME
                                  : kind_is_numeric(kind) || kind == SMOTE_KIND_BOOLEAN;
    if (!textual && !fits)
        smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                   "the type of column %s cannot have the role %s" SMOTE_REMEDY
                   "Cast it in a view, or set %s.",
                   table_quote_column(table, column->index), ROLE_NAMES[role],
                   roles_override(table, column->index, ROLE_CARRIED));
    if (survey->uneven_array.type != SMOTE_NULL)
        smote_fail(
            table->job, SMOTE_BAD_DATA,
            "column %s holds arrays of unequal length: %s has %zu elements, not %zu" SMOTE_REMEDY
            "Make them all one length, or set %s.",
            table_quote_column(table, column->index),
            table_quote_value(table, column->index, survey->uneven_array), survey->uneven_length,
            survey->array_length, roles_override(table, column->index, ROLE_CARRIED));
    if (column->declared->packed || kind == SMOTE_KIND_TIME)
        return;
    Spelling times = commoner_time_spelling(survey);
    if (role == ROLE_TIME && survey->texts[times] != column->values)
        refuse_stray(column, "ISO 8601 dates or times", times, times);
    if (role != ROLE_TIME && column->numbers != column->values)
        refuse_non_numbers(column);
}

static Reading reading_for(const Evidence *column, Role role)
{
    const Survey *survey = column->survey;
    if (role_is_numeric(role))
        return role == ROLE_TIME ? READ_AS_TIME : READ_AS_NUMBER;
    if (column->hint->model && column->hint->model->reading != READ_AS_TEXT)
        return column->hint->model->reading;
    if (survey->texts[SPELLS_BOOLEAN] + column->stored_numbers == column->values &&
        (survey->texts[SPELLS_BOOLEAN] || column->declared->kind == SMOTE_KIND_BOOLEAN))
        return READ_AS_BOOLEAN;
    bool numbers = text_may_be_numbers(column) && column->numbers == column->values &&
                   !survey->texts[SPELLS_CODE] &&
                   (column->stored_numbers || survey->texts[SPELLS_REAL] || !survey->has_fraction);
    return numbers && !(column->hint->model && !column->stored_numbers) ? READ_AS_NUMBER
                                                                        : READ_AS_TEXT;
}

static void assign(Column *column, const Evidence *evidence)
{
    Verdict verdict = judge(evidence);
    column->role = verdict.role;
    column->reason = verdict.reason;
    column->spelled = column->has_text = survey_texts(evidence->survey) > 0;
    column->reading = reading_for(evidence, verdict.role);
    if (!role_is_numeric(verdict.role))
        return;
    check_numeric(evidence, verdict.role);
    SmoteKind kind = column->declared->kind;
    column->width = column->declared->packed ? evidence->survey->array_length : 1;
    column->whole = verdict.role != ROLE_NUMBER || kind == SMOTE_KIND_MONEY ||
                    kind == SMOTE_KIND_BOOLEAN ||
                    (kind == SMOTE_KIND_INTEGER && !evidence->survey->has_fraction);
    const SmoteColumn *declared = column->declared;
    bool plain = !declared->packed && !declared->has_scale;
    column->plain_double = plain && !column->whole;
    column->plain_whole = plain && column->whole && !declared->single_precision &&
                          declared->step <= 1 && declared->unit == 0;
}

/* The primary key if it is one column, else the first column that is a key on its own. */
static size_t identifying_column(const Table *table, const Hint *hints)
{
    size_t found = NO_COLUMN;
    for (size_t i = table->column_count; i-- > 0;) {
        if (table->columns[i].role != ROLE_KEY || hints[i].constraint == SMOTE_KEY_PART)
            continue;
        if (hints[i].constraint == SMOTE_PRIMARY_KEY)
            return i;
        found = i;
    }
    return found;
}

void roles_assign(Table *table, const Hint *hints, const Survey *surveys, bool import)
{
    for (size_t i = 0; i < table->column_count; i++) {
        Evidence evidence = evidence_for(table, i, &hints[i], &surveys[i], import);
        assign(&table->columns[i], &evidence);
    }
    table->key = identifying_column(table, hints);
}

bool roles_find_import(const Table *table, const Hint *hints, const Survey *surveys)
{
    for (size_t i = 0; i < table->column_count; i++) {
        Evidence column = evidence_for(table, i, &hints[i], &surveys[i], false);
        SmoteKind kind = column.declared->kind;
        if (!kind_is_numeric(kind) && !(kind == SMOTE_KIND_ANY && column.stored_numbers > 0))
            continue;
        Verdict verdict = from_hint(&column);
        if (!verdict.reason && hints[i].constraint != SMOTE_FOREIGN_KEY)
            verdict = from_name(&column);
        if (verdict.role != ROLE_KEY && verdict.role != ROLE_LABEL && !hints[i].provenance)
            return false;
    }
    return true;
}

Survey roles_survey(const Table *table, size_t column, const Hint *hint)
{
    bool is_given =
        hint->model || hint->has_role || hint->provenance || hint->constraint >= SMOTE_KEY_PART;
    bool may_be_key = hint->named_like_id && !is_given;
    return (Survey){
        .source = table->source,
        .column = column,
        .may_be_key = may_be_key && hint->constraint != SMOTE_FOREIGN_KEY,
        .counts_numbers = may_be_key || hint->constraint == SMOTE_FOREIGN_KEY,
    };
}
