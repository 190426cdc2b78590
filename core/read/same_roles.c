/* Reading one table with the roles of another. */
#include "read/intake.h"

static _Noreturn void refuse_absence(const Table *holder, size_t column, const Table *other)
{
    SmoteJob *job = holder->job;
    const char *holder_name = holder->source->name, *other_name = other->source->name;
    smote_fail(job, SMOTE_NO_SUCH_COLUMN,
               "%s has column %s, which %s lacks" SMOTE_REMEDY
               "Give both tables the same columns, with a view if need be.",
               smote_quote(job, holder_name, strlen(holder_name)),
               table_quote_column(holder, column),
               smote_quote(job, other_name, strlen(other_name)));
}

static void follow(Hint *hint, const Column *reference)
{
    hint->reference = reference;
    if (hint->given.format.missing_count == 0) {
        hint->given.format.missing = reference->format.missing;
        hint->given.format.missing_count = reference->format.missing_count;
    }
}

static void match_columns(const Table *reference, Intake *intake)
{
    const Table *table = intake->table;
    for (size_t i = 0; i < reference->column_count; i++) {
        smote_check(table->job);
        const Column *wanted = &reference->columns[i];
        size_t found = table_match_column(table, wanted->declared->name);
        if (found != NO_COLUMN && !intake->hints[found].reference)
            follow(&intake->hints[found], wanted);
        else if (role_is_feature(wanted->role))
            refuse_absence(reference, i, table);
    }
}

static void adopt_features(const Table *reference, Table *table, const Hint *hints)
{
    for (size_t i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        const Column *wanted = hints[i].reference;
        if (!wanted && role_is_feature(column->role))
            refuse_absence(table, i, reference);
        if (!wanted)
            continue;
        /* An array column with no values has no length of its own. */
        if (column->width != wanted->width && column->width != 0)
            smote_fail(table->job, SMOTE_BAD_DATA,
                       "column %s holds %zu numbers a row in one table and %zu in the "
                       "other" SMOTE_REMEDY "Give its arrays one length in both.",
                       table_quote_column(table, i), wanted->width, column->width);
        column->width = wanted->width;
        column->feature = wanted->feature;
    }
    table->numbers = reference->numbers;
    table->categories = reference->categories;
}

Table *table_read_like(const Table *reference, const char *name, const char *filter)
{
    ReadOptions options = {.filter = filter, .label_is_continuous = reference->continuous};
    if (reference->label != NO_COLUMN)
        options.label_column = reference->columns[reference->label].declared->name;
    Intake *intake = intake_open(reference->job, name, &options);
    match_columns(reference, intake);
    Table *table = intake_read_all(intake);
    adopt_features(reference, table, intake->hints);
    return table;
}
