#include "synthesis/candidates.h"

#include "making/making.h"

static void make_row(const Batch *batch, size_t index, RowReader *reader)
{
    const Candidates *candidates = (const Candidates *)batch;
    const Table *table = candidates->population->table;
    /* The caller's table may have other roles, and so number its features otherwise. */
    RowReader own = *reader;
    own.sample = candidates->population->frame->sample;
    Features features = candidates_at(candidates, index);
    /* A CHECK can tell NULL from an infinity, so a row must then come out as it was screened. */
    uint64_t stream = candidates->rules->needs_host ? features_hash(table, features) : index;
    exemplars_draft_row(candidates->exemplars, features, candidates->classes[index], stream, &own);
    const SmoteValue *values = own.row.values;
    SmoteValue label = table_has_classes(table) ? values[table->label] : smote_null();
    bool kept = make_from_draft(&own, candidates->rules);
    /* A repair must not move the row to another class. */
    if (candidates->broken)
        candidates->broken[index] =
            !kept || (table_has_classes(table) && value_compare(label, values[table->label]) != 0);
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
    sample->needs_host = candidates->rules->needs_host;
    sample_add(sample, &candidates->batch);
    candidates->broken = SMOTE_NEW(empty.job, bool, candidates->batch.count);
    Frame none = *candidates->population->frame;
    none.count = 0;
    return frame_derive(&none, sample);
}
