#include "samplers/border.h"

typedef struct Census {
    const Frame *frame;
    const uint32_t *queries;
    uint16_t *counts;
} Census;

static void count_others(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Census *census = context;
    const Frame *frame = census->frame;
    uint32_t point = census->queries[query];
    uint16_t others = 0;
    for (size_t i = 0; i < count; i++)
        others += frame->ordered_classes[neighbors[i].position] != frame->classes[point];
    census->counts[point] = others;
}

uint16_t *count_other_class_neighbors(const Frame *frame, const Metric *metric, const bool *wanted,
                                      size_t m, const double *own_distances)
{
    SmoteJob *job = frame->sample->table->job;
    uint16_t *counts = SMOTE_NEW(job, uint16_t, frame->count);
    SmoteMark mark = smote_mark(job);
    Points queries = frame_points_of(frame, wanted);
    knn_search(job, &(Search){.metric = metric,
                              .references = frame_points(frame),
                              .queries = queries,
                              .k = m,
                              .near_enough = own_distances,
                              .visit = count_others,
                              .context = &(Census){frame, queries.rows, counts}});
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
