#include "knn/exact.h"

#include <math.h>
#include <string.h>

#include "knn/vector.h"

static inline Double2 squared_gaps(const double *a, const double *b, const double *weights)
{
    Double2 gaps = (*(const Double2 *)a - *(const Double2 *)b) * *(const Double2 *)weights;
    return gaps * gaps;
}

static inline double number_distance(const double *a, const double *b, const Metric *metric)
{
    Double2 low = {0}, high = {0};
    size_t i = 0;
    for (; i + 4 <= metric->numbers; i += 4) {
        low += squared_gaps(a + i, b + i, metric->weights + i);
        high += squared_gaps(a + i + 2, b + i + 2, metric->weights + i + 2);
    }
    low += high;
    double sum = low[0] + low[1];
    for (; i < metric->numbers; i++) {
        double gap = (a[i] - b[i]) * metric->weights[i];
        sum += gap * gap;
    }
    return sum;
}

static inline int32_t count_mismatches(const uint32_t *a, const uint32_t *b, size_t count)
{
    Int4 lanes = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        lanes -= *(const Int4 *)(a + i) != *(const Int4 *)(b + i);
    int32_t mismatches = lanes[0] + lanes[1] + lanes[2] + lanes[3];
    for (; i < count; i++)
        mismatches += a[i] != b[i];
    return mismatches;
}

__attribute__((always_inline)) static inline double
row_distance(const Metric *metric, const Points *a, size_t a_row, const Points *b, size_t b_row)
{
    size_t numbers = metric->numbers, categories = metric->categories;
    double sum = 0;
    if (numbers)
        sum = number_distance(a->numbers + a_row * numbers, b->numbers + b_row * numbers, metric);
    if (categories)
        sum += metric->mismatch * count_mismatches(a->codes + a_row * categories,
                                                   b->codes + b_row * categories, categories);
    return sum;
}

double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position)
{
    return row_distance(metric, a, a->rows[a_position], b, b->rows[b_position]);
}

/* Distances are never negative, so their bits order as they do. */
static uint64_t key_of(double distance, bool farthest)
{
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits ^ -(uint64_t)farthest;
}

static double distance_of(uint64_t key, bool farthest)
{
    double distance;
    key ^= -(uint64_t)farthest;
    memcpy(&distance, &key, sizeof distance);
    return distance;
}

static bool ranks_before(Ranked a, Ranked b)
{
    return ((unsigned __int128)a.key << 64 | a.position) <
           ((unsigned __int128)b.key << 64 | b.position);
}

static inline void replace_worst(Ranked *ranking, size_t size, Ranked entry)
{
    size_t place = 0;
    for (size_t child = 1; child < size; child = 2 * place + 1) {
        if (child + 1 < size)
            child += ranks_before(ranking[child], ranking[child + 1]);
        if (!ranks_before(entry, ranking[child]))
            break;
        ranking[place] = ranking[child];
        place = child;
    }
    ranking[place] = entry;
}

void ranking_start(const Search *search, Ranked *ranking)
{
    Ranked worst = {key_of(search->farthest ? 0 : INFINITY, search->farthest), NO_POSITION};
    for (size_t i = 0; i < search->k; i++)
        ranking[i] = worst;
}

void ranking_offer(const Search *search, Ranked *ranking, uint32_t query_row,
                   const uint32_t *positions, size_t count)
{
    /* Copies, which writes to the ranking cannot change, stay in registers. */
    const Metric metric = *search->metric;
    const Points queries = search->queries, references = search->references;
    bool shared = queries.numbers == references.numbers && queries.codes == references.codes;
    bool farthest = search->farthest;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = references.rows[positions[i]];
        double distance = row_distance(&metric, &queries, query_row, &references, row);
        Ranked entry = {key_of(distance, farthest), positions[i]};
        if (ranks_before(entry, ranking[0]) && !(shared && row == query_row))
            replace_worst(ranking, search->k, entry);
    }
}

double ranking_threshold(const Search *search, const Ranked *ranking)
{
    return distance_of(ranking[0].key, search->farthest);
}

void ranking_finish(const Search *search, Ranked *ranking, Neighbor *neighbors,
                    size_t query_position)
{
    size_t found = 0;
    for (size_t size = search->k; size-- > 0;) {
        neighbors[size] = (Neighbor){ranking_threshold(search, ranking), ranking[0].position};
        found += ranking[0].position != NO_POSITION;
        replace_worst(ranking, size, ranking[size]);
    }
    search->visit(search->context, query_position, neighbors, found);
}
