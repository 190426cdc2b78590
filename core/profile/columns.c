#include "profile/columns.h"

#include "profile/formats.h"
#include "profile/identifiers.h"
#include "profile/roles.h"

/* A category of numbers or of booleans has one value for each, however it is spelled. */
static void find_category_format(const Evidence *column, Format *format)
{
    const Column *reference = column->hint->reference;
    if (reference && reference->format.reading != READ_AS_TEXT) {
        *format = reference->format;
        format->number.decimal = column->decimal;
        return;
    }
    format->reading = READ_AS_TEXT;
    SmoteKind kind = column->declared->kind;
    if (kind == SMOTE_KIND_ENUM || column->values == 0 || (reference && !column->stored_numbers))
        return;
    size_t booleans = column->survey->texts[SPELLS_BOOLEAN];
    bool whole_decimals = kind == SMOTE_KIND_DECIMAL && !column->facts.has_fraction;
    if (booleans + column->stored_numbers == column->values &&
        (booleans || kind == SMOTE_KIND_BOOLEAN))
        format->reading = READ_AS_BOOLEAN;
    else if (holds_numbers(column) && (holds_codes(column) || whole_decimals))
        format->reading = READ_AS_ID;
    else if (holds_numbers(column) && find_number_format(column, format).cause)
        format->reading = READ_AS_TEXT;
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
    if (column->hint->given.has_order)
        format->time.order = given->time.order;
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
    const NumeralFacts *numerals = &evidence->survey->numerals;
    if (!exists(numerals->without_unit) && holds_any_text(evidence))
        column->unit_pattern = numerals->unit_pattern;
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

static void assign(Column *column, const Evidence *evidence, Decision decision)
{
    *column =
        (Column){.declared = column->declared, .role = decision.role, .reason = decision.reason};
    if (decision.role == ROLE_LABEL)
        return;
    Doubt doubt = decision.doubt.cause ? decision.doubt
                                       : find_format(evidence, decision.role, &column->format);
    column->spelled = survey_texts(evidence->survey) > 0 ||
                      (column->declared->packed && column->declared->kind == SMOTE_KIND_DECIMAL) ||
                      format_changes_numbers(&column->format);
    column->decimal_chosen = column->spelled || evidence->hint->given.has_decimal;
    column->order_chosen =
        exists(evidence->survey->times.example) || evidence->hint->given.has_order;
    if (doubt.cause)
        column_set_doubt(column, doubt);
    if (role_is_numeric(column->role))
        describe_numbers(column, evidence);
    column->names_people = column->role == ROLE_CATEGORY && names_people(evidence);
    column->missing = count_missing(column, evidence);
    column->comment = comment_for(column, evidence);
}

/* The primary key if it is one column; else the first key, preferring a declared or named one. */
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

void columns_describe(Table *table, const Hint *hints, const Survey *surveys)
{
    bool has_feature = false;
    for (size_t i = 0; i < table->column_count; i++) {
        smote_check(table->job);
        Evidence evidence = evidence_for(table, i, &hints[i], &surveys[i]);
        assign(&table->columns[i], &evidence, roles_decide(&evidence));
        Role role = table->columns[i].role;
        has_feature |= i != table->label && (role_is_feature(role) || role == ROLE_AMBIGUOUS);
    }
    /* Numbers that count up are no row numbers if they are all that there is to learn from. */
    for (size_t i = 0; i < table->column_count && !has_feature; i++) {
        Evidence evidence = evidence_for(table, i, &hints[i], &surveys[i]);
        if (table->columns[i].reason == ROW_NUMBERS && !hints[i].reference)
            assign(&table->columns[i], &evidence, decide_quantity(&evidence));
    }
    table->key = identifying_column(table, hints);
}
