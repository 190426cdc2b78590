#include "features/space.h"

#include <float.h>

static const double SECONDS_PER_MICROSECOND = 1e-6;

enum {
    /* The longest distance is put near 2^500, which leaves the most room below for the short. */
    LONGEST_EXPONENT = 500,
};

/* An array is one unit: its elements share the deviation of the whole. */
static double column_deviation(const Column *column, const Spread *spreads)
{
    double largest = 0, squares = 0;
    for (size_t j = 0; j < column->width; j++)
        largest = fmax(largest, spreads[j].deviation);
    for (size_t j = 0; j < column->width && largest > 0; j++)
        squares += (spreads[j].deviation / largest) * (spreads[j].deviation / largest);
    return fmin(largest * sqrt(squares), DBL_MAX);
}

/* The difference that counts as a distance of 1, for each number; 0 where none does. */
static double *unit_lengths(const Frame *frame, const Spread *spreads, int scale)
{
    const Table *table = frame->sample->table;
    double *lengths = SMOTE_NEW(table->job, double, table->numbers);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        double deviation =
            column_deviation(column, spreads + column->feature * (column->width > 0));
        double plain = column->role == ROLE_TIME ? 1 / SECONDS_PER_MICROSECOND : 1;
        for (size_t j = column->feature; j < column->feature + column->width; j++)
            lengths[j] = scale == SCALE_STANDARD      ? deviation
                         : frame->shifts[j].quartered ? plain / 4
                                                      : plain;
    }
    return lengths;
}

/* A power of two by which to scale all distances, so that their squares stay within doubles. */
static double gain_for(const Table *table, const Spread *spreads, const double *lengths)
{
    int longest = table->categories > 0 ? 0 : -LARGEST_GAIN_EXPONENT;
    for (size_t j = 0; j < table->numbers; j++) {
        double range = spreads[j].most - spreads[j].least;
        if (range > 0 && lengths[j] > 0)
            longest = SMOTE_MAX(longest, ilogb(range) - ilogb(lengths[j]));
    }
    return ldexp(1, SMOTE_MIN(LONGEST_EXPONENT - longest, LARGEST_GAIN_EXPONENT));
}

Space space_learn(Frame *frame, const Points *points, int scale)
{
    const Table *table = frame->sample->table;
    Space space = {.spreads = SMOTE_NEW(table->job, Spread, table->numbers), .gain = 1};
    bool extreme = spreads_measure(table->job, points, table->numbers, space.spreads);

    double *weights = unit_lengths(frame, space.spreads, scale);
    if (extreme)
        space.gain = gain_for(table, space.spreads, weights);
    bool missing = false;
    for (size_t j = 0; j < table->numbers; j++) {
        weights[j] = weights[j] > 0 ? fmin(space.gain / weights[j], DBL_MAX) : 0;
        missing |= space.spreads[j].present < points->count;
    }
    double mismatch = table->categories > 0 ? space.gain * space.gain : 1;
    space.metric = (Metric){table->numbers, table->categories, weights, .mismatch = mismatch};
    if (missing)
        space_fill_missing(&space, frame, points);
    return space;
}

void space_fill_missing(const Space *space, Frame *frame, const Points *points)
{
    size_t width = space->metric.numbers;
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(frame->sample->table->job, i);
        double *row = frame->numbers + points->rows[i] * width;
        for (size_t j = 0; j < width; j++)
            if (isnan(row[j]))
                row[j] = space->spreads[j].mean;
    }
}
