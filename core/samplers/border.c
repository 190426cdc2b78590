#include "samplers/border.h"

typedef struct BorderCount {
    BorderSearch search;
    Points queries;
    uint16_t *counts;
    uint32_t *members;   /* each query's place in its class */
    uint32_t *positions; /* each point's place in the frame's order */
} BorderCount;

static NeighborLists list_of(const BorderCount *border, const NeighborLists *classes, size_t query)
{
    NeighborLists all = classes[border->search.frame->classes[border->queries.rows[query]]];
    return (NeighborLists){all.points + border->members[query] * all.count, all.count};
}

static void count_others(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const BorderCount *border = context;
    const Frame *frame = border->search.frame;
    uint32_t point = border->queries.rows[query];
    uint16_t others = (uint16_t)(SMOTE_MIN(border->search.m, frame->count - 1) - count);
    for (size_t i = 0; i < count; i++)
        others += frame->ordered_classes[neighbors[i].position] != frame->classes[point];
    border->counts[point] = others;
    if (!border->search.found)
        return;
    NeighborLists found = list_of(border, border->search.found, query);
    for (size_t i = 0; i < found.count; i++)
        found.points[i] = frame->order[neighbors[i].position];
}

static size_t list_own_class(void *context, size_t query, Neighbor *shortlist)
{
    const BorderCount *border = context;
    Points everyone = frame_points(border->search.frame);
    NeighborLists own = list_of(border, border->search.own_class, query);
    for (size_t i = 0; i < own.count; i++) {
        uint32_t position = border->positions[own.points[i]];
        shortlist[i] = (Neighbor){
            knn_distance(border->search.metric, &border->queries, query, &everyone, position),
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
static const bool *prepare_shortlists(BorderCount *border)
{
    const Frame *frame = border->search.frame;
    SmoteJob *job = frame->sample->table->job;
    border->positions = SMOTE_NEW(job, uint32_t, frame->count);
    for (uint32_t position = 0; position < frame->count; position++) {
        smote_check_step(job, position);
        if (border->search.wanted[frame->ordered_classes[position]])
            border->positions[frame->order[position]] = position;
    }
    size_t last = border->queries.count - 1;
    if (border->members[last] != last)
        return NULL;
    bool *excluded = SMOTE_NEW(job, bool, frame->count);
    for (size_t position = 0; position < frame->count; position++)
        excluded[position] = border->search.wanted[frame->ordered_classes[position]];
    return excluded;
}

uint16_t *count_other_class_neighbors(const BorderSearch *search)
{
    const Frame *frame = search->frame;
    SmoteJob *job = frame->sample->table->job;
    BorderCount border = {*search, .counts = SMOTE_NEW(job, uint16_t, frame->count)};
    SmoteMark mark = smote_mark(job);
    border.queries = frame_points_of(frame, search->wanted);
    if (search->own_class || search->found)
        border.members = places_in_class(frame, &border.queries);
    const bool *excluded = search->own_class ? prepare_shortlists(&border) : NULL;
    knn_search(job, &(Search){.metric = search->metric,
                              .references = frame_points(frame),
                              .queries = border.queries,
                              .k = search->m,
                              .excluded = excluded,
                              .shortlist = search->own_class ? list_own_class : NULL,
                              .visit = count_others,
                              .context = &border});
    smote_release(job, mark);
    return border.counts;
}

Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m)
{
    m = SMOTE_MIN(m, frame->count - 1);
    if (other_class_neighbors * 2 < m)
        return BORDER_SAFE;
    return other_class_neighbors == m ? BORDER_NOISE : BORDER_DANGER;
}
