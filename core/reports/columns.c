#include "read/read.h"
#include "reports/report.h"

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

static SmoteResult *columns(SmoteJob *job, const Options *options)
{
    const Table *table = table_describe(job, options->source, &options->read);
    SmoteResult *report = report_new(job, FIELDS);
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        const char *reason = column->remedy
                                 ? smote_format(job, "%s. %s", column->reason, column->remedy)
                                 : column->reason;
        REPORT_ADD(report, smote_string(column->declared->name),
                   smote_string(ROLE_NAMES[column->role]), smote_string(reason),
                   smote_integer((int64_t)column->missing));
    }
    return report;
}

const SmoteFunction COLUMNS_FUNCTION = {
    .name = "smote_columns",
    .summary = "The role that each column is given, and why",
    .shape = SMOTE_REPORT,
    PARAMETERS(TAKES_TABLE(source), TAKES_OPTIONAL_LABEL(read), TAKES_ROLES_AND_FILTER(read)),
    .fields = FIELDS,
    .run = columns,
};
