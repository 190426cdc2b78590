#include "synthesis/candidates.h"

static void make_row(const Batch *batch, size_t index, RowReader *reader)
{
    const Candidates *candidates = (const Candidates *)batch;
    exemplars_make_row(candidates->exemplars, candidates_at(candidates, index),
                       candidates->classes[index], reader);
}

Candidates *candidates_new(const Population *population, const Exemplars *exemplars, size_t count)
{
    const Table *table = population->table;
    Candidates *candidates = SMOTE_NEW(table->job, Candidates, 1);
    ClassId *classes = SMOTE_NEW(table->job, ClassId, count);
    *candidates = (Candidates){
        .batch = {.count = count, .row_classes = classes, .make = make_row},
        .population = population,
        .exemplars = exemplars,
        .first = {smote_alloc_unzeroed(table->job, count * table->numbers, sizeof(double)),
                  SMOTE_NEW(table->job, uint32_t, count * table->categories)},
        .classes = classes};
    return candidates;
}

void features_copy(const Table *table, Features to, Features from)
{
    memcpy(to.numbers, from.numbers, table->numbers * sizeof *to.numbers);
    memcpy(to.codes, from.codes, table->categories * sizeof *to.codes);
}

Frame *candidates_as_made(Candidates *candidates)
{
    /* The sample has no real rows, so that this costs nothing for each of them. */
    Table empty = *candidates->population->table;
    empty.row_count = 0;
    Sample *sample = sample_new(table_with_classes(&empty, NULL, empty.class_count));
    sample_add(sample, &candidates->batch);
    Frame none = *candidates->population->frame;
    none.count = 0;
    return frame_derive(&none, sample);
}
