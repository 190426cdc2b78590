/* A partial quicksort. No two entries are equal, as their positions differ. */
#include "knn/neighbor_key.h"

enum {
    FEW = 12
};

static void insertion_sort(NeighborKey *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        NeighborKey entry = entries[i];
        size_t place = i;
        for (; place > 0 && entry < entries[place - 1]; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

static size_t median_of_three(const NeighborKey *entries, size_t a, size_t b, size_t c)
{
    bool a_before_b = entries[a] < entries[b];
    size_t outer = a_before_b == (entries[a] < entries[c]) ? c : a;
    return a_before_b == (entries[b] < entries[c]) ? b : outer;
}

/* Returns the pivot's place. Writing each entry to both sides is quicker than guessing its side. */
static size_t partition_by_pivot(NeighborKey *entries, size_t count, NeighborKey *worse)
{
    size_t chosen = median_of_three(entries, count / 4, count / 2, count - 1), better = 0;
    NeighborKey pivot = entries[chosen];
    entries[chosen] = entries[count - 1];
    for (size_t i = 0; i < count - 1; i++) {
        NeighborKey entry = entries[i];
        entries[better] = worse[i - better] = entry;
        better += entry < pivot;
    }
    entries[better] = pivot;
    memcpy(entries + better + 1, worse, (count - 1 - better) * sizeof *entries);
    return better;
}

void partial_sort(NeighborKey *entries, size_t count, size_t first, size_t end, NeighborKey *spare)
{
    while (count > FEW) {
        size_t pivot = partition_by_pivot(entries, count, spare), past = pivot + 1;
        if (end > past)
            partial_sort(entries + past, count - past, first > past ? first - past : 0, end - past,
                         spare);
        if (first >= pivot)
            return;
        count = pivot;
    }
    insertion_sort(entries, count);
}
