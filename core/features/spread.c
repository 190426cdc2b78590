#include "features/spread.h"

#include <math.h>
#include <string.h>

#include "support/memory.h"
#include "support/pace.h"
#include "support/vector.h"

/* Between these magnitudes, squares and their sums need no care. */
static const double LARGE = 1e100, SMALL = 1e-100;

enum {
    NUMBERS_IN_CACHE_LINE = 8,
    MOST_BAND = 64, /* numbers that one task sums */
    LINES_AHEAD = 32,
};

/* For two numbers, sums of (value - origin) * factor. An origin among the values keeps the
 * variance accurate. */
typedef struct Sums {
    Double2 origin, factor, sum, squares, least, most;
    Long2 present;
} Sums;

typedef struct Summing {
    SmoteJob *job;
    const Points *points;
    size_t width, band;
    Sums *sums;
} Summing;

/* A NaN, which is a missing value, fails every comparison. */
static inline void add(Sums *sums, Double2 values)
{
    Long2 present = values <= INFINITY;
    Double2 steps = (Double2)((Long2)((values - sums->origin) * sums->factor) & present);
    sums->sum += steps;
    sums->squares += steps * steps;
    sums->least = choose2(values < sums->least, values, sums->least);
    sums->most = choose2(values > sums->most, values, sums->most);
    sums->present -= present;
}

static void sum_band(void *context, size_t task, int worker)
{
    const Summing *summing = context;
    const Points points = *summing->points;
    size_t width = summing->width, first = task * summing->band;
    size_t count = SMOTE_MIN(summing->band, width - first);
    size_t ahead = LINES_AHEAD * NUMBERS_IN_CACHE_LINE / SMOTE_MAX(count, NUMBERS_IN_CACHE_LINE);
    Pace pace = {.job = summing->job, .worker = worker};
    Sums sums[MOST_BAND / 2];
    memcpy(sums, summing->sums + first / 2, (count + 1) / 2 * sizeof *sums);
    for (size_t i = 0; i < points.count && !pace_stopping(&pace, count + 8); i++) {
        const double *row = points.numbers + points.rows[i] * width + first;
        const double *later =
            points.numbers + points.rows[SMOTE_MIN(i + ahead, points.count - 1)] * width + first;
        for (size_t j = 0; j < count; j += NUMBERS_IN_CACHE_LINE)
            __builtin_prefetch(later + j);
        __builtin_prefetch(later + count - 1);
        for (size_t j = 0; j + 2 <= count; j += 2)
            add(&sums[j / 2], *(const Double2 *)(row + j));
        if (count % 2)
            add(&sums[count / 2], (Double2){row[count - 1], NAN});
    }
    memcpy(summing->sums + first / 2, sums, (count + 1) / 2 * sizeof *sums);
}

/* Workers share out the numbers rather than the points, so that threads cannot show in a sum. */
static void sum_all(Summing *summing)
{
    size_t width = summing->width;
    for (Sums *sums = summing->sums; sums < summing->sums + (width + 1) / 2; sums++)
        *sums = (Sums){sums->origin, sums->factor, .least = sums->origin, .most = sums->origin};
    int workers = smote_workers(summing->job, (double)(summing->points->count * width));
    size_t lines = (width / (size_t)workers + NUMBERS_IN_CACHE_LINE - 1) / NUMBERS_IN_CACHE_LINE;
    summing->band = SMOTE_MIN(SMOTE_MAX(lines, 1) * NUMBERS_IN_CACHE_LINE, MOST_BAND);
    smote_parallel(summing->job, workers, (width + summing->band - 1) / summing->band, sum_band,
                   summing);
}

static double first_present(const Summing *summing, size_t number)
{
    const Points *points = summing->points;
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(summing->job, i + 1);
        double value = points->numbers[points->rows[i] * summing->width + number];
        if (!isnan(value))
            return value;
    }
    return 0;
}

/* Returns whether any number needs a factor, and so summing again. */
static bool choose_factors(const Summing *summing)
{
    bool extreme = false;
    for (size_t j = 0; j < summing->width; j++) {
        Sums *sums = &summing->sums[j / 2];
        double range = sums->most[j % 2] - sums->least[j % 2];
        if (range > LARGE || (range > 0 && range < SMALL)) {
            sums->factor[j % 2] = ldexp(1, SMOTE_MIN(-ilogb(range), LARGEST_GAIN_EXPONENT));
            extreme = true;
        }
    }
    return extreme;
}

static Spread spread_of(const Sums *sums, size_t lane)
{
    double count = (double)SMOTE_MAX(sums->present[lane], 1), factor = sums->factor[lane];
    double mean = sums->sum[lane] / count;
    return (Spread){.mean = sums->origin[lane] + mean / factor,
                    .deviation = sqrt(fmax(sums->squares[lane] / count - mean * mean, 0)) / factor,
                    .least = sums->least[lane],
                    .most = sums->most[lane],
                    .present = (size_t)sums->present[lane]};
}

bool spreads_measure(SmoteJob *job, const Points *points, size_t width, Spread *spreads)
{
    Summing summing = {job, points, width, .sums = SMOTE_NEW(job, Sums, (width + 1) / 2)};
    for (size_t j = 0; j < width; j++) {
        summing.sums[j / 2].origin[j % 2] = first_present(&summing, j);
        summing.sums[j / 2].factor[j % 2] = 1;
    }
    sum_all(&summing);
    bool extreme = choose_factors(&summing);
    if (extreme)
        sum_all(&summing);
    for (size_t j = 0; j < width; j++)
        spreads[j] = spread_of(&summing.sums[j / 2], j % 2);
    smote_free(job, summing.sums);
    return extreme;
}
