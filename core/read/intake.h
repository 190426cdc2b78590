/* A table while it is being read. */
#ifndef SMOTE_INTAKE_H
#define SMOTE_INTAKE_H

#include "profile/labels.h"
#include "profile/roles.h"
#include "read/read.h"

struct Intake {
    SmoteScan scan;
    Table *table;
    Hint *hints;
    Survey *surveys;
    Labels labels;
    size_t rows_read;
    bool label_may_be_continuous;
    bool describes;      /* as table_describe() does */
    bool drops_majority; /* keeps only the first rows of a label that most rows have */
};

/* A fresh survey of a column. */
Survey intake_survey(const Intake *intake, size_t column);
/* Reads the rows that `intake->scan` asks for, forgetting any that were read before. */
void intake_scan(Intake *intake);
/* Decides roles and classes. */
Table *intake_finish(Intake *intake);

#endif
