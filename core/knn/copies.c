/*
 * A small table remembers the latest point of each hash. It finds every run of adjacent copies,
 * and scattered copies if they are common; those that it misses only cost time.
 */
#include "knn/copies.h"

#include <string.h>

#include "support/memory.h"
#include "support/random.h"

enum {
    MOST_ORIGINALS = 1 << 14
};

typedef struct Original {
    uint32_t hash, row; /* of the latest copy */
    /* A row listed twice is left out twice, so this counts the changes of row, from 1. */
    uint32_t turns;
} Original;

static bool are_copies(const Search *search, size_t a, size_t b)
{
    const Metric *metric = search->metric;
    const Points *points = &search->references;
    size_t numbers = metric->numbers, categories = metric->categories;
    for (size_t i = 0; i < numbers; i++)
        if (points->numbers[a * numbers + i] != points->numbers[b * numbers + i] &&
            metric->weights[i] != 0)
            return false;
    return !categories || metric->mismatch == 0 ||
           memcmp(points->codes + a * categories, points->codes + b * categories,
                  categories * sizeof *points->codes) == 0;
}

/* After 2k turns, k copies are left whichever row a query leaves out. */
static bool is_surplus(const Search *search, Original *original, uint32_t hash, uint32_t row)
{
    if (original->hash != hash || !original->turns || !are_copies(search, original->row, row)) {
        *original = (Original){hash, row, 1};
        return false;
    }
    if (original->turns >= 2 * search->k)
        return true;
    original->turns += original->row != row;
    original->row = row;
    return false;
}

void drop_surplus_copies(SmoteJob *job, const Search *search, Cloud *cloud)
{
    size_t slots = SMOTE_MIN(cloud->count, MOST_ORIGINALS), width = cloud->width, kept = 0;
    Original *originals = SMOTE_NEW(job, Original, slots);
    for (size_t i = 0, unchecked = 0; i < cloud->count; i++) {
        if ((unchecked += width) >= 1 << 16) {
            smote_check(job);
            unchecked = 0;
        }
        const float *point = cloud->coordinates + i * width;
        uint64_t hash = hash_bytes(0, point, width * sizeof *point);
        if (is_surplus(search, &originals[random_below(hash, slots)], (uint32_t)hash,
                       search->references.rows[cloud->positions[i]]))
            continue;
        if (kept < i) {
            memcpy(cloud->coordinates + kept * width, point, width * sizeof *point);
            cloud->positions[kept] = cloud->positions[i];
        }
        kept++;
    }
    cloud->count = kept;
    smote_free(job, originals);
}
