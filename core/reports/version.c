#include "reports/report.h"

static const SmoteField FIELDS[] = {{"version", SMOTE_GIVES_TEXT}, {0}};

static SmoteResult *version(SmoteJob *job, const Options *options)
{
    SmoteResult *report = report_new(job, FIELDS);
    REPORT_ADD(report, smote_string(SMOTE_VERSION));
    return report;
}

const SmoteFunction VERSION_FUNCTION = {
    .name = "smote_version",
    .summary = "The version of the loaded library",
    .shape = SMOTE_SCALAR,
    .fields = FIELDS,
    .run = version,
};
