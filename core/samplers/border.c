#include "samplers/border.h"

typedef struct Tally {
    Census census;
    Points queries;
    uint16_t *counts;
    uint32_t *members;   /* each query's place in its class */
    uint32_t *positions; /* each point's place in the frame's order */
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
    uint16_t others = (uint16_t)(SMOTE_MIN(tally->census.m, frame->count - 1) - count);
    for (size_t i = 0; i < count; i++)
        others += frame->ordered_classes[neighbors[i].position] != frame->classes[point];
    tally->counts[point] = others;
    if (!tally->census.found)
        return;
    Nearest found = nearest_of(tally, tally->census.found, query);
    for (size_t i = 0; i < found.count; i++)
        found.points[i] = frame->order[neighbors[i].position];
}

static size_t list_own_class(void *context, size_t query, Neighbor *shortlist)
{
    const Tally *tally = context;
    Points everyone = frame_points(tally->census.frame);
    Nearest own = nearest_of(tally, tally->census.kin, query);
    for (size_t i = 0; i < own.count; i++) {
        uint32_t position = tally->positions[own.points[i]];
        shortlist[i] = (Neighbor){
            knn_distance(tally->census.metric, &tally->queries, query, &everyone, position),
            position};
    }
    return own.count;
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

/* Returns the references to exclude: if one class is wanted, its shortlists stand in for it. */
static const bool *prepare_shortlists(Tally *tally)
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
    if (tally->members[last] != last)
        return NULL;
    bool *excluded = SMOTE_NEW(job, bool, frame->count);
    for (size_t position = 0; position < frame->count; position++)
        excluded[position] = tally->census.wanted[frame->ordered_classes[position]];
    return excluded;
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
    const bool *excluded = census->kin ? prepare_shortlists(&tally) : NULL;
    knn_search(job, &(Search){.metric = census->metric,
                              .references = frame_points(frame),
                              .queries = tally.queries,
                              .k = census->m,
                              .excluded = excluded,
                              .shortlist = census->kin ? list_own_class : NULL,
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
