/*
 * A table as a model sees it. A group column becomes a category. But a column in which the test
 * rows have only new values is left out, or the model would rely on what it will not be given.
 */
#ifndef SMOTE_MODEL_TABLE_H
#define SMOTE_MODEL_TABLE_H

#include "sample/sample.h"

/* For rows that are dealt by the column `dealt_by`, which may be NO_COLUMN. */
const Table *table_for_models(const Sample *sample, size_t dealt_by);

/* For two tables, of which `test` was read like `train`. */
void tables_for_models(const Table **train, const Table **test);

#endif
