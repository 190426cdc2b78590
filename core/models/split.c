#include "models/split.h"

#include <string.h>

#include "support/vector.h"

/* Inlined so that the common case of one target gets loops of its own. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    WORD_BITS = 64,
    BIN_WORDS = BIN_COUNT / WORD_BITS,
    ONE_TARGET = 2, /* as a width */
    /* The histograms of so many columns, and so many rows, fit in the first-level cache. */
    COLUMNS_AT_ONCE = 4,
    ROWS_AT_ONCE = 2048
};

SPECIALISED void add_row(const TreeTargets *targets, size_t row, size_t width, double *sums)
{
    if (targets->classes) {
        double weight = targets->values ? targets->values[row] : 1;
        sums[0] += weight;
        sums[1 + targets->classes[row]] += weight;
    } else if (width == ONE_TARGET) {
        *(Double2 *)sums += ((const Double2 *)targets->values)[row];
    } else {
        for (size_t k = 0; k < width; k++)
            sums[k] += targets->values[row * width + k];
    }
}

void split_sum_rows(SplitSearch *search)
{
    const TreeTargets targets = *search->targets;
    if (search->width == ONE_TARGET && !targets.classes) {
        Double2 sums = {0};
        for (size_t i = 0; i < search->count; i++)
            sums += ((const Double2 *)targets.values)[search->rows[i]];
        *(Double2 *)search->totals = sums;
        return;
    }
    memset(search->totals, 0, search->width * sizeof *search->totals);
    for (size_t i = 0; i < search->count; i++)
        add_row(&targets, search->rows[i], search->width, search->totals);
}

/* Keeps `split` if it is the best so far. Comparing products spares most bins a division. */
SPECIALISED void consider(SplitSearch *search, const double *left, size_t width, TreeSplit split)
{
    double left_weight = left[0], right_weight = search->totals[0] - left[0];
    double left_squares = left[1] * left[1];
    double right_squares = (search->totals[1] - left[1]) * (search->totals[1] - left[1]);
    for (size_t k = 2; k < width; k++) {
        left_squares += left[k] * left[k];
        right_squares += (search->totals[k] - left[k]) * (search->totals[k] - left[k]);
    }
    double numerator = left_squares * right_weight + right_squares * left_weight;
    double denominator = left_weight * right_weight;
    if (numerator > search->score * denominator && left_weight >= search->least_weight &&
        right_weight >= search->least_weight) {
        search->score = numerator / denominator;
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
    const uint8_t *bins = search->inputs->bins + column;
    const uint32_t *rows = search->rows;
    size_t columns = search->inputs->columns, count = search->count;
    bool small = count < BIN_COUNT;
    for (size_t i = 0; i < count; i++) {
        size_t bin = bins[rows[i] * columns];
        add_row(&targets, rows[i], width, histogram + bin * width);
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

SPECIALISED void fill_columns(const SplitSearch *search, const uint32_t *rows, size_t count,
                              size_t first, size_t columns, Double2 *restrict histograms)
{
    const Double2 *values = (const Double2 *)search->targets->values;
    const uint8_t *bins = search->inputs->bins + first;
    size_t stride = search->inputs->columns;
    histograms += first * BIN_COUNT;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *row_bins = bins + rows[i] * stride;
        Double2 value = values[rows[i]];
#pragma GCC unroll 4
        for (size_t j = 0; j < columns; j++)
            histograms[j * BIN_COUNT + row_bins[j]] += value;
    }
}

void split_fill_histograms(const SplitSearch *search, double *histograms, Pace *pace)
{
    size_t columns = search->inputs->columns;
    memset(histograms, 0, columns * BIN_COUNT * sizeof(Double2));
    for (size_t start = 0; start < search->count; start += ROWS_AT_ONCE) {
        const uint32_t *rows = search->rows + start;
        size_t count = SMOTE_MIN((size_t)ROWS_AT_ONCE, search->count - start), j = 0;
        for (; j + COLUMNS_AT_ONCE <= columns; j += COLUMNS_AT_ONCE)
            fill_columns(search, rows, count, j, COLUMNS_AT_ONCE, (Double2 *)histograms);
        if (j < columns)
            fill_columns(search, rows, count, j, columns - j, (Double2 *)histograms);
        if (pace_stopping(pace, count * columns))
            return;
    }
}

void split_sum_histogram(SplitSearch *search, const double *histograms)
{
    Double2 sums = {0};
    for (size_t bin = 0; bin < BIN_COUNT; bin++)
        sums += ((const Double2 *)histograms)[bin];
    *(Double2 *)search->totals = sums;
}

void split_try_histograms(SplitSearch *search, const double *histograms, const uint16_t *bin_counts)
{
    /* Copies that nothing else can point to stay in registers. */
    double totals[ONE_TARGET] = {search->totals[0], search->totals[1]};
    SplitSearch local = {.totals = totals, .least_weight = search->least_weight, .score = -1};
    for (uint32_t column = 0; column < search->inputs->columns; column++) {
        const double *sums = histograms + (size_t)column * BIN_COUNT * ONE_TARGET;
        size_t bins = bin_counts[column];
        if (is_unordered(search, column)) {
            for (size_t bin = 0; bin < bins; bin++, sums += ONE_TARGET)
                consider(&local, sums, ONE_TARGET, (TreeSplit){column, (uint8_t)bin, (uint8_t)bin});
            continue;
        }
        double left[ONE_TARGET] = {0};
        for (size_t bin = 0; bin + 1 < bins; bin++, sums += ONE_TARGET) {
            left[0] += sums[0];
            left[1] += sums[1];
            consider(&local, left, ONE_TARGET, (TreeSplit){column, 0, (uint8_t)bin});
        }
    }
    search->best = local.best;
    search->score = local.score;
}
