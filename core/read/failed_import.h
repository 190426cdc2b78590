/* Recognising a table that an import made wrongly, so that the error names the real cause. */
#ifndef SMOTE_FAILED_IMPORT_H
#define SMOTE_FAILED_IMPORT_H

#include "table/table.h"

/* As table_find_column(), for label_column. It may read a few rows before it fails. */
size_t import_find_label(const Table *table, const char *name);

/* For a table that has been read: makes its first column ambiguous if the names are no header. */
void import_check_header(Table *table, size_t rows);

#endif
