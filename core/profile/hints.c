#include "profile/hints.h"

#include "function/json_options.h"
#include "value/spelling.h"

#define ROLES_EXAMPLE "{\"pclass\": \"category\", \"ref\": \"key\"}"

const char *const ROLE_NAMES[ROLE_COUNT] = {"number",  "integer", "time",  "category",
                                            "carried", "key",     "label", "group"};

/* Tables that users keep hold these comments, so they never change. */
static const char *const CONSTRAINT_COMMENTS[] = {
    [SMOTE_FOREIGN_KEY] = "smote: foreign key",
    [SMOTE_KEY_PART] = "smote: part of a key",
    [SMOTE_UNIQUE] = "smote: unique",
    [SMOTE_PRIMARY_KEY] = "smote: primary key",
};
static const char *const ROLE_COMMENTS[ROLE_COUNT] = {
    "smote: number",  "smote: integer", "smote: time",  "smote: category",
    "smote: carried", "smote: key",     "smote: label", "smote: group",
};

static bool is_upper(char character)
{
    return smote_lower(character) != character;
}

static bool is_word_character(char character)
{
    char lower = smote_lower(character);
    return (lower >= 'a' && lower <= 'z') || is_digit(character) || (character & 0x80);
}

/* Words part at punctuation, and at the capitals of camelCase. */
static bool starts_word(const char *name, size_t at)
{
    return at == 0 || !is_word_character(name[at - 1]) ||
           (is_upper(name[at]) && (!is_upper(name[at - 1]) ||
                                   (is_word_character(name[at + 1]) && !is_upper(name[at + 1]))));
}

static bool named_like_id(const char *name)
{
    static const char *const WORDS[] = {"id", "key", "no", "number"};
    while (*name && !is_word_character(*name))
        name++;
    size_t end = strlen(name);
    while (end > 0 && !is_word_character(name[end - 1]))
        end--;
    if (end < 2)
        return false;
    size_t start = end - 1;
    while (!starts_word(name, start))
        start--;
    for (size_t i = 0; i < SMOTE_COUNT_OF(WORDS); i++)
        if (smote_same_word(name + start, end - start, WORDS[i]))
            return true;
    return start == 0 && smote_same_word(name + end - 2, 2, "id");
}

static void read_comment(const char *comment, Hint *hint)
{
    hint->provenance = strcmp(comment, PROVENANCE_COMMENT) == 0;
    for (SmoteConstraint kind = hint->constraint + 1; kind <= SMOTE_PRIMARY_KEY; kind++) {
        if (strcmp(comment, CONSTRAINT_COMMENTS[kind]) == 0) {
            hint->constraint = kind;
            hint->remembered = true;
        }
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (strcmp(comment, ROLE_COMMENTS[role]) == 0) {
            hint->role = role;
            hint->has_role = hint->remembered = true;
        }
    }
}

static Role role_named(const Table *table, size_t column, SmoteValue name)
{
    const char *text = argument_text(table->job, name);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (smote_same_word(text, strlen(text), ROLE_NAMES[role]))
            return role;
    smote_fail(table->job, SMOTE_BAD_ARGUMENT,
               "roles gives column %s the unknown role %s" SMOTE_REMEDY
               "The roles are number, integer, time, category, carried, key, group and label.",
               table_quote_column(table, column), smote_quote(table->job, text, strlen(text)));
}

static void read_roles_option(Table *table, const char *roles, bool may_be_continuous, Hint *hints)
{
    SmoteJob *job = table->job;
    JsonMembers given = json_read_object(job, roles, "roles", ROLES_EXAMPLE);
    for (size_t i = 0; i < given.count; i++) {
        size_t column = table_find_column(table, given.members[i].key, "roles");
        Role role = role_named(table, column, given.members[i].value);
        Hint *hint = &hints[column];
        if (hint->has_role && !hint->remembered)
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "roles names column %s twice" SMOTE_REMEDY "Give it one role.",
                       table_quote_column(table, column));
        if (column == table->label && may_be_continuous && role_is_numeric(role))
            table->continuous = true;
        else if ((role == ROLE_LABEL) != (column == table->label))
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "roles cannot give column %s the role %s" SMOTE_REMEDY
                       "The column named by label_column, and no other, has the role label.",
                       table_quote_column(table, column), ROLE_NAMES[role]);
        hint->role = role;
        hint->has_role = true;
        hint->remembered = false;
    }
}

Hint *hints_gather(Table *table, const char *roles, bool may_be_continuous)
{
    Hint *hints = SMOTE_NEW(table->job, Hint, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const SmoteColumn *declared = table->columns[i].declared;
        hints[i].constraint = declared->constraint;
        hints[i].named_like_id = named_like_id(declared->name);
        if (declared->comment)
            read_comment(declared->comment, &hints[i]);
        /* A copy may be resampled on another label. */
        hints[i].has_role &= (hints[i].role == ROLE_LABEL) == (i == table->label);
    }
    if (roles)
        read_roles_option(table, roles, may_be_continuous, hints);

    for (size_t i = 0; i < table->column_count; i++) {
        const Hint *hint = &hints[i];
        table->columns[i].comment = hint->has_role     ? ROLE_COMMENTS[hint->role]
                                    : hint->provenance ? PROVENANCE_COMMENT
                                                       : CONSTRAINT_COMMENTS[hint->constraint];
    }
    return hints;
}
