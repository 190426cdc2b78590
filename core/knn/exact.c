#include "knn/exact.h"

#include <math.h>

#include "support/memory.h"
#include "support/vector.h"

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

Ranking *rankings_new(SmoteJob *job, const Search *search, size_t count)
{
    Ranking *rankings = SMOTE_NEW(job, Ranking, count);
    Ranked *entries = SMOTE_NEW(job, Ranked, (count + 1) * ranking_room(search));
    size_t kin_room = search->kinship ? search->k : 0;
    Ranked *kin = SMOTE_NEW(job, Ranked, count * kin_room);
    for (size_t i = 0; i < count; i++)
        rankings[i] = (Ranking){.entries = entries + (i + 1) * ranking_room(search),
                                .spare = entries,
                                .kin = kin + i * kin_room};
    return rankings;
}

static void enter_kin(const Search *search, Ranking *ranking, size_t query_position)
{
    uint32_t *positions = (uint32_t *)ranking->spare;
    size_t count = search->kinship->list_kin(search->context, query_position, positions);
    for (size_t i = 0; i < count; i++)
        prefetch_row(search->metric, &search->references, search->references.rows[positions[i]]);
    for (size_t i = 0; i < count; i++) {
        double distance = knn_distance(search->metric, &search->queries, query_position,
                                       &search->references, positions[i]);
        ranking->entries[i] = ranking->kin[i] = ranked(distance, positions[i], false);
    }
    ranking->count = ranking->kin_count = count;
    ranking->group = search->kinship->groups[positions[0]];
    if (count == search->k)
        ranking->bar = ranking->entries[count - 1];
}

void ranking_start(const Search *search, Ranking *ranking, size_t query_position)
{
    ranking->bar = ranked(search->farthest ? 0 : INFINITY, NO_POSITION, search->farthest);
    ranking->count = 0;
    ranking->weeded = false;
    if (search->kinship)
        enter_kin(search, ranking, query_position);
}

static void weed(Ranking *ranking, size_t k)
{
    ranked_order(ranking->entries, ranking->count, k - 1, k, ranking->spare);
    ranking->bar = ranking->entries[k - 1];
    ranking->count = k;
    ranking->weeded = true;
    while (ranking->kin_count > 0 && ranking->kin[ranking->kin_count - 1] > ranking->bar)
        ranking->kin_count--;
}

static bool is_of_own_group(const Search *search, const Ranking *ranking, uint32_t position)
{
    return search->kinship && search->kinship->groups[position] == ranking->group;
}

void ranking_offer(const Search *search, Ranking *ranking, uint32_t query_row,
                   const uint32_t *positions, size_t count)
{
    /* Copies, which writes to the ranking cannot change, stay in registers. */
    const Metric metric = *search->metric;
    const Points queries = search->queries, references = search->references;
    bool shared = queries.numbers == references.numbers && queries.codes == references.codes;
    bool farthest = search->farthest;
    size_t k = search->k, room = ranking_room(search);
    /* A taller pile is cheaper to weed, but its stale bar lets more references in. */
    size_t pile = k / (search->kinship ? 8 : 2) + 1;
    for (const uint32_t *end = positions + count; positions < end;) {
        Ranked bar = ranking->bar, *next = ranking->entries + ranking->count;
        for (; positions < end && next < ranking->entries + room; positions++) {
            uint32_t row = references.rows[*positions];
            double distance = row_distance(&metric, &queries, query_row, &references, row);
            Ranked entry = ranked(distance, *positions, farthest);
            if (entry < bar && !(shared && row == query_row) &&
                !is_of_own_group(search, ranking, *positions))
                *next++ = entry;
        }
        ranking->count = (size_t)(next - ranking->entries);
        if (ranking->count >= (ranking->weeded ? k + pile : k))
            weed(ranking, k);
    }
}

double ranking_threshold(const Search *search, const Ranking *ranking)
{
    if (!search->kinship || ranked_position(ranking->bar) == NO_POSITION)
        return ranked_distance(ranking->bar, search->farthest);
    return ranking->kin_count > 0 ? ranked_distance(ranking->kin[ranking->kin_count - 1], false)
                                  : -1;
}

void ranking_finish(const Search *search, Ranking *ranking, Neighbor *neighbors,
                    size_t query_position)
{
    size_t found = SMOTE_MIN(ranking->count, search->k);
    ranked_order(ranking->entries, ranking->count, 0, found, ranking->spare);
    for (size_t i = 0; i < found; i++)
        neighbors[i] = (Neighbor){ranked_distance(ranking->entries[i], search->farthest),
                                  ranked_position(ranking->entries[i])};
    search->visit(search->context, query_position, neighbors, found);
}
