#include "synthesis/regression.h"

#include "models/ridge.h"

/* Levels have effects if their means vary this many times as much as chance would make them. */
static const double CLEAR_VARIATION = 1.5;

enum {
    LEAST_CLASS_ROWS = 10, /* for a regression of its own */
    MOST_TRIED_CHOICES = 32,
};

static void centre(double *matrix, size_t rows, size_t width)
{
    double means[SMOTE_MAX(MOST_INPUTS, MOST_TARGETS)] = {0};
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            means[i] += matrix[row * width + i];
    for (size_t i = 0; i < width; i++)
        means[i] /= (double)SMOTE_MAX(rows, 1);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            matrix[row * width + i] -= means[i];
}

static Ridge class_part(const Ridge *ridge, const size_t *class_starts, size_t class_id)
{
    size_t first = class_starts[class_id];
    return (Ridge){.rows = class_starts[class_id + 1] - first,
                   .width = ridge->width,
                   .targets = ridge->targets,
                   .inputs = ridge->inputs + first * ridge->width,
                   .residuals = ridge->residuals + first * ridge->targets,
                   .optimism = ridge->optimism + first * ridge->targets};
}

static void centre_residuals(const Ridge *ridge, const size_t *class_starts, size_t classes)
{
    for (size_t i = 0; i < classes; i++) {
        Ridge part = class_part(ridge, class_starts, i);
        centre(part.residuals, part.rows, part.targets);
    }
}

/*
 * The rows of zeros to add to each level, so that its mean is the best guess at its effect: the
 * variance within levels over that between them. Infinite if the levels do not clearly differ.
 */
static double shrinkage(const Ridge *ridge, const double *sums, const double *counts, size_t levels)
{
    double squares = 0, between = 0, rows = (double)ridge->rows, used = 0;
    for (size_t i = 0; i < ridge->rows * ridge->targets; i++)
        squares += ridge->residuals[i] * ridge->residuals[i];
    for (size_t level = 0; level < levels; level++) {
        used += counts[level] > 0;
        for (size_t i = level * ridge->targets; i < (level + 1) * ridge->targets; i++)
            between += sums[i] * sums[i] / fmax(counts[level], 1);
    }
    double within = fmax(squares - between, 0) / (rows - used);
    if (rows < 2 * used || between <= CLEAR_VARIATION * used * within)
        return INFINITY;
    return fmax(within * rows / (between - used * within), 0.1);
}

static void fit_effects(Regression *regression, const RegressionTraining *training,
                        const Ridge *ridge, size_t variable)
{
    const Subject *subject = training->subject;
    size_t levels = training->variables->items[variable].level_count + 1, targets = ridge->targets;
    const Cell *cells = subject->cells[variable];
    double *effects = smote_alloc(subject->job, levels * (targets + 1), sizeof *effects);
    double *counts = effects + levels * targets;
    for (size_t row = 0; row < ridge->rows; row++) {
        size_t level = cells[subject->positions[row]].level;
        counts[level]++;
        for (size_t target = 0; target < targets; target++)
            effects[level * targets + target] += ridge->residuals[row * targets + target];
    }
    double zeros = shrinkage(ridge, effects, counts, levels);
    if (isinf(zeros)) {
        smote_free(subject->job, effects);
        return;
    }
    for (size_t i = 0; i < levels * targets; i++)
        effects[i] /= counts[i / targets] + zeros;
    for (size_t row = 0; row < ridge->rows; row++) {
        size_t level = cells[subject->positions[row]].level;
        for (size_t target = 0, i = row * targets; target < targets; target++, i++) {
            ridge->residuals[i] -= effects[level * targets + target];
            ridge->optimism[i] += ridge->residuals[i] / (counts[level] + zeros - 1);
        }
    }
    regression->effects[regression->effect_count++] = (LevelEffects){variable, effects};
}

static void fit_wide_choices(Regression *regression, const RegressionTraining *training,
                             const Ridge *ridge)
{
    const Variable *variables = training->variables->items;
    size_t turn = (size_t)(training->subject->variable - variables), tried = 0;
    while (turn-- > 0 && tried < MOST_TRIED_CHOICES &&
           regression->effect_count < MOST_WIDE_CHOICES) {
        if (variables[turn].level_count > MOST_FLAGS) {
            smote_check(training->subject->job);
            fit_effects(regression, training, ridge, turn);
            tried++;
        }
    }
}

void regression_fit(Regression *regression, const RegressionTraining *training)
{
    const Subject *subject = training->subject;
    SmoteJob *job = subject->job;
    const size_t *starts = training->class_starts;
    size_t classes = training->variables->training.population->table->class_count;
    size_t width = regression->width, targets = regression->targets;

    double *inputs = smote_alloc(job, subject->count * width, sizeof *inputs);
    for (size_t row = 0; row < subject->count; row++)
        for (size_t i = 0; i < width; i++)
            inputs[row * width + i] =
                input_value(regression->inputs[i], subject->cells, subject->positions[row]);
    for (size_t i = 0; i < classes; i++)
        centre(inputs + starts[i] * width, starts[i + 1] - starts[i], width);
    Ridge ridge = {.rows = subject->count,
                   .width = width,
                   .targets = targets,
                   .inputs = inputs,
                   .residuals = training->residuals,
                   .optimism = smote_alloc(job, subject->count * targets, sizeof(double))};
    centre_residuals(&ridge, starts, classes);
    fit_wide_choices(regression, training, &ridge);
    centre_residuals(&ridge, starts, classes);

    double *shared = smote_alloc(job, targets * width, sizeof *shared);
    ridge_fit(job, &ridge, shared);
    regression->weights = SMOTE_NEW(job, const double *, classes);
    for (size_t i = 0; i < classes; i++) {
        Ridge part = class_part(&ridge, starts, i);
        regression->weights[i] = shared;
        if (part.rows < LEAST_CLASS_ROWS || part.rows == ridge.rows)
            continue;
        double *own = smote_alloc(job, targets * width, sizeof *own);
        ridge_fit(job, &part, memcpy(own, shared, targets * width * sizeof *own));
        regression->weights[i] = own;
    }

    for (size_t i = 0; i < subject->count * targets; i++)
        ridge.residuals[i] += ridge.optimism[i];
    smote_free(job, ridge.optimism);
    smote_free(job, inputs);
}

static void add_multiple(double *restrict sums, const double *restrict column, double weight)
{
    for (size_t row = 0; row < REGRESSION_BLOCK; row++)
        sums[row] += weight * column[row];
}

void regression_predict(const Regression *regression, const RegressionRows *rows, uint64_t targets,
                        RegressionColumn *columns)
{
    size_t width = regression->width;
    for (size_t i = 0; i < width; i++) {
        for (size_t row = 0; row < rows->count; row++)
            columns[i][row] = input_value(regression->inputs[i], rows->cells, rows->rows[row]);
        memset(columns[i] + rows->count, 0, (REGRESSION_BLOCK - rows->count) * sizeof(double));
    }
    for (size_t target = 0; target < regression->targets; target++) {
        if (!(targets >> target & 1))
            continue;
        double *sums = memset(columns[width + target], 0, sizeof *columns);
        for (size_t i = 0; i < width; i++)
            add_multiple(sums, columns[i], regression->weights[rows->class_id][target * width + i]);
        for (size_t i = 0; i < regression->effect_count; i++) {
            const LevelEffects *effects = &regression->effects[i];
            const Cell *cells = rows->cells[effects->variable];
            for (size_t row = 0; row < rows->count; row++)
                sums[row] +=
                    effects->by_level[cells[rows->rows[row]].level * regression->targets + target];
        }
    }
}
