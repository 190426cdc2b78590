/* The arithmetic is on the frame's numbers, whose differences are finite and lose no digits. */
#include "synthesis/blend.h"

#include <float.h>

#include "making/interpolate.h"
#include "synthesis/gaussian.h"

/* One end of a number's range. */
typedef struct Bound {
    double value;
    uint32_t holder;
    size_t holders;
} Bound;

typedef struct Feature {
    size_t column, element;
    const double *numbers; /* the first point's */
    const Spread *spread;
    bool has_gaps;
    Bound least, most;
} Feature;

struct Blender {
    const Frame *frame;
    const Parents *parents;
    size_t width;
    Feature *features;
};

static SmoteValue stored_number(const Blender *blender, const Feature *feature, size_t point)
{
    return parent_numbers(blender->parents, point, feature->column)[feature->element];
}

static bool is_present(const Blender *blender, const Feature *feature, size_t point)
{
    return !feature->has_gaps || is_finite_number(stored_number(blender, feature, point));
}

static double number_at(const Blender *blender, const Feature *feature, size_t point)
{
    return feature->numbers[point * blender->width];
}

static void note_holder(Bound *bound, double number, uint32_t point)
{
    if (number == bound->value && bound->holders++ == 0)
        bound->holder = point;
}

Blender *blender_new(const Population *population, const Parents *parents)
{
    const Table *table = parents->table;
    const Frame *frame = population->frame;
    Blender *blender = SMOTE_NEW(table->job, Blender, 1);
    Feature *features = SMOTE_NEW(table->job, Feature, table->numbers);
    *blender = (Blender){frame, parents, table->numbers, features};
    for (size_t i = 0; i < table->column_count; i++) {
        for (size_t element = 0; element < table->columns[i].width; element++) {
            size_t place = table->columns[i].feature + element;
            const Spread *spread = &population->space.spreads[place];
            features[place] = (Feature){.column = i,
                                        .element = element,
                                        .numbers = frame->numbers + place,
                                        .spread = spread,
                                        .has_gaps = spread->present < frame->count,
                                        .least.value = spread->least,
                                        .most.value = spread->most};
        }
    }
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(table->job, i);
        uint32_t point = frame->order[i];
        for (Feature *feature = features; feature < features + table->numbers; feature++) {
            if (!is_present(blender, feature, point))
                continue;
            note_holder(&feature->least, number_at(blender, feature, point), point);
            note_holder(&feature->most, number_at(blender, feature, point), point);
        }
    }
    return blender;
}

/* Of the parents that have the number, or else the donor's. Equal numbers give that number. */
static double weighted_mean(const Blender *blender, const Feature *feature, const Family *family,
                            uint32_t donor)
{
    double mean = number_at(blender, feature, donor), weight = 0;
    for (size_t i = 0; i < family->parent_count; i++) {
        if (!is_present(blender, feature, family->parents[i]))
            continue;
        double number = number_at(blender, feature, family->parents[i]);
        bool first = weight == 0;
        weight += family->weights[i];
        mean = first ? number : mean + (number - mean) * (family->weights[i] / weight);
    }
    return mean;
}

static double local_deviation(const Blender *blender, const Feature *feature, const Family *family,
                              double centre)
{
    double offsets[MAX_NEIGHBORS + 1], widest = 0;
    size_t count = 0;
    for (size_t i = 0; i < family->relative_count; i++) {
        if (!is_present(blender, feature, family->relatives[i]))
            continue;
        offsets[count] = number_at(blender, feature, family->relatives[i]) - centre;
        widest = SMOTE_MAX(widest, fabs(offsets[count]));
        count++;
    }
    /* Where the others lack the number, the value of one or two rows must not pass unchanged. */
    if (widest < DBL_MIN)
        return count < SMOTE_MIN(family->relative_count, CROWD) ? feature->spread->deviation : 0;

    double sum = 0, squares = 0, shrink = 1 / widest; /* so that squares cannot overflow */
    for (size_t i = 0; i < count; i++) {
        sum += offsets[i] * shrink;
        squares += (offsets[i] * shrink) * (offsets[i] * shrink);
    }
    double variance = (squares - sum * sum / (double)count) / (double)count;
    return widest * sqrt(SMOTE_MAX(variance, 0));
}

/* Stopping at a bound would publish it, so unless a crowd holds it the number bounces back. */
static double turn_at(const Bound *bound, double number)
{
    return bound->holders >= CROWD ? bound->value : bound->value - (number - bound->value);
}

static double add_noise(const Blender *blender, const Feature *feature, const Family *family,
                        double number)
{
    uint64_t draw = random_draw(family->noise_stream, (uint64_t)(feature - blender->features));
    number +=
        family->noise * local_deviation(blender, feature, family, number) * random_gaussian(draw);
    if (number < feature->least.value)
        return turn_at(&feature->least, number);
    return number > feature->most.value ? turn_at(&feature->most, number) : number;
}

static const Bound *bound_reached(const Feature *feature, double number)
{
    if (number <= feature->least.value)
        return &feature->least;
    return number >= feature->most.value ? &feature->most : NULL;
}

/* Undoes what the frame did to a number of this column. */
static SmoteValue decode(const Column *column, Shift shift, double number)
{
    double unit = column->declared->unit > 0 ? column->declared->unit : 1;
    number /= shift.quartered ? unit / 4 : unit;
    int64_t exact;
    if (shift.origin && column->whole && column->declared->step <= 1 && fabs(number) < 0x1p63 &&
        !__builtin_add_overflow(shift.origin, (int64_t)rint(number), &exact))
        return smote_integer(exact);
    return smote_real(number + (double)shift.origin);
}

void blend_column(const Blender *blender, const Family *family, size_t index, uint32_t donor,
                  RowReader *reader)
{
    const Column *column = &blender->parents->table->columns[index];
    const Bound *bound = NULL;
    for (size_t i = column->feature; i < column->feature + column->width; i++) {
        const Feature *feature = &blender->features[i];
        if (!is_present(blender, feature, donor))
            continue;
        double number = weighted_mean(blender, feature, family, donor);
        if (family->noise > 0)
            number = add_noise(blender, feature, family, number);
        /* As a double, a bound may lie just outside its type's range. */
        bound = bound_reached(feature, number);
        reader->numbers[i] = bound ? stored_number(blender, feature, bound->holder)
                                   : decode(column, blender->frame->shifts[i], number);
    }
    if (bound && column->declared->kind == SMOTE_KIND_DECIMAL && !column->declared->packed)
        reader->row.values[index] = parent_values(blender->parents, bound->holder)[index];
    else
        release_numbers(reader, blender->parents, index, donor);
}
