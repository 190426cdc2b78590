#include "read/read.h"
#include "reports/report.h"
#include "sample/sample.h"

struct Options {
    const char *source;
    ReadOptions read;
};

static const SmoteField FIELDS[] = {
    {"column_name", SMOTE_GIVES_TEXT},
    {"role", SMOTE_GIVES_TEXT},
    {"reason", SMOTE_GIVES_TEXT},
    {"missing", SMOTE_GIVES_INTEGER},
    {0},
};

static bool is_missing(const Table *table, size_t column, SmoteValue value)
{
    SmoteValue meaning = table_meaning(table, column, value);
    return meaning.type == SMOTE_NULL ||
           (table->columns[column].width > 0 && meaning.type == SMOTE_REAL && isinf(meaning.real));
}

static SmoteResult *columns(SmoteJob *job, const Options *options)
{
    const Table *table = table_read(job, options->source, &options->read);
    int64_t *missing = SMOTE_NEW(job, int64_t, table->column_count);
    RowReader *reader = row_reader_new(sample_new(table));
    for (size_t row = 0; row < table->row_count; row++) {
        const SmoteValue *values = row_read(reader, row)->values;
        for (size_t i = 0; i < table->column_count; i++)
            missing[i] += is_missing(table, i, values[i]);
    }
    SmoteResult *report = report_new(job, FIELDS);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        REPORT_ADD(report, smote_string(column->declared->name),
                   smote_string(ROLE_NAMES[column->role]), smote_string(column->reason),
                   smote_integer(missing[i]));
    }
    return report;
}

const SmoteFunction COLUMNS_FUNCTION = {
    .name = "smote_columns",
    .summary = "The role that each column is given, and why",
    .shape = SMOTE_REPORT,
    PARAMETERS(TAKES_TABLE(source), TAKES_LABEL(read), TAKES_ROLES_AND_FILTER(read)),
    .fields = FIELDS,
    .run = columns,
};
