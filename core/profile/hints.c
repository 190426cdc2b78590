#include "profile/hints.h"

#include "function/json_options.h"
#include "value/json_string.h"
#include "value/scanner.h"

#define ROLES_EXAMPLE "{\"pclass\": \"category\", \"ref\": \"key\"}"
#define SETTING_EXAMPLE "{\"role\": \"time\", \"format\": \"DD/MM/YYYY\"}"

/* Tables that users keep hold these comments, so they never change. A comment is the prefix, and
 * then a constraint, a role's name or a JSON object. */
#define COMMENT_PREFIX "smote: "
static const char *const CONSTRAINT_COMMENTS[] = {
    [SMOTE_FOREIGN_KEY] = COMMENT_PREFIX "foreign key",
    [SMOTE_KEY_PART] = COMMENT_PREFIX "part of a key",
    [SMOTE_UNIQUE] = COMMENT_PREFIX "unique",
    [SMOTE_PRIMARY_KEY] = COMMENT_PREFIX "primary key",
};
static const char *const ORDER_NAMES[ORDER_COUNT] = {"YY/MM/DD", "DD/MM/YYYY", "MM/DD/YYYY"};

enum {
    MOST_MISSING_VALUES = 100
};

/* Reading */

/* A setting while it is read, with what messages need. */
typedef struct SettingReader {
    const Table *table;
    size_t column;
    const char *origin;
    Setting *setting;
} SettingReader;

static _Noreturn void refuse(const SettingReader *reader, const char *what, const char *text,
                             const char *remedy)
{
    SmoteJob *job = reader->table->job;
    smote_fail(job, SMOTE_BAD_ARGUMENT, "%s gives column %s the unknown %s %s" SMOTE_REMEDY "%s",
               reader->origin, table_quote_column(reader->table, reader->column), what,
               smote_quote(job, text, strlen(text)), remedy);
}

static Role role_named(const char *name)
{
    Role role = 0;
    while (role < ROLE_AMBIGUOUS && !smote_same_word(name, strlen(name), ROLE_NAMES[role]))
        role++;
    return role;
}

static void read_role(const SettingReader *reader, const char *name)
{
    reader->setting->has_role = true;
    reader->setting->role = role_named(name);
    if (reader->setting->role == ROLE_AMBIGUOUS)
        refuse(reader, "role", name,
               "The roles are number, integer, time, category, carried, key, group and label.");
}

/* Only the order of the letters counts, so DD.MM.YY and %d/%m/%Y say what DD/MM/YYYY does. */
static void read_date_format(const SettingReader *reader, const char *format)
{
    static const char *const LETTERS[ORDER_COUNT] = {"ymd", "dmy", "mdy"};
    char letters[4] = "";
    size_t count = 0;
    for (const char *at = format; *at && count < 3; at++) {
        char letter = (char)(smote_lower(*at) == 'b' ? 'm' : smote_lower(*at));
        if (strchr("ymd", letter) && !strchr(letters, letter))
            letters[count++] = letter;
    }
    DateOrder order = 0;
    while (order < ORDER_COUNT && strcmp(letters, LETTERS[order]) != 0)
        order++;
    if (order == ORDER_COUNT)
        refuse(reader, "format", format,
               "A format gives the order of a date's parts: DD/MM/YYYY, MM/DD/YYYY or YY/MM/DD.");
    reader->setting->has_order = true;
    reader->setting->format.time.order = order;
}

static void read_decimal(const SettingReader *reader, const char *mark)
{
    if (strcmp(mark, ".") != 0 && strcmp(mark, ",") != 0)
        refuse(reader, "decimal mark", mark, "The decimal marks are \".\" and \",\".");
    reader->setting->has_decimal = true;
    reader->setting->format.number.decimal = *mark == ',' ? DECIMAL_COMMA : DECIMAL_POINT;
}

/* A column of a date type holds ticks, and one of money coins, where the user writes neither. */
static SmoteValue as_stored(const SmoteJob *job, const SmoteColumn *declared, SmoteValue value)
{
    if (declared->kind != SMOTE_KIND_TIME && declared->kind != SMOTE_KIND_MONEY)
        return value;
    value =
        meaning_as(job, declared->kind == SMOTE_KIND_TIME ? READ_AS_TIME : READ_AS_QUANTITY, value);
    return smote_is_number(value) && declared->unit > 0
               ? smote_real(rint(smote_as_real(value) / declared->unit))
               : value;
}

