#include "samplers/border.h"

typedef struct Census {
    const Frame *frame;
    Points queries;
    uint16_t *counts;
    const Kin *kin;
    uint32_t *members;   /* each query's place in its class */
    uint32_t *positions; /* each kin's place in the frame's order */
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

static size_t list_kin(void *context, size_t query, uint32_t *positions)
{
    const Census *census = context;
    Kin kin = census->kin[census->frame->classes[census->queries.rows[query]]];
    for (size_t i = 0; i < kin.count; i++)
        positions[i] = census->positions[kin.nearest[census->members[query] * kin.count + i]];
    return kin.count;
}

static Kinship kinship_of(Census *census)
{
    const Frame *frame = census->frame;
    const Table *table = frame->sample->table;
    const Points *queries = &census->queries;
    census->positions = SMOTE_NEW(table->job, uint32_t, frame->count);
    for (uint32_t position = 0; position < frame->count; position++) {
        smote_check_step(table->job, position);
        if (census->kin[frame->ordered_classes[position]].count > 0)
            census->positions[frame->order[position]] = position;
    }
    census->members = SMOTE_NEW(table->job, uint32_t, queries->count);
    uint32_t *sizes = SMOTE_NEW(table->job, uint32_t, table->class_count);
    for (size_t i = 0; i < queries->count; i++) {
        smote_check_step(table->job, i);
        census->members[i] = sizes[frame->classes[queries->rows[i]]]++;
    }
    ClassId first = frame->classes[queries->rows[0]];
    return (Kinship){frame->ordered_classes,
                     sizes[first] == queries->count ? first : SEVERAL_GROUPS, list_kin};
}

uint16_t *count_other_class_neighbors(const Frame *frame, const Metric *metric, const bool *wanted,
                                      size_t m, const Kin *kin)
{
    SmoteJob *job = frame->sample->table->job;
    uint16_t *counts = SMOTE_NEW(job, uint16_t, frame->count);
    SmoteMark mark = smote_mark(job);
    Census census = {
        .frame = frame, .queries = frame_points_of(frame, wanted), .counts = counts, .kin = kin};
    Kinship kinship = kin ? kinship_of(&census) : (Kinship){0};
    knn_search(job, &(Search){.metric = metric,
                              .references = frame_points(frame),
                              .queries = census.queries,
                              .k = m,
                              .kinship = kin ? &kinship : NULL,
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
