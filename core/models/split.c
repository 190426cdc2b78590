#include "models/split.h"

#include <string.h>

#include "support/vector.h"

/* Inlined so that the common case of one target gets loops of its own. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    WORD_BITS = 64,
    BIN_WORDS = BIN_COUNT / WORD_BITS,
    ONE_TARGET = 2, /* as a width */
    /* The histograms of so many columns fit in the first-level cache. */
    COLUMNS_AT_ONCE = 8,
    ROWS_AT_ONCE = 2048,
    PREFETCH_LEAD = 16
};

SPECIALISED void add_row(const TreeTargets *targets, const uint32_t *class_slots, size_t row,
                         size_t width, double *sums)
{
    if (targets->classes) {
        double weight = targets->values ? targets->values[row] : 1;
        sums[0] += weight;
        sums[class_slots[targets->classes[row]]] += weight;
    } else if (width == ONE_TARGET) {
        *(Double2 *)sums += ((const Double2 *)targets->values)[row];
    } else {
        for (size_t k = 0; k < width; k++)
            sums[k] += targets->values[row * width + k];
    }
}

static void divide_by_weight(double *sums, size_t width)
{
    for (size_t k = 1; k < width; k++)
        sums[k] = sums[0] > 0 ? sums[k] / sums[0] : 0;
}

/* Most nodes hold few of many classes, so only those get a sum. */
static void give_classes_slots(SplitSearch *search)
{
    const TreeTargets *targets = search->targets;
    uint32_t *slots = memset(search->class_slots, 0, targets->count * sizeof *slots), width = 1;
    slots[0] = true; /* the node reports its mean */
    for (size_t i = 0; i < search->count; i++)
        slots[targets->classes[search->rows[i]]] = true;
    for (size_t k = 0; k < targets->count; k++)
        slots[k] = slots[k] ? width++ : 0;
    search->width = width;
}

void split_sum_rows(SplitSearch *search)
{
    const TreeTargets targets = *search->targets;
    if (targets.classes)
        give_classes_slots(search);
    memset(search->totals, 0, search->width * sizeof *search->totals);
    if (search->width == ONE_TARGET && !targets.classes) {
        Double2 sums = {0};
        for (size_t i = 0; i < search->count; i++)
            sums += ((const Double2 *)targets.values)[search->rows[i]];
        *(Double2 *)search->totals = sums;
    } else {
        for (size_t i = 0; i < search->count; i++)
            add_row(&targets, search->class_slots, search->rows[i], search->width, search->totals);
    }
    divide_by_weight(search->totals, search->width);
}

/* Keeps `split` if it is the best so far. Comparing products spares most bins a division. */
SPECIALISED void consider(SplitSearch *search, const double *left, size_t width, TreeSplit split)
{
    double left_weight = left[0], right_weight = search->totals[0] - left[0], squares = 0;
    for (size_t k = 1; k < width; k++) {
        double excess = left[k] - left_weight * search->totals[k];
        squares += excess * excess;
    }
    if (squares > search->gain * left_weight * right_weight &&
        left_weight >= search->least_weight && right_weight >= search->least_weight) {
        search->gain = squares / (left_weight * right_weight);
        search->best = split;
    }
}

static bool is_unordered(const SplitSearch *search, size_t column)
{
    return column >= search->inputs->columns - search->inputs->unordered_columns;
}

/* Most nodes of a deep tree are small, so a set of the bins in use spares a walk over all. */
SPECIALISED void fill_column(const SplitSearch *search, uint32_t column, size_t width,
                             double *histogram, uint64_t *used)
{
    const TreeTargets targets = *search->targets;
    BinnedColumn bins = binned_column(search->inputs, column);
    const uint32_t *rows = search->rows;
    size_t count = search->count;
    bool small = count < BIN_COUNT;
    for (size_t i = 0; i < count; i++) {
        size_t bin = bins.first[rows[i] * bins.stride];
        add_row(&targets, search->class_slots, rows[i], width, histogram + bin * width);
        if (small)
            used[bin / WORD_BITS] |= UINT64_C(1) << bin % WORD_BITS;
    }
    for (size_t bin = 0; !small && bin < BIN_COUNT; bin++)
        used[bin / WORD_BITS] |= (uint64_t)(histogram[bin * width] > 0) << bin % WORD_BITS;
}

SPECIALISED void try_column(SplitSearch *search, uint32_t column, size_t width, double *histogram,
                            double *restrict left)
{
    uint64_t used[BIN_WORDS] = {0};
    fill_column(search, column, width, histogram, used);
    memset(left, 0, width * sizeof *left);
    bool unordered = is_unordered(search, column);
    size_t previous = 0;
    for (size_t word = 0; word < BIN_WORDS; word++) {
        for (uint64_t rest = used[word]; rest; rest &= rest - 1) {
            size_t bin = word * WORD_BITS + (size_t)__builtin_ctzll(rest);
            double *sums = histogram + bin * width;
            if (unordered)
                consider(search, sums, width, (TreeSplit){column, (uint8_t)bin, (uint8_t)bin});
            else /* The empty bins between the two sides are shared out evenly. */
                consider(search, left, width,
                         (TreeSplit){column, 0, (uint8_t)((previous + bin - 1) / 2)});
            for (size_t k = 0; k < width; k++) {
                left[k] += sums[k];
                sums[k] = 0;
            }
            previous = bin;
        }
    }
}

