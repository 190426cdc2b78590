/* Copies of rows, or with shrinkage the smoothed bootstrap of Menardi and Torelli (2014). */
#include "samplers/blendable.h"
#include "samplers/growth.h"
#include "support/gaussian.h"

struct Options {
    SamplerOptions common;
    double shrinkage;
};

typedef struct Noise {
    Spread *spreads; /* of one class */
    size_t width;
    double bandwidth; /* in deviations */
} Noise;

static void draw_noise(const void *context, size_t base, uint64_t stream, double *offsets)
{
    const Noise *noise = context;
    for (size_t j = 0; j < noise->width; j++) {
        double offset = noise->spreads[j].deviation *
                        (noise->bandwidth * random_gaussian(random_draw(stream, j)));
        offsets[j] = isfinite(offset) ? offset : 0;
    }
}

/* Silverman's rule. As in imbalanced-learn, it counts the rows of every class. */
static double normal_bandwidth(const Table *table, const size_t *sizes)
{
    double rows = 0, width = (double)table->numbers;
    for (size_t i = 0; i < table->class_count; i++)
        rows += (double)sizes[i];
    return portable_exp(portable_log(4 / ((width + 2) * rows)) / (width + 4));
}

static void add_noise(const Growths *growths, double bandwidth)
{
    const Table *table = growths->sample->table;
    frame_free_features(growths->frame);
    double *numbers = blendable_numbers(growths->frame);
    for (Growth *growth = growths->first; growth < growths->end; growth++) {
        Noise *noise = SMOTE_NEW(table->job, Noise, 1);
        *noise = (Noise){SMOTE_NEW(table->job, Spread, table->numbers), table->numbers, bandwidth};
        Points members = {numbers, NULL, growth->members.rows, growth->members.count};
        spreads_measure(table->job, &members, table->numbers, noise->spreads);
        growth->displacement = (Displacement){draw_noise, noise};
    }
    smote_free(table->job, numbers);
}

static void random_oversample(Sample *sample, const Options *options)
{
    bool smoothed = options->shrinkage > 0 && sample->table->numbers > 0;
    double bandwidth = options->shrinkage * normal_bandwidth(sample->table, sample->class_sizes);
    Growths growths = growths_begin(sample, growth_targets(sample, &options->common),
                                    smoothed ? SCOPE_OWN_CLASS : SCOPE_COPIES, &options->common);
    for (Growth *growth = growths.first; growth < growths.end; growth++)
        growth_choose_bases(&growths, growth, NULL);
    if (smoothed && growths.frame)
        add_noise(&growths, bandwidth);
    growths_finish(&growths);
}

const SmoteFunction RANDOM_OVERSAMPLE_FUNCTION = {
    .name = "random_oversample",
    .summary = "Grows the small classes with copies of their rows",
    PARAMETERS(SOURCE_AND_LABEL, RATIO, RANDOM_SEED, EMIT, COUNTS, ROLES_AND_FILTER, RULES,
               PARTITION_BY, SMALL_CLASSES, PARAMETER(shrinkage, REAL, .most = 1000)),
    OVERSAMPLER(random_oversample),
    .needs_only_grown_classes = true,
};
