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

static inline int32_t count_mismatches(const uint32_t *a, const uint32_t *b, const Metric *metric)
{
    Int4 lanes = {0};
    size_t i = 0, count = metric->categories;
    for (; i + 4 <= count && !metric->assumed_unequal; i += 4)
        lanes -= *(const Int4 *)(a + i) != *(const Int4 *)(b + i);
    int32_t mismatches = lanes[0] + lanes[1] + lanes[2] + lanes[3];
    for (; i < count; i++)
        mismatches += (a[i] != b[i]) | is_assumed_unequal(metric, i);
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
                                                   b->codes + b_row * categories, metric);
    return sum;
}

double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position)
{
    return row_distance(metric, a, a->rows[a_position], b, b->rows[b_position]);
}

Ranking *rankings_new(SmoteJob *job, const Search *search, const uint32_t *next_copy, size_t count)
{
    size_t room = ranking_room(search);
    Ranking *rankings = SMOTE_NEW(job, Ranking, count);
    NeighborKey *entries = SMOTE_NEW(job, NeighborKey, (count + 1) * room);
    Ranker *ranker = SMOTE_NEW(job, Ranker, 1);
    *ranker = (Ranker){search, next_copy, entries, SMOTE_NEW(job, Neighbor, search->k)};
    for (size_t i = 0; i < count; i++) {
        entries += room;
        /* A shortlist leaves the second half of the room free. */
        rankings[i] = (Ranking){
            .ranker = ranker, .entries = entries, .ahead = (uint32_t *)(entries + search->k)};
    }
    return rankings;
}

static void cut_off_at_shortlist(Ranking *ranking)
{
    ranking->cutoff = ranking->count > 0 ? ranking->entries[ranking->count - 1] : 0;
}

void ranking_start(Ranking *ranking, size_t query_position)
{
    const Search *search = ranking->ranker->search;
    ranking->query = (uint32_t)query_position;
    ranking->query_row = search->queries.rows[query_position];
    ranking->cutoff = neighbor_key(search->farthest ? 0 : INFINITY, NO_POSITION, search->farthest);
    ranking->count = ranking->all_ahead = 0;
    ranking->settled = false;
    if (!search->shortlist)
        return;
    Neighbor *shortlist = ranking->ranker->neighbors;
    ranking->count = (uint32_t)search->shortlist(search->context, query_position, shortlist);
    for (size_t i = 0; i < ranking->count; i++) {
        ranking->entries[i] = neighbor_key(shortlist[i].distance, shortlist[i].position, false);
        ranking->ahead[i] = 0;
    }
    cut_off_at_shortlist(ranking);
}

/* Counts a reference that beats the shortlist's last entry, which may then leave the best k. */
static void count_against_shortlist(Ranking *ranking, NeighborKey entry, size_t k)
{
    size_t low = 0, high = ranking->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranking->entries[middle] < entry)
            low = middle + 1;
        else
            high = middle;
    }
    if (ranking->entries[low] == entry)
        return;
    ranking->ahead[low]++;
    ranking->all_ahead++;
    if (ranking->count + ranking->all_ahead > k) {
        ranking->all_ahead -= ranking->ahead[--ranking->count];
        cut_off_at_shortlist(ranking);
    }
}

static void trim(Ranking *ranking, size_t k)
{
    partial_sort(ranking->entries, ranking->count, k - 1, k, ranking->ranker->spare);
    ranking->cutoff = ranking->entries[k - 1];
    ranking->count = (uint32_t)k;
    ranking->settled = true;
}

static inline void admit(const Search *search, Ranking *ranking, NeighborKey entry)
{
    if (search->shortlist) {
        count_against_shortlist(ranking, entry, search->k);
        return;
    }
    ranking->entries[ranking->count++] = entry;
    if (ranking->count == ranking_room(search))
        trim(ranking, search->k);
}

void ranking_offer(Ranking *ranking, const uint32_t *positions, size_t count)
{
    /* Copies, which writes to the ranking cannot change, stay in registers. */
    const Search *search = ranking->ranker->search;
    const Metric metric = *search->metric;
    const Points queries = search->queries, references = search->references;
    const uint32_t *next_copy = ranking->ranker->next_copy;
    bool shared = queries.numbers == references.numbers && queries.codes == references.codes;
    bool farthest = search->farthest;
    uint32_t query_row = ranking->query_row;
    NeighborKey cutoff = ranking->cutoff;
    for (size_t i = 0; i < count; i++) {
        uint32_t position = positions[i];
        double distance =
            row_distance(&metric, &queries, query_row, &references, references.rows[position]);
        for (NeighborKey entry; (entry = neighbor_key(distance, position, farthest)) < cutoff;) {
            if (!(shared && references.rows[position] == query_row) &&
                !(search->excluded && search->excluded[position]))
                admit(search, ranking, entry);
            cutoff = ranking->cutoff;
            if (!next_copy || !next_copy[position])
                break;
            position = next_copy[position];
        }
        if (cutoff == 0)
            break;
    }
    /* Trimming more entries at once is cheaper, but a stale cutoff lets more references in. */
    size_t k = search->k;
    if (search->shortlist)
        ranking->settled = true;
    else if (ranking->count >= (ranking->settled ? k + k / 2 + 1 : k))
        trim(ranking, k);
}

double ranking_threshold(const Ranking *ranking)
{
    return ranking->cutoff > 0 ? key_distance(ranking->cutoff, ranking->ranker->search->farthest)
                               : -1;
}

void ranking_finish(Ranking *ranking)
{
    const Search *search = ranking->ranker->search;
    Neighbor *neighbors = ranking->ranker->neighbors;
    size_t found = SMOTE_MIN(ranking->count, search->k);
    partial_sort(ranking->entries, ranking->count, 0, found, ranking->ranker->spare);
    for (size_t i = 0; i < found; i++)
        neighbors[i] = (Neighbor){key_distance(ranking->entries[i], search->farthest),
                                  key_position(ranking->entries[i])};
    search->visit(search->context, ranking->query, neighbors, found);
}