static void read_missing(const SettingReader *reader, SmoteValue given)
{
    SmoteJob *job = reader->table->job;
    JsonMembers values = {&(JsonMember){.value = given}, 1};
    if (given.type == SMOTE_TEXT && given.bytes[0] == '[')
        values = json_read_array(job, given.bytes, "missing", "[-9, \"unknown\"]");
    if (values.count > MOST_MISSING_VALUES)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "%s gives column %s more than the limit of %d missing values" SMOTE_REMEDY
                   "Make them NULL, with a view.",
                   reader->origin, table_quote_column(reader->table, reader->column),
                   MOST_MISSING_VALUES);
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, values.count);
    size_t count = 0;
    SmoteText json = smote_text(job);
    for (size_t i = 0; i < values.count; i++) {
        SmoteValue value = values.members[i].value;
        if (value.type != SMOTE_TEXT && !is_finite_number(value))
            continue;
        smote_append(&json, count ? ", " : "");
        if (value.type == SMOTE_TEXT)
            json_append_string(&json, value);
        else
            smote_append(&json, number_text(job, value));
        hashes[count++] = marker_hash(
            job, as_stored(job, reader->table->columns[reader->column].declared, value));
    }
    reader->setting->format.missing = hashes;
    reader->setting->format.missing_count = count;
    reader->setting->missing = count ? smote_format(job, "[%s]", json.bytes) : NULL;
}

/* `text` is a role's name or a JSON object. What it does not mention stays as it was. */
static void read_setting(const SettingReader *reader, const char *text)
{
    if (text[0] != '{') {
        read_role(reader, text);
        return;
    }
    SmoteJob *job = reader->table->job;
    JsonMembers given = json_read_object(job, text, reader->origin, SETTING_EXAMPLE);
    for (const JsonMember *member = given.members; member < given.members + given.count; member++) {
        SmoteValue key = smote_string(member->key);
        if (is_listed(key, "role|"))
            read_role(reader, argument_text(job, member->value));
        else if (is_listed(key, "format|"))
            read_date_format(reader, argument_text(job, member->value));
        else if (is_listed(key, "decimal|"))
            read_decimal(reader, argument_text(job, member->value));
        else if (is_listed(key, "missing|"))
            read_missing(reader, member->value);
        else if (is_listed(key, "continuous|"))
            reader->setting->continuous =
                value_compare(meaning_as(job, READ_AS_BOOLEAN, member->value), smote_integer(1)) ==
                0;
        else
            refuse(reader, "setting", member->key,
                   "The settings are role, format, decimal and missing, as in "
                   "'{\"opened\": " SETTING_EXAMPLE "}'.");
    }
}

static void read_comment(const Table *table, size_t column, bool label_may_be_continuous,
                         Hint *hint)
{
    const char *comment = table->columns[column].declared->comment;
    if (!comment || strncmp(comment, COMMENT_PREFIX, strlen(COMMENT_PREFIX)) != 0)
        return;
    hint->provenance = strcmp(comment, PROVENANCE_COMMENT) == 0;
    for (SmoteConstraint kind = hint->constraint + 1; kind <= SMOTE_PRIMARY_KEY; kind++) {
        if (strcmp(comment, CONSTRAINT_COMMENTS[kind]) == 0) {
            hint->constraint = kind;
            hint->remembered = true;
        }
    }
    const char *text = comment + strlen(COMMENT_PREFIX);
    Setting *given = &hint->given;
    if (text[0] == '{' || role_named(text) != ROLE_AMBIGUOUS)
        read_setting(&(SettingReader){table, column, "its comment", given}, text);

    /* A copy may be resampled on another label, or given a constraint that says more. */
    if (column == table->label)
        given->has_role &=
            given->role == ROLE_LABEL || (given->continuous && label_may_be_continuous);
    else
        given->has_role &= given->role != ROLE_LABEL &&
                           (role_is_numeric(given->role) || hint->constraint < SMOTE_KEY_PART);
    hint->remembered |= given->has_role;
}

