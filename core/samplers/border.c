#include "samplers/border.h"

typedef struct Tally {
    Census census;
    Points queries;
    uint16_t *counts;
    uint32_t *members;   /* each query's place in its class */
    uint32_t *positions; /* each kin's place in the frame's order */
} Tally;

static Nearest nearest_of(const Tally *tally, const Nearest *classes, size_t query)
{
    Nearest all = classes[tally->census.frame->classes[tally->queries.rows[query]]];
    return (Nearest){all.points + tally->members[query] * all.count, all.count};
}

static void count_others(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Tally *tally = context;
    const Frame *frame = tally->census.frame;
    uint32_t point = tally->queries.rows[query];
    uint16_t others = 0;
    for (size_t i = 0; i < count; i++)
        others += frame->ordered_classes[neighbors[i].position] != frame->classes[point];
    tally->counts[point] = others;
    if (!tally->census.found)
        return;
    Nearest found = nearest_of(tally, tally->census.found, query);
    for (size_t i = 0; i < found.count; i++)
        found.points[i] = frame->order[neighbors[i].position];
}

static size_t list_kin(void *context, size_t query, uint32_t *positions)
{
    const Tally *tally = context;
    Nearest kin = nearest_of(tally, tally->census.kin, query);
    for (size_t i = 0; i < kin.count; i++)
        positions[i] = tally->positions[kin.points[i]];
    return kin.count;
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

static Kinship kinship_of(Tally *tally)
{
    const Frame *frame = tally->census.frame;
    SmoteJob *job = frame->sample->table->job;
    tally->positions = SMOTE_NEW(job, uint32_t, frame->count);
    for (uint32_t position = 0; position < frame->count; position++) {
        smote_check_step(job, position);
        if (tally->census.wanted[frame->ordered_classes[position]])
            tally->positions[frame->order[position]] = position;
    }
    size_t last = tally->queries.count - 1;
    bool one_class = tally->members[last] == last;
    return (Kinship){frame->ordered_classes,
                     one_class ? frame->classes[tally->queries.rows[last]] : SEVERAL_GROUPS,
                     list_kin};
}

uint16_t *count_other_class_neighbors(const Census *census)
{
    const Frame *frame = census->frame;
    SmoteJob *job = frame->sample->table->job;
    Tally tally = {*census, .counts = SMOTE_NEW(job, uint16_t, frame->count)};
    SmoteMark mark = smote_mark(job);
    tally.queries = frame_points_of(frame, census->wanted);
    if (census->kin || census->found)
        tally.members = places_in_class(frame, &tally.queries);
    Kinship kinship = census->kin ? kinship_of(&tally) : (Kinship){0};
    knn_search(job, &(Search){.metric = census->metric,
                              .references = frame_points(frame),
                              .queries = tally.queries,
                              .k = census->m,
                              .kinship = census->kin ? &kinship : NULL,
                              .visit = count_others,
                              .context = &tally});
    smote_release(job, mark);
    return tally.counts;
}

Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m)
{
    m = SMOTE_MIN(m, frame->count - 1);
    if (other_class_neighbors * 2 < m)
        return BORDER_SAFE;
    return other_class_neighbors == m ? BORDER_NOISE : BORDER_DANGER;
}
