#include "knn/exact.h"

#include <math.h>

double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position)
{
    return row_distance(metric, a, a->rows[a_position], b, b->rows[b_position]);
}

void ranking_start(const Search *search, Neighbor *ranking)
{
    for (size_t i = 0; i < search->k; i++)
        ranking[i] = (Neighbor){INFINITY, NO_POSITION};
}

void ranking_replace_worst(Neighbor *ranking, size_t size, Neighbor neighbor)
{
    size_t place = 0;
    for (size_t child = 1; child < size; child = 2 * place + 1) {
        if (child + 1 < size)
            child += ranks_before(ranking[child], ranking[child + 1]);
        if (!ranks_before(neighbor, ranking[child]))
            break;
        ranking[place] = ranking[child];
        place = child;
    }
    ranking[place] = neighbor;
}

void ranking_finish(const Search *search, Neighbor *ranking, size_t query_position)
{
    size_t found = 0;
    for (size_t size = search->k; size-- > 0;) {
        Neighbor worst = ranking[0];
        ranking_replace_worst(ranking, size, ranking[size]);
        ranking[size] = (Neighbor){fabs(worst.distance), worst.position};
        found += worst.position != NO_POSITION;
    }
    search->visit(search->context, query_position, ranking, found);
}
