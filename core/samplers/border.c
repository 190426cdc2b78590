#include "samplers/border.h"

typedef struct Census {
    const Frame *frame;
    const Metric *metric;
    Points queries;
    size_t m;
    uint16_t *counts;
    const Kin *kin;
    uint32_t *members; /* each query's place in its class */
} Census;

static void count_others(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Census *census = context;
    const Frame *frame = census->frame;
    uint32_t point = census->queries.rows[query];
    uint16_t others = 0;
    for (size_t i = 0; i < count; i++)
        others += frame->ordered_classes[neighbors[i].position] != frame->classes[point];
    census->counts[point] = others;
}

static void list_kin(void *context, size_t query, double *rungs)
{
    const Census *census = context;
    Kin kin = census->kin[census->frame->classes[census->queries.rows[query]]];
    Points nearest = census->queries;
    nearest.rows = kin.nearest + census->members[query] * kin.count;
    for (size_t i = 0; i < SMOTE_MIN(census->m, census->frame->count); i++)
        rungs[i] = i < kin.count
                       ? knn_distance(census->metric, &census->queries, query, &nearest, i)
                       : INFINITY;
}

static uint32_t *places_in_class(const Frame *frame, const Points *points)
{
    const Table *table = frame->sample->table;
    uint32_t *places = SMOTE_NEW(table->job, uint32_t, points->count);
    uint32_t *sizes = SMOTE_NEW(table->job, uint32_t, table->class_count);
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(table->job, i);
        places[i] = sizes[frame->classes[points->rows[i]]]++;
    }
    return places;
}

uint16_t *count_other_class_neighbors(const Frame *frame, const Metric *metric, const bool *wanted,
                                      size_t m, const Kin *kin)
{
    SmoteJob *job = frame->sample->table->job;
    uint16_t *counts = SMOTE_NEW(job, uint16_t, frame->count);
    SmoteMark mark = smote_mark(job);
    Points queries = frame_points_of(frame, wanted);
    Census census = {
        frame, metric, queries, m, counts, kin, kin ? places_in_class(frame, &queries) : NULL};
    knn_search(job, &(Search){.metric = metric,
                              .references = frame_points(frame),
                              .queries = queries,
                              .k = m,
                              .list_rungs = kin ? list_kin : NULL,
                              .visit = count_others,
                              .context = &census});
    smote_release(job, mark);
    return counts;
}

Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m)
{
    m = SMOTE_MIN(m, frame->count - 1);
    if (other_class_neighbors * 2 < m)
        return BORDER_SAFE;
    return other_class_neighbors == m ? BORDER_NOISE : BORDER_DANGER;
}
