#include "models/split.h"

#include <string.h>

/* Inlined so that the common case of two classes gets loops of its own. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    WORD_BITS = 64,
    BIN_WORDS = BIN_COUNT / WORD_BITS
};

/*
 * Impurity is least where the sum over both sides of (squared class weights / weight) is most.
 * Returns 0 if a side is empty.
 */
SPECIALISED double purity_of(const uint32_t *left, const uint32_t *totals, size_t class_count)
{
    int64_t left_weight = 0, right_weight = 0, left_squares = 0, right_squares = 0;
    for (size_t c = 0; c < class_count; c++) {
        int64_t on_left = left[c], on_right = totals[c] - left[c];
        left_weight += on_left;
        right_weight += on_right;
        left_squares += on_left * on_left;
        right_squares += on_right * on_right;
    }
    if (!left_weight || !right_weight)
        return 0;
    return ((double)left_squares * (double)right_weight +
            (double)right_squares * (double)left_weight) /
           (double)(left_weight * right_weight);
}

/* Most nodes are small, so a set of the bins in use spares a walk over all of them. */
SPECIALISED void fill_histogram(const Splitter *splitter, Members node, uint32_t column,
                                size_t class_count, uint64_t *used)
{
    const uint8_t *bins = splitter->bins + column;
    uint32_t *histogram = splitter->histogram;
    size_t columns = splitter->columns;
    bool small = node.count < BIN_COUNT;
    for (size_t i = 0; i < node.count; i++) {
        Member member = node.items[i];
        size_t bin = bins[member.position * columns];
        histogram[bin * class_count + member.class_number] += member.weight;
        if (small)
            used[bin / WORD_BITS] |= UINT64_C(1) << bin % WORD_BITS;
    }
    for (size_t bin = 0; !small && bin < BIN_COUNT; bin++) {
        uint32_t any = 0;
        for (size_t c = 0; c < class_count; c++)
            any |= histogram[bin * class_count + c];
        used[bin / WORD_BITS] |= (uint64_t)(any != 0) << bin % WORD_BITS;
    }
}

SPECIALISED Split split_number(const Splitter *splitter, Members node, uint32_t column,
                               size_t class_count)
{
    uint64_t used[BIN_WORDS] = {0};
    fill_histogram(splitter, node, column, class_count, used);

    uint32_t left[MODEL_MAX_CLASSES];
    memset(left, 0, class_count * sizeof *left);
    double best = 0;
    size_t previous = 0, best_edges = 0;
    for (size_t word = 0; word < BIN_WORDS; word++) {
        for (uint64_t rest = used[word]; rest; rest &= rest - 1) {
            size_t bin = word * WORD_BITS + (size_t)__builtin_ctzll(rest);
            double purity = purity_of(left, splitter->totals, class_count);
            best_edges = purity > best ? previous + bin : best_edges;
            best = SMOTE_MAX(purity, best);
            uint32_t *weights = splitter->histogram + bin * class_count;
            for (size_t c = 0; c < class_count; c++) {
                left[c] += weights[c];
                weights[c] = 0;
            }
            previous = bin;
        }
    }
    /* The empty bins between the two sides are shared out evenly. */
    return (Split){best, column, 0, (uint8_t)(best_edges / 2)};
}

static Split split_level(const Splitter *splitter, Members node, Feature feature)
{
    const uint8_t *bins = splitter->bins + feature.column;
    uint32_t left[MODEL_MAX_CLASSES];
    memset(left, 0, splitter->class_count * sizeof *left);
    for (size_t i = 0; i < node.count; i++) {
        Member member = node.items[i];
        bool matches = bins[member.position * splitter->columns] == feature.level;
        left[member.class_number] += (uint32_t)matches * member.weight;
    }
    return (Split){purity_of(left, splitter->totals, splitter->class_count), feature.column,
                   feature.level, feature.level};
}

Split split_find(const Splitter *splitter, Members node, Feature feature)
{
    if (feature.is_level)
        return split_level(splitter, node, feature);
    if (splitter->class_count == 2)
        return split_number(splitter, node, feature.column, 2);
    return split_number(splitter, node, feature.column, splitter->class_count);
}
