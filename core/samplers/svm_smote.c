/* SVM-SMOTE: Nguyen, Cooper and Kamei (2011). */
#include "models/svm.h"
#include "samplers/border.h"
#include "samplers/growth.h"

struct Options {
    SamplerOptions common;
    int64_t k, m;
    double out_step;
};

enum {
    MOST_PAIRED_CLASSES = 16
};

/* What the categories add to the mean squared distance, from pairs half the frame apart. */
static double mean_mismatches(const Frame *frame, const Metric *metric)
{
    size_t width = metric->categories, mismatches = 0;
    for (size_t i = 0; i < frame->count && width > 0; i++) {
        smote_check_step(frame->sample->table->job, i);
        const uint32_t *one = frame->codes + frame->order[i] * width;
        const uint32_t *other =
            frame->codes + frame->order[(i + frame->count / 2) % frame->count] * width;
        for (size_t j = 0; j < width; j++)
            mismatches += one[j] != other[j];
    }
    return (double)mismatches / (double)frame->count * metric->mismatch;
}

/*
 * scikit-learn's gamma='scale': 1 / (columns * the variance of all their numbers together). Unless
 * the columns are standardised, that variance includes the differences among their means.
 */
static double kernel_gamma(const Frame *frame, const Metric *metric, int scale)
{
    SmoteJob *job = frame->sample->table->job;
    Spread *spreads = SMOTE_NEW(job, Spread, metric->numbers);
    Points everyone = frame_points(frame);
    spreads_measure(job, &everyone, metric->numbers, spreads);
    double grand_mean = 0, total = mean_mismatches(frame, metric) / 2;
    for (size_t j = 0; j < metric->numbers; j++)
        grand_mean += spreads[j].mean * metric->weights[j] / (double)metric->numbers;
    for (size_t j = 0; j < metric->numbers; j++) {
        double within = spreads[j].deviation * metric->weights[j];
        double between = spreads[j].mean * metric->weights[j] - grand_mean;
        total += within * within + (scale == SCALE_NONE ? between * between : 0);
    }
    return isnormal(total) ? 1 / total : 0;
}

static Points other_classes(const Frame *frame, ClassId class_id)
{
    const Table *table = frame->sample->table;
    bool *others = SMOTE_NEW(table->job, bool, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        others[i] = i != class_id;
    return frame_points_of(frame, others);
}

/*
 * A flag for each point. Each class that grows is set against each other one, as in LIBSVM; or
 * against all the others together, where the pairs would be too many or too large.
 */
static const bool *find_support_vectors(const Growths *growths, int scale)
{
    const Frame *frame = growths->frame;
    const Table *table = growths->sample->table;
    bool *support = SMOTE_NEW(table->job, bool, frame->count);
    SmoteMark mark = smote_mark(table->job);
    const Points *classes = frame_points_by_class(frame, NULL);
    size_t present = count_classes_present(growths->sample);
    bool in_pairs = present <= MOST_PAIRED_CLASSES && frame->count <= SVM_MOST_FITTED;

    SvmProblem problem = {.metric = &growths->first->metric};
    problem.gamma = kernel_gamma(frame, problem.metric, scale);
    for (const Growth *growth = growths->first; growth < growths->end && present > 1; growth++) {
        SmoteMark own = smote_mark(table->job);
        problem.positives = growth->members;
        problem.stream = growth->stream;
        for (size_t i = 0; i < table->class_count && in_pairs; i++) {
            problem.negatives = classes[i];
            if (i != growth->class_id && classes[i].count > 0)
                svm_mark_support(table->job, &problem, support);
        }
        if (!in_pairs) {
            problem.negatives = other_classes(frame, growth->class_id);
            svm_mark_support(table->job, &problem, support);
        }
        smote_release(table->job, own);
    }
    smote_release(table->job, mark);
    return support;
}

static void svm_smote(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    Growths growths = growths_begin(sample, growth_targets(sample, &options->common),
                                    SCOPE_WHOLE_TABLE, &options->common);
    const Frame *frame = growths.frame;
    if (!frame)
        return;
    size_t m = (size_t)options->m;
    const bool *support = find_support_vectors(&growths, options->common.scale);
    const uint16_t *foreign = count_other_class_neighbors(
        &(BorderSearch){frame, &growths.first->metric, growths.grown, .m = m});
    uint16_t *is_base = SMOTE_NEW(table->job, uint16_t, frame->count);
    bool *safe = SMOTE_NEW(table->job, bool, frame->count);
    for (size_t point = 0; point < frame->count; point++) {
        Border border = border_of(frame, foreign[point], m);
        is_base[point] = support[point] && border != BORDER_NOISE;
        safe[point] = support[point] && border == BORDER_SAFE;
    }

    growths.steps_away = safe;
    growths.out_step = options->out_step;
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        if (!growth_choose_bases(&growths, growth, is_base))
            smote_notice(table->job,
                         "class %s has no support vector that is not noise, so all of its rows "
                         "serve evenly as bases",
                         table_quote_class(table, growth->class_id));
        growth_choose_partners(&growths, growth, &growth->members, (size_t)options->k);
    }
    growths_finish(&growths);
}

const SmoteFunction SVM_SMOTE_FUNCTION = {
    .name = "svm_smote",
    .summary = "Like smote, from the support vectors, stepping outward where there is room",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), TAKES_NEIGHBORS(m, 10),
               PARAMETER(out_step, REAL, .default_text = "0.5", .most = 10), INTERPOLATION_OPTIONS),
    OVERSAMPLER(svm_smote),
};
