/* Looking things up in a table. Reading one is in read/. */
#include "table/table.h"

#include "value/spelling.h"

enum {
    LISTED_COLUMNS = 20
};

const char *const ROLE_NAMES[ROLE_COUNT] = {"number", "integer", "time",  "category", "carried",
                                            "key",    "label",   "group", "ambiguous"};

static size_t count_matches(const Table *table, const char *name, size_t *found)
{
    size_t matches = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const char *candidate = table->columns[i].declared->name;
        /* The header "age, label" names a column " label". */
        SmoteValue bare = trimmed(smote_string(candidate));
        if (!smote_same_word(name, strlen(name), candidate) &&
            !smote_same_word(bare.bytes, bare.size, name))
            continue;
        *found = i;
        if (strcmp(name, candidate) == 0)
            return 1;
        matches++;
    }
    return matches;
}

size_t table_match_column(const Table *table, const char *name)
{
    size_t found = NO_COLUMN;
    return count_matches(table, name, &found) == 1 ? found : NO_COLUMN;
}

size_t table_find_column(const Table *table, const char *name, const char *option)
{
    size_t found = table_match_column(table, name);
    if (found == NO_COLUMN)
        table_refuse_column(table, name, option);
    return found;
}

void table_refuse_column(const Table *table, const char *name, const char *option)
{
    SmoteJob *job = table->job;
    size_t found = NO_COLUMN, matches = count_matches(table, name, &found);
    const char *quoted = smote_quote(job, name, strlen(name));
    const char *source = smote_quote(job, table->source->name, strlen(table->source->name));
    if (matches > 1)
        smote_fail(job, SMOTE_AMBIGUOUS_COLUMN,
                   "%s names %s, which matches several columns of %s" SMOTE_REMEDY
                   "Write it in the column's own letter case, such as %s.",
                   option, quoted, source, table_quote_column(table, found));
    SmoteText list = smote_text(job);
    for (size_t i = 0; i < SMOTE_MIN(table->column_count, LISTED_COLUMNS); i++)
        smote_append_format(&list, "%s%s", i ? ", " : "", table_quote_column(table, i));
    smote_fail(job, SMOTE_NO_SUCH_COLUMN,
               "%s names column %s, which %s does not have" SMOTE_REMEDY "Its columns are %s%s.",
               option, quoted, source, list.bytes,
               table->column_count > LISTED_COLUMNS ? " and more" : "");
}

SmoteValue table_cell(const Table *table, size_t column, SmoteValue value)
{
    SmoteSource *source = table->source;
    return source->printing && value.type != SMOTE_NULL
               ? source->printing->to_text(source, column, value)
               : value;
}

SmoteValue table_base_cell(const Table *table, SmoteValue base)
{
    return table->key == NO_COLUMN ? base : table_cell(table, table->key, base);
}

const char *table_quote_column(const Table *table, size_t column)
{
    const char *name = table->columns[column].declared->name;
    return smote_quote(table->job, name, strlen(name));
}

const char *table_quote_class(const Table *table, ClassId class_id)
{
    const char *name = table->classes[class_id].name;
    return smote_quote(table->job, name, strlen(name));
}

const char *table_quote_value(const Table *table, size_t column, SmoteValue value)
{
    SmoteValue shown = table_cell(table, column, value);
    return smote_has_bytes(shown) ? smote_quote(table->job, shown.bytes, shown.size)
                                  : argument_text(table->job, shown);
}

void table_require_features(const Table *table)
{
    if (table->numbers + table->categories == 0 && table->class_count > 0)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "no column counts in the distance, so no row is nearer than another" SMOTE_REMEDY
                   "See why with smote_columns, and give some column the role number or category, "
                   "with roles.");
}

size_t table_spelled_numbers(const Table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        count += table->columns[i].width > 0 && table->columns[i].spelled;
    return count;
}

size_t *table_class_sizes(const Table *table)
{
    size_t *sizes = SMOTE_NEW(table->job, size_t, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        sizes[i] = table->classes[i].rows;
    return sizes;
}

Table *table_with_classes(const Table *table, ClassId *row_classes, size_t class_count)
{
    Table *copy = SMOTE_NEW(table->job, Table, 1);
    *copy = *table;
    copy->row_classes = row_classes;
    copy->classes = SMOTE_NEW(table->job, Class, class_count);
    copy->class_count = class_count;
    for (size_t i = 0; i < class_count; i++)
        copy->classes[i] = (Class){.name = "", .hash = i};
    for (size_t row = 0; row < table->row_count; row++)
        if (row_classes[row] != NO_CLASS)
            copy->classes[row_classes[row]].rows++;
    return copy;
}

void table_number_features(Table *table)
{
    table->numbers = table->categories = 0;
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        column->feature = column->role == ROLE_CATEGORY ? table->categories++ : table->numbers;
        table->numbers += column->width;
    }
    if (table->numbers + table->categories > MAX_FEATURES)
        smote_fail(table->job, SMOTE_OVER_LIMIT,
                   "a row has %zu features, past the limit of %d" SMOTE_REMEDY
                   "Give the longest arrays the role carried, with roles.",
                   table->numbers + table->categories, MAX_FEATURES);
}

Table *table_with_role(const Table *table, size_t column, Role role)
{
    Table *copy = SMOTE_NEW(table->job, Table, 1);
    *copy = *table;
    copy->columns = SMOTE_NEW(table->job, Column, table->column_count);
    memcpy(copy->columns, table->columns, table->column_count * sizeof *copy->columns);
    Column *changed = &copy->columns[column];
    changed->role = role;
    changed->width = 0;
    changed->plain_double = changed->plain_whole = false;
    table_number_features(copy);
    return copy;
}

uint64_t table_hash(const Table *table, size_t column, SmoteValue value)
{
    const Column *described = &table->columns[column];
    SmoteValue meaning = table_meaning(table, column, value);
    if (described->declared->unit > 0 && smote_is_number(meaning))
        meaning = smote_real(column_in_common_unit(described, smote_as_real(meaning)));
    return meaning_hash(table->job, meaning);
}

void table_numbers(const Table *table, size_t column, SmoteValue value, SmoteValue *numbers)
{
    const Column *described = &table->columns[column];
    const SmoteValue *elements = &value;
    size_t count = 1;
    if (described->declared->packed && value.type != SMOTE_NULL)
        elements = table->source->arrays->unpack(table->source, column, value, &count);
    for (size_t i = 0; i < described->width; i++)
        numbers[i] = i < count ? table_meaning(table, column, elements[i]) : smote_null();
}
