#include "synthesis/distance.h"

Distance *distance_learn(const Population *population, int scale)
{
    const Table *table = population->table;
    bool has_gaps = false;
    for (size_t i = 0; i < table->numbers; i++)
        has_gaps |= population->spreads[i].present < table->row_count;
    Frame *frame = has_gaps ? population_encode(population, table) : population->frame;

    Distance *distance = SMOTE_NEW(table->job, Distance, 1);
    distance->job = table->job;
    distance->real = frame_points(frame);
    distance->space = space_learn(frame, &distance->real, scale);
    return distance;
}

Points distance_place(const Distance *distance, Frame *frame)
{
    Points points = frame_points(frame);
    space_fill_missing(&distance->space, frame, &points);
    return points;
}

typedef struct NearestSearch {
    const Space *space;
    Neighbor *nearest;
} NearestSearch;

static void keep_nearest(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const NearestSearch *search = context;
    search->nearest[query] =
        (Neighbor){space_distance(search->space, neighbors->distance), neighbors->position};
}

Neighbor *distance_nearest(const Distance *distance, const Points *references,
                           const Points *queries)
{
    NearestSearch search = {&distance->space, SMOTE_NEW(distance->job, Neighbor, queries->count)};
    knn_search(distance->job, &(Search){.metric = &distance->space.metric,
                                        .references = *references,
                                        .queries = *queries,
                                        .k = 1,
                                        .visit = keep_nearest,
                                        .context = &search});
    return search.nearest;
}
