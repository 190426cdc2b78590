#include "reports/report.h"

#include "support/memory.h"
#include "table/spool.h"

typedef struct Report {
    SmoteResult result;
    Spool *spool;
    SpoolReader reader;
    SmoteValue *row;
} Report;

static const SmoteValue *next_row(SmoteResult *result)
{
    Report *report = (Report *)result;
    if (result->position >= spool_row_count(report->spool))
        return NULL;
    if (!report->reader.spool)
        report->reader = spool_reader(report->spool);
    spool_read(&report->reader, result->position++, report->row);
    return report->row;
}

SmoteResult *report_new(SmoteJob *job, const SmoteField *fields)
{
    Report *report = SMOTE_NEW(job, Report, 1);
    report->result.next = next_row;
    report->row = SMOTE_NEW(job, SmoteValue, smote_field_count(fields));
    report->spool = spool_new(job, smote_field_count(fields));
    return &report->result;
}

void report_add(SmoteResult *report, const SmoteValue *row)
{
    spool_append(((Report *)report)->spool, row);
}