static void read_roles_option(const Table *table, const char *roles, bool label_may_be_continuous,
                              Hint *hints)
{
    SmoteJob *job = table->job;
    JsonMembers members = json_read_object(job, roles, "roles", ROLES_EXAMPLE);
    bool *named = SMOTE_NEW(job, bool, table->column_count);
    for (size_t i = 0; i < members.count; i++) {
        size_t column = table_find_column(table, members.members[i].key, "roles");
        if (named[column])
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "roles names column %s twice" SMOTE_REMEDY "Give it one role.",
                       table_quote_column(table, column));
        named[column] = true;
        Setting *given = &hints[column].given;
        bool had_role = given->has_role;
        given->has_role = false;
        read_setting(&(SettingReader){table, column, "roles", given},
                     argument_text(job, members.members[i].value));
        if (!given->has_role) {
            given->has_role = had_role;
            continue;
        }
        hints[column].remembered = false;
        bool is_label = column == table->label;
        if ((given->role == ROLE_LABEL) != is_label &&
            !(is_label && label_may_be_continuous && role_is_numeric(given->role)))
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "roles cannot give column %s the role %s" SMOTE_REMEDY
                       "The column named by label_column, and no other, has the role label.",
                       table_quote_column(table, column), ROLE_NAMES[given->role]);
    }
}

Hint *hints_gather(const Table *table, const char *roles, bool label_may_be_continuous)
{
    Hint *hints = SMOTE_NEW(table->job, Hint, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const SmoteColumn *declared = table->columns[i].declared;
        hints[i].constraint = declared->constraint;
        hints[i].name = name_clues(declared->name);
        read_comment(table, i, label_may_be_continuous, &hints[i]);
    }
    if (roles)
        read_roles_option(table, roles, label_may_be_continuous, hints);
    return hints;
}

/* Writing */

static bool is_only_a_role(const Setting *setting)
{
    return !setting->has_decimal && !setting->has_order && !setting->missing &&
           !setting->continuous;
}

static const char *setting_json(SmoteJob *job, const Setting *setting)
{
    if (is_only_a_role(setting))
        return smote_format(job, "\"%s\"", ROLE_NAMES[setting->role]);
    SmoteText members = smote_text(job);
    if (setting->has_role)
        smote_append_format(&members, ", \"role\": \"%s\"", ROLE_NAMES[setting->role]);
    if (setting->has_order)
        smote_append_format(&members, ", \"format\": \"%s\"",
                            ORDER_NAMES[setting->format.time.order]);
    if (setting->has_decimal)
        smote_append_format(&members, ", \"decimal\": \"%c\"",
                            setting->format.number.decimal == DECIMAL_COMMA ? ',' : '.');
    if (setting->missing)
        smote_append_format(&members, ", \"missing\": %s", setting->missing);
    if (setting->continuous)
        smote_append(&members, ", \"continuous\": true");
    return smote_format(job, "{%s}", members.bytes + strlen(", "));
}

static const char *replace_all(SmoteJob *job, const char *text, char old, const char *new)
{
    SmoteText replaced = smote_text(job);
    for (; *text; text++)
        smote_append_bytes(&replaced, *text == old ? new : text, *text == old ? strlen(new) : 1);
    return replaced.bytes;
}

const char *hint_comment(SmoteJob *job, const Hint *hint, const Setting *setting)
{
    bool overridden = hint->given.has_role && hint->given.role != ROLE_KEY;
    if (hint->provenance && !overridden)
        return PROVENANCE_COMMENT;
    if (setting->has_role && setting->role == ROLE_KEY && hint->constraint >= SMOTE_KEY_PART)
        return CONSTRAINT_COMMENTS[hint->constraint];
    if (is_only_a_role(setting))
        return setting->has_role ? smote_format(job, COMMENT_PREFIX "%s", ROLE_NAMES[setting->role])
                                 : CONSTRAINT_COMMENTS[hint->constraint];
    /* A missing value is the user's text, and must not end a SQL comment. */
    return smote_format(job, COMMENT_PREFIX "%s",
                        replace_all(job, setting_json(job, setting), '*', "\\u002a"));
}

const char *roles_setting(const Table *table, size_t column, const Setting *setting)
{
    SmoteJob *job = table->job;
    SmoteText json = smote_text(job);
    json_append_string(&json, smote_string(table->columns[column].declared->name));
    smote_append_format(&json, ": %s", setting_json(job, setting));
    return smote_format(job, "roles to '{%s}'", replace_all(job, json.bytes, '\'', "''"));
}

const char *roles_override(const Table *table, size_t column, Role role)
{
    return roles_setting(table, column, &(Setting){.has_role = true, .role = role});
}

const char *missing_list(SmoteJob *job, const SmoteValue *texts, size_t count)
{
    SmoteText json = smote_text(job);
    for (size_t i = 0; i < count; i++) {
        smote_append(&json, i ? ", " : "");
        json_append_string(&json, texts[i]);
    }
    return smote_format(job, "[%s]", json.bytes);
}
