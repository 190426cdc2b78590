/*
 * A small table remembers the latest point of each hash. It finds every run of adjacent copies,
 * and scattered copies if they are common; those that it misses only cost time.
 */
#include "knn/copies.h"

#include <string.h>

#include "support/memory.h"
#include "support/random.h"

enum {
    MOST_SLOTS = 1 << 14
};

typedef struct LatestPoint {
    uint32_t hash; /* never 0 */
    uint32_t position;
} LatestPoint;

static bool are_copies(const Embedding *embedding, size_t a_position, size_t b_position)
{
    const Metric *metric = embedding->metric;
    const Points *points = embedding->references;
    size_t a = points->rows[a_position], b = points->rows[b_position];
    size_t numbers = metric->numbers, categories = metric->categories;
    for (size_t i = 0; i < numbers; i++)
        if (points->numbers[a * numbers + i] != points->numbers[b * numbers + i] &&
            metric->weights[i] != 0)
            return false;
    for (size_t i = 0; i < categories; i++)
        if (points->codes[a * categories + i] != points->codes[b * categories + i] &&
            !is_assumed_unequal(metric, i))
            return false;
    return true;
}

/* Different values of a category may have the same coordinates, so the codes count too. */
static uint64_t hash_point(const Embedding *embedding, const float *point, size_t position)
{
    const Points *points = embedding->references;
    size_t categories = embedding->metric->categories;
    uint64_t hash = hash_bytes(0, point, embedding->width * sizeof *point);
    for (size_t i = 0; i < categories; i++)
        if (!is_assumed_unequal(embedding->metric, i))
            hash = random_draw(hash, points->codes[points->rows[position] * categories + i]);
    return hash;
}

const uint32_t *chain_copies(SmoteJob *job, const Embedding *embedding, PointCloud *cloud)
{
    size_t slots = SMOTE_MIN(cloud->count, MOST_SLOTS), width = cloud->width, kept = 0;
    LatestPoint *table = SMOTE_NEW(job, LatestPoint, slots);
    uint32_t *next_copy = NULL;
    for (size_t i = 0, unchecked = 0; i < cloud->count; i++) {
        if ((unchecked += width) >= 1 << 16) {
            smote_check(job);
            unchecked = 0;
        }
        const float *point = cloud->coordinates + i * width;
        uint32_t position = cloud->positions[i];
        uint64_t hash = hash_point(embedding, point, position);
        LatestPoint *slot = &table[random_below(hash, slots)], latest = *slot;
        *slot = (LatestPoint){(uint32_t)hash | 1, position};
        if (latest.hash == slot->hash && are_copies(embedding, latest.position, position)) {
            SMOTE_RESERVE(job, next_copy, embedding->references->count);
            next_copy[latest.position] = position;
            continue;
        }
        if (kept < i) {
            memcpy(cloud->coordinates + kept * width, point, width * sizeof *point);
            cloud->positions[kept] = position;
        }
        kept++;
    }
    cloud->count = kept;
    smote_free(job, table);
    return next_copy;
}

const uint32_t *skip_excluded_copies(SmoteJob *job, const Search *search, const uint32_t *next_copy)
{
    if (!next_copy || !search->excluded)
        return next_copy;
    uint32_t *next_included = SMOTE_NEW(job, uint32_t, search->references.count);
    for (size_t position = search->references.count; position-- > 0;) {
        smote_check_step(job, position);
        uint32_t next = next_copy[position];
        next_included[position] = next && search->excluded[next] ? next_included[next] : next;
    }
    return next_included;
}
