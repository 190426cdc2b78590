/* Working on the rows of each value of a column as if they were a table of their own. */
#ifndef SMOTE_PARTITIONS_H
#define SMOTE_PARTITIONS_H

#include "sample/sample.h"

typedef void PartitionChange(void *context, Sample *partition);

/*
 * Calls `change` on each partition of a sample that has no synthetic rows, in an order that does
 * not depend on the source's. What it drops and adds there is dropped and added in the sample.
 * A partition has all of the table's classes, though perhaps no rows of some. Rows that lack the
 * value form one partition; with NO_COLUMN, all rows that are not dropped do.
 */
void partitions_change_each(Sample *sample, size_t column, PartitionChange *change, void *context);

#endif
