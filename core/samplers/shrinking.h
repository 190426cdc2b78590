/* What the under-samplers that rank rows share. */
#ifndef SMOTE_SHRINKING_H
#define SMOTE_SHRINKING_H

#include "sample/sample.h"

/* Drops `rows` in turn, but none whose class is already down to its target. */
static inline void shrink_to_targets(Sample *sample, const size_t *targets, const uint32_t *rows,
                                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        smote_check_step(sample->table->job, i);
        ClassId class_id = sample_class(sample, rows[i]);
        if (class_id != NO_CLASS && sample->class_sizes[class_id] > targets[class_id])
            sample_drop(sample, rows[i]);
    }
}

#endif
