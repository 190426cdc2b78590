/* Synthetic rows that are made once and stored, so that whatever made them can be freed. */
#ifndef SMOTE_STORED_ROWS_H
#define SMOTE_STORED_ROWS_H

#include "sample/sample.h"

typedef struct StoredRows StoredRows;

/* Empty. Its rows will outlive the release of any mark that is taken after this. */
StoredRows *stored_rows_new(SmoteJob *job);
void stored_rows_free(StoredRows *stored);

/* Makes and stores every synthetic row of `sample`, dropped or not. Call it once. */
Batch *stored_rows_fill(StoredRows *stored, const Sample *sample);

#endif