void split_try_column(SplitSearch *search, uint32_t column, double *histogram)
{
    if (search->width == ONE_TARGET)
        try_column(search, column, ONE_TARGET, histogram, (double[ONE_TARGET]){0});
    else
        try_column(search, column, search->width, histogram, search->left);
}

/* Some rows of a node, and their bins from one column on. */
typedef struct RowBlock {
    const Double2 *values;
    const uint8_t *bins;
    size_t stride;
    const uint32_t *rows;
    size_t count;
} RowBlock;

SPECIALISED void fill_columns(RowBlock block, size_t columns,
                              Double2 (*restrict histograms)[BIN_COUNT])
{
    for (size_t i = 0; i < block.count; i++) {
        if (i + PREFETCH_LEAD < block.count) { /* a small node's rows lie far apart */
            __builtin_prefetch(block.values + block.rows[i + PREFETCH_LEAD]);
            __builtin_prefetch(block.bins + block.rows[i + PREFETCH_LEAD] * block.stride);
        }
        const uint8_t *bins = block.bins + block.rows[i] * block.stride;
        Double2 value = block.values[block.rows[i]];
#pragma GCC unroll 8
        for (size_t j = 0; j < columns; j++)
            histograms[j][bins[j]] += value;
    }
}

/* Each count of columns gets an unrolled loop. Inlined, those would lack the registers they need.
 */
__attribute__((noinline)) static void fill_block(const RowBlock *block, size_t columns,
                                                 Double2 (*histograms)[BIN_COUNT])
{
#pragma GCC unroll 8
    for (size_t count = 1; count <= COLUMNS_AT_ONCE; count++)
        if (count == columns)
            fill_columns(*block, count, histograms);
}

void split_fill_histograms(const SplitSearch *search, double *histograms, Pace *pace)
{
    size_t columns = search->inputs->columns;
    memset(histograms, 0, columns * BIN_COUNT * sizeof(Double2));
    for (size_t start = 0; start < search->count; start += ROWS_AT_ONCE) {
        RowBlock block = {(const Double2 *)search->targets->values, search->inputs->bins, columns,
                          search->rows + start,
                          SMOTE_MIN((size_t)ROWS_AT_ONCE, search->count - start)};
        for (size_t j = 0; j < columns; j += COLUMNS_AT_ONCE, block.bins += COLUMNS_AT_ONCE)
            fill_block(&block, SMOTE_MIN((size_t)COLUMNS_AT_ONCE, columns - j),
                       (Double2(*)[BIN_COUNT])histograms + j);
        if (pace_stopping(pace, block.count * columns))
            return;
    }
}

void split_sum_histogram(SplitSearch *search, const double *histogram, size_t bins)
{
    Double2 sums = {0};
    for (size_t bin = 0; bin < bins; bin++)
        sums += ((const Double2 *)histogram)[bin];
    *(Double2 *)search->totals = sums;
    divide_by_weight(search->totals, ONE_TARGET);
}

/* Nearly every cut is worse than the best so far, so two at a time are screened for that. */
static void try_cuts(SplitSearch *search, uint32_t column, const Double2 *histogram, size_t bins)
{
    double weight = search->totals[0], mean = search->totals[1], best = search->gain;
    double most_weight = weight - search->least_weight;
    Double2 second = {0};
    for (size_t bin = 0; bin < bins && second[0] <= most_weight; bin += 2) {
        Double2 first = second + histogram[bin];
        second += histogram[bin] + histogram[bin + 1];
        Double2 weights = {first[0], second[0]};
        Double2 excesses = (Double2){first[1], second[1]} - weights * mean;
        Long2 better = excesses * excesses > best * weights * (weight - weights);
        if (!(better[0] | better[1]))
            continue;
        consider(search, (double[]){first[0], first[1]}, ONE_TARGET,
                 (TreeSplit){column, 0, (uint8_t)bin});
        consider(search, (double[]){second[0], second[1]}, ONE_TARGET,
                 (TreeSplit){column, 0, (uint8_t)(bin + 1)});
        best = search->gain;
    }
}

void split_try_histograms(SplitSearch *search, const double *histograms, const uint16_t *bin_counts)
{
    for (uint32_t column = 0; column < search->inputs->columns; column++) {
        const double *sums = histograms + (size_t)column * BIN_COUNT * ONE_TARGET;
        if (!is_unordered(search, column))
            try_cuts(search, column, (const Double2 *)sums, bin_counts[column]);
        else
            for (size_t bin = 0; bin < bin_counts[column]; bin++, sums += ONE_TARGET)
                consider(search, sums, ONE_TARGET, (TreeSplit){column, (uint8_t)bin, (uint8_t)bin});
    }
}
