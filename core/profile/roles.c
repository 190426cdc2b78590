#include "profile/roles.h"

#include "profile/identifiers.h"

enum {
    VALUES_PER_STRAY = 50
};

static bool kind_is_numeric(SmoteKind kind)
{
    return kind >= SMOTE_KIND_INTEGER && kind <= SMOTE_KIND_MONEY;
}

/* Whether the values that do not fit are rare, or are a few placeholders such as "unknown". */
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
static Decision given(const Evidence *column, Role role, const char *reason)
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

static Decision from_hint(const Evidence *column)
{
    static const char *const KEY_REASONS[] = {[SMOTE_KEY_PART] = "part of the primary key",
                                              [SMOTE_UNIQUE] = "unique or identity column",
                                              [SMOTE_PRIMARY_KEY] = "primary key"};
    const Hint *hint = column->hint;
    const Setting *setting = &hint->given;
    bool is_label = column->index == column->table->label;
    if (is_label && !column->table->continuous)
        return decide(ROLE_LABEL, "the label column", ASK_NOTHING);
    if (hint->reference)
        return given(column, hint->reference->role, hint->reference->reason);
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

static Decision from_continuous_label(const Evidence *column)
{
    if (column->index != column->table->label)
        return pass(ASK_NOTHING);
    SmoteKind kind = column->declared->kind;
    Role role = kind == SMOTE_KIND_TIME || column->times > column->numbers ? ROLE_TIME
                : kind == SMOTE_KIND_MONEY                                 ? ROLE_NUMBER
                                           : decide_quantity(column).role;
    bool words = role != ROLE_TIME && column->numbers * 2 < column->values;
    if (!words && type_allows(column, role) && !column->declared->packed)
        return decide(role, "the label column, which is continuous", ASK_COUNTS);
    return ambiguous((Doubt){
        smote_format(column->table->job, "label column %s should hold numbers, but holds classes",
                     table_quote_column(column->table, column->index)),
        "Name the column of the quantity to predict; or, to balance classes, use smote."});
}

/* Giving a format says what the column holds. */
static Decision from_setting(const Evidence *column)
{
    const Setting *setting = &column->hint->given;
    if (setting->has_order && !setting->has_role)
        return given(column, ROLE_TIME, "has a date format");
    if (setting->has_decimal && !setting->has_role && holds_any_text(column))
        return first_asking(decide_quantity(column), ASK_COUNTS);
    return pass(ASK_NOTHING);
}

static Decision from_type(const Evidence *column)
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
        return decide_entities(column, "foreign key");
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
        return decide_key_or_entities(column, "uuid");
    default:
        return declared->packed ? decide(ROLE_NUMBER, "array of numbers", ASK_NOTHING)
                                : pass(ASK_NOTHING);
    }
}

static Decision from_total(const Evidence *column)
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

static Decision from_times(const Evidence *column)
{
    const NameClues *name = &column->hint->name;
    if (column->times == column->values ||
        (column->times > 0 && the_rest_are_strays(column, column->times)))
        return decide(ROLE_TIME, "text that spells dates or times", ASK_COUNTS);
    if (!holds_date_numbers(column) || (name->id >= NAME_ENTITY && !name->time))
        return pass(ASK_NOTHING);
    return column->facts.has_date ? decide(ROLE_TIME, "dates written like 20240229", ASK_COUNTS)
                                  : pass(ASK_COUNTS);
}

/* The rules below may decide otherwise for any text that they have not seen. But a random sample
 * of the values can show beyond doubt that they are words which seldom repeat. */
static Decision from_sample(const Evidence *column)
{
    const Survey *survey = column->survey;
    if (!holds_any_text(column))
        return pass(ASK_NOTHING);
    size_t words = survey_words(survey) + survey->texts[SPELLS_JSON];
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

static Decision from_numbers(const Evidence *column)
{
    const NumberFacts *facts = &column->facts;
    if (holds_bare_wholes(column) && facts->least >= 0 && facts->most <= 1)
        return decide(ROLE_CATEGORY, "only 0 and 1", ASK_COUNTS);
    bool declared = column->stored_numbers > 0 && kind_is_numeric(column->declared->kind);
    if (holds_numbers(column) || declared || the_rest_are_strays(column, column->numbers))
        return decide_quantity(column);
    return pass(ASK_NOTHING);
}

static Decision from_text(const Evidence *column)
{
    const Survey *survey = column->survey;
    if (survey->blobs > 0)
        return decide(ROLE_CARRIED, "blobs", ASK_NOTHING);
    if (survey->texts[SPELLS_JSON] == column->values)
        return decide(ROLE_CARRIED, "JSON", ASK_NOTHING);
    Decision decision = decide_discrete(column, "text");
    return decision.role == ROLE_CATEGORY && text_names_entities(column)
               ? decide(ROLE_GROUP, "ids or names that repeat", ASK_COUNTS)
               : decision;
}

Decision roles_decide(const Evidence *column)
{
    static Decision (*const RULES[])(const Evidence *) = {
        from_hint,        from_continuous_label, from_setting, from_type,     from_total,
        from_times,       from_id_name,          from_sample,  from_contacts, from_codes,
        from_row_numbers, from_numbers,          from_text};
    Decision decision = pass(ASK_NOTHING);
    for (size_t i = 0; !decision.reason; i++)
        decision = first_asking(RULES[i](column), decision.open);
    return decision;
}

Survey roles_survey(const Table *table, size_t column, const Hint *hint)
{
    Survey survey = {.source = table->source, .column = column, .given = &hint->given.format};
    if (hint->reference || hint->given.has_role || hint->provenance ||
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
