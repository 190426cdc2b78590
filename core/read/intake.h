/* A table while it is being read: the steps of table_read(). */
#ifndef SMOTE_INTAKE_H
#define SMOTE_INTAKE_H

#include "profile/labels.h"
#include "profile/roles.h"

typedef struct Intake {
    SmoteScan scan;
    Table *table;
    Hint *hints;
    Survey *surveys;
    Labels labels;
    size_t rows_read;
    bool skims; /* keeps only the first rows of a label that most rows have */
} Intake;

Intake *intake_open(SmoteJob *job, const char *name, const SmoteOptions *options);
/* Reads the rows that `intake->scan` asks for, forgetting any that were read before. */
void intake_scan(Intake *intake);
/* Decides roles and classes. */
Table *intake_finish(Intake *intake);

#endif
