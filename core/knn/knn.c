#include "knn/knn.h"

#include "support/memory.h"

double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position)
{
    size_t a_row = a->rows[a_position], b_row = b->rows[b_position], mismatches = 0;
    double sum = 0;
    for (size_t i = 0; i < metric->numbers; i++) {
        double gap =
            (a->numbers[a_row * metric->numbers + i] - b->numbers[b_row * metric->numbers + i]) *
            metric->weights[i];
        sum += gap * gap;
    }
    for (size_t i = 0; i < metric->categories; i++)
        mismatches +=
            a->codes[a_row * metric->categories + i] != b->codes[b_row * metric->categories + i];
    return mismatches ? sum + (double)mismatches * metric->mismatch : sum;
}

void knn_search(SmoteJob *job, const Search *search)
{
    const Points *queries = &search->queries, *references = &search->references;
    bool shared = queries->numbers == references->numbers && queries->codes == references->codes;
    Neighbor *best = SMOTE_NEW(job, Neighbor, search->k + 1);
    for (size_t query = 0; query < queries->count; query++) {
        size_t count = 0;
        smote_check(job);
        for (uint32_t position = 0; position < references->count; position++) {
            if (shared && references->rows[position] == queries->rows[query])
                continue;
            double distance = knn_distance(search->metric, queries, query, references, position);
            size_t i = count;
            for (; i > 0 && (search->farthest ? distance > best[i - 1].distance
                                              : distance < best[i - 1].distance);
                 i--)
                best[i] = best[i - 1];
            best[i] = (Neighbor){distance, position};
            count += count < search->k;
        }
        search->visit(search->context, query, best, count);
    }
    smote_free(job, best);
}
