/* Vectors of length 1, such as embeddings: an array, or a run of columns. */
#include "rules/kinds.h"
#include "rules/precision.h"
#include "support/gaussian.h"

/* In the squared length. Models often compute in 16 bits, and the rounding comes on top. */
static const double FLOAT_TOLERANCE = 2e-3, ROUNDING_TOLERANCE = 3, MOST_TOLERANCE = 0.05;

typedef struct UnitLength {
    Rule rule;
    double tolerance;
} UnitLength;

/* NaN if a number is missing. */
static double squared_length(const Draft *draft, size_t index)
{
    const Column *column = &draft->table->columns[index];
    double sum = 0;
    for (size_t i = column->feature; i < column->feature + column->width; i++) {
        double number = real_or_nan(draft->numbers[i]);
        sum += number * number;
    }
    return sum;
}

/* A vector of zeros, as for an empty text, has no direction to keep. */
static bool is_unit(double squared, double tolerance)
{
    return squared == 0 || !(fabs(squared - 1) > tolerance);
}

static bool holds(const Rule *rule, const Draft *draft)
{
    double squared = 0;
    for (size_t i = 0; i < rule->column_count; i++)
        squared += squared_length(draft, rule->columns[i]);
    return is_unit(squared, ((const UnitLength *)rule)->tolerance);
}

static void scale_column(Draft *draft, size_t index, double factor)
{
    const Column *column = &draft->table->columns[index];
    const Precision *precision = draft->rules->columns[index].precision;
    for (size_t i = column->feature; i < column->feature + column->width; i++) {
        SmoteValue scaled = smote_real(smote_as_real(draft->numbers[i]) * factor);
        draft->numbers[i] = precision ? precision_round(precision, scaled, MOST_DECIMALS) : scaled;
    }
}

static void repair(const Rule *rule, Draft *draft)
{
    double fixed = 0, free = 0;
    for (size_t i = 0; i < rule->column_count; i++)
        *(draft->inherited[rule->columns[i]] ? &fixed : &free) +=
            squared_length(draft, rule->columns[i]);
    if (!(fixed < 1 && free > 0))
        return;
    double factor = sqrt((1 - fixed) / free);
    for (size_t i = 0; i < rule->column_count; i++)
        if (!draft->inherited[rule->columns[i]])
            scale_column(draft, rule->columns[i], factor);
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const char *first = rule_column_name(rule, table, 0);
    if (rule->column_count == 1)
        smote_append_format(words, "%s has length 1", first);
    else
        smote_append_format(words, "%s %s %s form a vector of length 1", first,
                            rule->column_count == 2 ? "and" : "to",
                            rule_column_name(rule, table, rule->column_count - 1));
}

static const RuleMethods METHODS = {RULE_UNIT_LENGTH, sizeof(UnitLength), holds, describe,
                                    .repair = repair};

static double tolerance_for(const Learner *learner, size_t column)
{
    const Precision *precision = learner->columns[column].precision;
    double rounding = precision ? precision_plain_spacing(precision) : 0;
    return SMOTE_MIN(FLOAT_TOLERANCE + ROUNDING_TOLERANCE * rounding, MOST_TOLERANCE);
}

/* `squares` has each row's squared length. */
static bool add_if_unit(Learner *learner, const size_t *columns, size_t count,
                        const double *squares)
{
    double tolerance = tolerance_for(learner, columns[0]), error = 0;
    size_t rows = 0;
    for (size_t row = 0; row < learner->excerpt->row_count; row++) {
        if (!is_unit(squares[row], tolerance))
            return false;
        rows += squares[row] > 0;
        error = squares[row] > 0 ? SMOTE_MAX(error, fabs(squares[row] - 1)) : error;
    }
    /* By chance, the squared length of d numbers varies by about 1 / sqrt(d). */
    size_t width = count * learner->table->columns[columns[0]].width;
    double evidence = -(double)rows * portable_log(error * sqrt((double)width) + 1e-9);
    if (rows < 3 || evidence < ENOUGH_EVIDENCE + portable_log((double)learner->table->column_count))
        return false;
    UnitLength *rule = learner_add(learner, &METHODS, columns, count);
    rule->tolerance = tolerance;
    return true;
}

static void add_squares(const Learner *learner, size_t column, size_t rows, double *squares)
{
    size_t width = learner->table->columns[column].width;
    const double *numbers = learner->excerpt->columns[column].numbers;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = row * width; i < (row + 1) * width; i++)
            squares[row] += numbers[i] * numbers[i];
}

static bool try_columns(Learner *learner, const size_t *columns, size_t count, double *squares)
{
    size_t rows = learner->excerpt->row_count;
    smote_check(learner->table->job);
    memset(squares, 0, rows * sizeof *squares);
    for (size_t i = 0; i < count; i++)
        add_squares(learner, columns[i], rows, squares);
    return add_if_unit(learner, columns, count, squares);
}

/* Over the rows that have a number. */
static double mean_square(const ExcerptColumn *column)
{
    double sum = 0;
    for (size_t level = 0; level < column->level_count; level++)
        sum += column->values[level] * column->values[level] * column->level_rows[level];
    return sum / (double)column->present;
}

/* Whether the first rows allow the run, which spares most runs a pass over all. */
static bool starts_as_unit(const Learner *learner, const size_t *columns, size_t count)
{
    double squares[4] = {0};
    size_t rows = SMOTE_MIN(SMOTE_COUNT_OF(squares), learner->excerpt->row_count);
    for (size_t i = 0; i < count; i++)
        add_squares(learner, columns[i], rows, squares);
    for (size_t row = 0; row < rows; row++)
        if (!is_unit(squares[row], tolerance_for(learner, columns[0])))
            return false;
    return true;
}

/* Each start has one end, at which the mean squares come nearest to 1. */
static void find_runs(Learner *learner, const size_t *columns, size_t count, double *squares)
{
    double *sums = SMOTE_NEW(learner->table->job, double, count + 1);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + mean_square(&learner->excerpt->columns[columns[i]]);
    for (size_t start = 0, end = 0; start + 2 <= count; start++) {
        smote_check_step(learner->table->job, start);
        end = SMOTE_MAX(end, start + 2);
        while (end < count &&
               fabs(sums[end + 1] - sums[start] - 1) <= fabs(sums[end] - sums[start] - 1))
            end++;
        if (starts_as_unit(learner, columns + start, end - start) &&
            try_columns(learner, columns + start, end - start, squares))
            start = end - 1;
    }
}

void find_unit_lengths(Learner *learner)
{
    const Table *table = learner->table;
    double *squares = SMOTE_NEW(table->job, double, learner->excerpt->row_count);
    size_t *columns = SMOTE_NEW(table->job, size_t, table->column_count), count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *held = &learner->excerpt->columns[i];
        if (!held->values || held->integers || held->level_count == 0 || held->values[0] < -1 ||
            held->values[held->level_count - 1] > 1)
            continue;
        if (table->columns[i].width > 1)
            try_columns(learner, &i, 1, squares);
        else if (held->levels)
            columns[count++] = i;
    }
    find_runs(learner, columns, count, squares);
}
