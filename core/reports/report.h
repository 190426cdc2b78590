/* The result of a report or a scalar: rows that are all made before the first is read. */
#ifndef SMOTE_REPORT_H
#define SMOTE_REPORT_H

#include "function/parameters.h"

SmoteResult *report_new(SmoteJob *job, const SmoteField *fields);
/* Copies one value for each field. No smote_release() may undo what this allocates. */
void report_add(SmoteResult *report, const SmoteValue *row);
#define REPORT_ADD(report, ...) report_add(report, (const SmoteValue[]){__VA_ARGS__})

#endif
