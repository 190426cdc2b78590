#include "knn/by_value.h"

#include "knn/exact.h"
#include "support/memory.h"
#include "support/sort.h"

enum {
    SAMPLE = 1024,
    LEAST_VALUES = 32,
    SCANNED_PER_NEEDED = 16, /* since a tree scans whole leaves */
    /* With more numbers for each category, they decide the distance, and nothing is saved. */
    MOST_NUMBERS_PER_CATEGORY = 12,
};

/* Rough nanoseconds: to scan a pair, and to take one row through one more search. */
static const double PAIR_WORK = 0.3, ROW_WORK = 200;
/* Of all pairs, summed over the chosen categories. */
static const double MOST_SHARING = 0.5;

/* Some points' positions, sorted by their code in one category and then by position. */
typedef struct SortedByCode {
    uint64_t *codes;
    uint32_t *positions, *rows;
    size_t count;
} SortedByCode;

/* Takes every `step`th point that is not excluded. */
static SortedByCode sort_by_code(SmoteJob *job, const Metric *metric, size_t category,
                                 const Points *points, const bool *excluded, size_t step)
{
    size_t room = points->count / step + 1;
    SortedByCode sorted = {.codes = SMOTE_NEW(job, uint64_t, room),
                           .positions = SMOTE_NEW(job, uint32_t, room),
                           .rows = SMOTE_NEW(job, uint32_t, room)};
    for (size_t position = 0; position < points->count; position += step) {
        smote_check_step(job, position);
        sorted.codes[sorted.count] =
            points->codes[points->rows[position] * metric->categories + category];
        sorted.positions[sorted.count] = (uint32_t)position;
        sorted.count += !excluded || !excluded[position];
    }
    sort_by_key(job, sorted.codes, sorted.positions, sorted.count);
    for (size_t i = 0; i < sorted.count; i++)
        sorted.rows[i] = points->rows[sorted.positions[i]];
    return sorted;
}

typedef struct ValueEstimate {
    double values;  /* the different ones among the references, erring high */
    double sharing; /* the share of pairs that have the same one */
} ValueEstimate;

static ValueEstimate estimate_values(SmoteJob *job, const Search *search, size_t category)
{
    SmoteMark mark = smote_mark(job);
    size_t step = search->references.count / SAMPLE + 1;
    SortedByCode sample =
        sort_by_code(job, search->metric, category, &search->references, NULL, step);
    ValueEstimate estimate = {0};
    for (size_t start = 0, length; start < sample.count; start += length) {
        length = sorted_run_length(sample.codes, start, sample.count);
        estimate.values += length == 1 ? (double)step : 1;
        estimate.sharing += (double)(length * (length - 1)) / (double)(sample.count * sample.count);
    }
    smote_release(job, mark);
    return estimate;
}

/* Whether scanning this many references for each query costs more than some further searches. */
static bool repays_searches(SmoteJob *job, const Search *search, size_t included, double scanned,
                            size_t searches)
{
    double scan = (double)search->queries.count * scanned * PAIR_WORK;
    return scan / smote_workers(job, scan) >
           (double)(searches * (search->queries.count + included)) * ROW_WORK;
}

const bool *choose_by_value(SmoteJob *job, const Search *search, size_t included)
{
    const Metric *metric = search->metric;
    if (!metric->categories || search->farthest || search->k == 0 || search->k > BY_VALUE_MOST_K ||
        !repays_searches(job, search, included, (double)included, 2))
        return NULL;
    bool *chosen = SMOTE_NEW(job, bool, metric->categories);
    size_t count = 0;
    double sharing = 0, scanned = (double)search->k * SCANNED_PER_NEEDED;
    for (size_t i = 0; i < metric->categories; i++) {
        if (is_assumed_unequal(metric, i))
            continue;
        ValueEstimate estimate = estimate_values(job, search, i);
        if (estimate.values < LEAST_VALUES || estimate.sharing > MOST_SHARING)
            continue;
        chosen[i] = true;
        count++;
        sharing += estimate.sharing;
        /* A tree passes about this many references to meet k with a query's own values. */
        scanned = SMOTE_MIN(scanned * estimate.values, (double)included);
    }
    bool pays = count > 0 && sharing <= MOST_SHARING &&
                metric->numbers <= count * MOST_NUMBERS_PER_CATEGORY &&
                repays_searches(job, search, included, scanned * (1 - sharing), count + 1);
    return pays ? chosen : NULL;
}

/* Every query's best so far, and the partial search that is adding to them. */
typedef struct Merge {
    size_t k;
    Neighbor *lists; /* k for each query, nearest first */
    uint8_t *lengths;
    Subset queries, references;
} Merge;

