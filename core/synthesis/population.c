#include "synthesis/population.h"

#include "support/random.h"

uint64_t point_hash(const Frame *frame, size_t point)
{
    const Table *table = frame->sample->table;
    const double *numbers = frame->numbers + point * table->numbers;
    const uint32_t *codes = frame->codes + point * table->categories;
    uint64_t features = hash_bytes(hash_bytes(0, codes, table->categories * sizeof *codes), numbers,
                                   table->numbers * sizeof *numbers);
    return random_draw(features, table->classes[frame->classes[point]].hash);
}

Population *population_load(const Sample *sample, int scale)
{
    SmoteJob *job = sample->table->job;
    Population *population = SMOTE_NEW(job, Population, 1);
    Frame *frame = population->frame = frame_load(sample, NULL);
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(job, point);
        uint64_t hash = point_hash(frame, point);
        tally_add(job, &population->rows, hash);
        population->fingerprint += hash;
    }
    population->everyone = frame_points(frame);
    population->space = space_learn(frame, &population->everyone, scale);
    return population;
}

uint32_t population_copies(const Population *population, const Frame *frame, size_t point)
{
    return tally_count(&population->rows, point_hash(frame, point));
}

Sample *sample_ignoring_labels(const Table *table)
{
    return sample_new(
        table_with_classes(table, SMOTE_NEW(table->job, ClassId, table->row_count), 1));
}

Points population_place(const Population *population, Frame *frame)
{
    Points points = frame_points(frame);
    space_fill_missing(&population->space, frame, &points);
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

Neighbor *population_nearest(const Population *population, const Points *references,
                             const Points *queries)
{
    SmoteJob *job = population->frame->sample->table->job;
    NearestSearch search = {&population->space, SMOTE_NEW(job, Neighbor, queries->count)};
    knn_search(job, &(Search){.metric = &population->space.metric,
                              .references = *references,
                              .queries = *queries,
                              .k = 1,
                              .visit = keep_nearest,
                              .context = &search});
    return search.nearest;
}
