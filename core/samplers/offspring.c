#include "samplers/offspring.h"

#include "making/making.h"
#include "support/random.h"

/* Parents lie in no order that the CPU could foresee, so we fetch those of a later row. */
enum {
    LOOK_AHEAD = 4,
    PREFETCHED_VALUES = 32,
    VALUES_IN_CACHE_LINE = 4
};

typedef struct Offspring {
    Batch batch;
    const Parents *parents;
    Lineage lineage;
} Offspring;

/* Rows are mostly read in order, so `last` is mostly the answer or next to it. */
static size_t base_of(const Lineage *lineage, size_t index, size_t last)
{
    const uint32_t *ends = lineage->quota_ends;
    size_t low = 0, high = lineage->base_count - 1;
    if (last < high && index < ends[last + 1] && (last == 0 || index >= ends[last - 1]))
        return last + (index >= ends[last]);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (index < ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static uint32_t partner_of(const Lineage *lineage, size_t index, size_t base)
{
    size_t choice =
        random_below(random_draw(lineage->partner_stream, index), lineage->partner_count);
    return lineage->partners[base * lineage->partner_count + choice];
}

__attribute__((always_inline)) static inline void prefetch_parent(const Parents *parents,
                                                                  size_t parent)
{
    const SmoteValue *values = parent_values(parents, parent);
    size_t count = SMOTE_MIN(parents->stride, PREFETCHED_VALUES);
    for (size_t i = 0; i < count; i += VALUES_IN_CACHE_LINE)
        __builtin_prefetch(values + i);
    __builtin_prefetch(values + count - 1);
}

static void make_row(const Batch *batch, size_t index, RowReader *reader)
{
    const Offspring *offspring = (const Offspring *)batch;
    const Lineage *lineage = &offspring->lineage;
    const Parents *parents = offspring->parents;
    size_t base = reader->bookmark = base_of(lineage, index, reader->bookmark);
    size_t later = SMOTE_MIN(index + LOOK_AHEAD, batch->count - 1), later_base = base;
    while (later >= lineage->quota_ends[later_base])
        later_base++;
    prefetch_parent(parents, lineage->bases[later_base]);
    if (lineage->displacement.offsets) {
        lineage->displacement.offsets(lineage->displacement.context, base,
                                      random_draw(lineage->gap_stream, index), reader->offsets);
        make_offset(reader, parents, lineage->bases[base]);
        return;
    }
    if (lineage->partner_count == 0) {
        make_copy(reader, parents, lineage->bases[base]);
        return;
    }
    prefetch_parent(parents, partner_of(lineage, later, later_base) & ~FOREIGN_PARTNER);

    uint32_t partner = partner_of(lineage, index, base);
    double gap = random_unit(random_draw(lineage->gap_stream, index));
    if (lineage->steps_away && lineage->steps_away[base])
        gap = 0 - gap * lineage->out_step;
    make_between(reader, parents, lineage->bases[base], partner & ~FOREIGN_PARTNER,
                 partner & FOREIGN_PARTNER ? gap / 2 : gap);
}

Parents *parents_of_points(const Frame *frame, uint32_t *parent_of_point)
{
    SmoteJob *job = frame->sample->table->job;
    uint32_t *rows = smote_alloc_unzeroed(job, frame->count, sizeof *rows);
    size_t count = 0;
    for (size_t point = 0; point < frame->count; point++) {
        if (parent_of_point[point]) {
            rows[count] = (uint32_t)frame_row(frame, point);
            parent_of_point[point] = (uint32_t)count++;
        }
    }
    Parents *parents = parents_load(frame->sample, rows, count);
    smote_free(job, rows);
    return parents;
}

void offspring_add(Sample *sample, ClassId class_id, const Parents *parents, Lineage lineage)
{
    Offspring *offspring = SMOTE_NEW(sample->table->job, Offspring, 1);
    size_t count = lineage.quota_ends[lineage.base_count - 1];
    *offspring =
        (Offspring){{.count = count, .class_id = class_id, .make = make_row}, parents, lineage};
    sample_add(sample, &offspring->batch);
}