static bool is_better(Neighbor a, Neighbor b)
{
    return neighbor_key(a.distance, a.position, false) <
           neighbor_key(b.distance, b.position, false);
}

static bool lists(const Neighbor *list, size_t length, uint32_t position)
{
    for (size_t i = 0; i < length; i++)
        if (list[i].position == position)
            return true;
    return false;
}

/*
 * A pair is first met with its true distance. A later search may meet it again and overstate that,
 * but it is then either listed already, or beaten by k others.
 */
static void merge_found(void *context, size_t query_index, const Neighbor *found, size_t count)
{
    const Merge *merge = context;
    size_t query = subset_position(merge->queries, query_index), length = merge->lengths[query];
    Neighbor *list = merge->lists + query * merge->k;
    for (size_t i = 0; i < count; i++) {
        Neighbor entry = {found[i].distance, subset_position(merge->references, found[i].position)};
        if (length == merge->k && !is_better(entry, list[length - 1]))
            break;
        if (lists(list, length, entry.position))
            continue;
        length += length < merge->k;
        size_t place = length - 1;
        for (; place > 0 && is_better(entry, list[place - 1]); place--)
            list[place] = list[place - 1];
        list[place] = entry;
    }
    merge->lengths[query] = (uint8_t)length;
}

/* The points with `code`. `next` moves past them, so codes must be asked for in order. */
static Subset take_run(const SortedByCode *sorted, uint64_t code, size_t *next, Points *points)
{
    while (*next < sorted->count && sorted->codes[*next] < code)
        ++*next;
    size_t start = *next;
    while (*next < sorted->count && sorted->codes[*next] == code)
        ++*next;
    points->rows = sorted->rows + start;
    points->count = *next - start;
    return (Subset){sorted->positions + start, points->count};
}

static void search_each_value(SmoteJob *job, Search part, size_t category, Merge *merge)
{
    SmoteMark mark = smote_mark(job);
    SortedByCode references =
        sort_by_code(job, part.metric, category, &part.references, part.excluded, 1);
    SortedByCode queries = sort_by_code(job, part.metric, category, &part.queries, NULL, 1);
    part.excluded = NULL;
    for (size_t query = 0, reference = 0; query < queries.count;) {
        uint64_t code = queries.codes[query];
        merge->queries = take_run(&queries, code, &query, &part.queries);
        merge->references = take_run(&references, code, &reference, &part.references);
        knn_search(job, &part);
    }
    smote_release(job, mark);
}

static void report(SmoteJob *job, const Search *search, const Merge *merge)
{
    for (size_t query = 0; query < search->queries.count; query++) {
        smote_check_step(job, query);
        Neighbor *list = merge->lists + query * merge->k, shortlist[BY_VALUE_MOST_K];
        size_t length = merge->lengths[query];
        if (search->shortlist) {
            size_t listed = search->shortlist(search->context, query, shortlist), kept = 0;
            for (size_t i = 0; i < length; i++)
                if (lists(shortlist, listed, list[i].position))
                    list[kept++] = list[i];
            length = kept;
        }
        search->visit(search->context, query, list, length);
    }
}

void search_by_value(SmoteJob *job, const Search *search, const bool *chosen)
{
    size_t queries = search->queries.count, k = search->k;
    Merge merge = {.k = k,
                   .lists = SMOTE_NEW(job, Neighbor, (queries * k)),
                   .lengths = SMOTE_NEW(job, uint8_t, queries)};
    for (size_t query = 0; search->shortlist && query < queries; query++) {
        smote_check_step(job, query);
        merge.lengths[query] =
            (uint8_t)search->shortlist(search->context, query, merge.lists + query * k);
    }

    Metric metric = *search->metric;
    bool *unequal = SMOTE_NEW(job, bool, metric.categories);
    for (size_t i = 0; i < metric.categories; i++)
        unequal[i] = is_assumed_unequal(&metric, i);
    metric.assumed_unequal = unequal;
    Search part = {&metric,
                   search->references,
                   search->queries,
                   k,
                   .excluded = search->excluded,
                   .visit = merge_found,
                   .context = &merge};
    /* Once a category's pairs are covered, later searches may take all of its values to differ. */
    for (size_t i = 0; i < metric.categories; i++) {
        if (!chosen[i])
            continue;
        search_each_value(job, part, i, &merge);
        unequal[i] = true;
    }
    merge.queries = merge.references = (Subset){0};
    knn_search(job, &part);
    report(job, search, &merge);
}
