#include "profile/targets.h"
#include "read/read.h"
#include "reports/report.h"

struct Options {
    const char *source;
    ReadOptions read;
    Balance balance;
};

static const char BAR[] = "########################################";

static const SmoteField FIELDS[] = {
    {"label", SMOTE_GIVES_CELL}, {"row_count", SMOTE_GIVES_INTEGER},
    {"share", SMOTE_GIVES_REAL}, {"target", SMOTE_GIVES_INTEGER},
    {"bar", SMOTE_GIVES_TEXT},   {0},
};

static SmoteResult *classes(SmoteJob *job, const Options *options)
{
    const Table *table = table_count_classes(job, options->source, &options->read);
    const size_t *sizes = table_class_sizes(table);
    /* A lone class is what this report is there to reveal, so it is no error. */
    const size_t *targets = table->class_count == 1 && !options->balance.counts
                                ? sizes
                                : targets_for_growth(table, sizes, &options->balance);
    size_t labelled = 0, largest = 0;
    for (size_t i = 0; i < table->class_count; i++) {
        labelled += sizes[i];
        largest = SMOTE_MAX(largest, sizes[i]);
    }
    SmoteResult *report = report_new(job, FIELDS);
    for (size_t i = 0; i < table->class_count; i++) {
        double size = (double)sizes[i];
        double bar = ceil(size / (double)largest * (double)strlen(BAR));
        REPORT_ADD(report, table_cell(table, table->label, table->classes[i].label),
                   smote_integer((int64_t)sizes[i]), smote_real(size / (double)labelled),
                   smote_integer((int64_t)targets[i]), smote_bytes(SMOTE_TEXT, BAR, (size_t)bar));
    }
    return report;
}

const SmoteFunction CLASSES_FUNCTION = {
    .name = "smote_classes",
    .summary = "The size of each class, and the size that smote would give it",
    .shape = SMOTE_REPORT,
    PARAMETERS(TAKES_TABLE(source), TAKES_LABEL(read), TAKES_RATIO(balance), TAKES_COUNTS(balance),
               TAKES_ROLES_AND_FILTER(read)),
    .fields = FIELDS,
    .run = classes,
};
