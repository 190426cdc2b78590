#include "synthesis/anchors.h"

#include "models/design.h"
#include "support/gaussian.h"

/*
 * An anchor must leave less than this share of the quantity's own variation. Two numbers may be
 * close by accident, and an anchored one does not keep its own distribution exactly.
 */
static const double CLOSE_TIMES = 0.5, CLOSE_NUMBERS = 0.1;
/* A more intricate anchor must cut the error of a simpler one to this share. */
static const double WORTH_REPLACING = 0.5;
/* Two terms whose squared correlation is within this of 1 are as good as one. */
static const double COLLINEAR = 1e-6;

enum {
    MOST_TRIED = 64, /* of the latest numbers, as they are */
    MOST_FITTED = 24,
    LEAST_ROWS_TO_FIT = 30,
};

static double term_value(bool is_product, const struct AnchorTerm *term, Features row)
{
    double number = row.numbers[term->feature];
    if (is_product)
        return portable_log(number > 0 ? number : term->fallback);
    return isnan(number) ? term->fallback : number;
}

static double anchor_value(const Anchor *anchor, Features row)
{
    double sum = anchor->constant;
    for (size_t i = 0; i < anchor->term_count; i++)
        sum += anchor->terms[i].weight * term_value(anchor->is_product, &anchor->terms[i], row);
    return anchor->is_product ? portable_exp(sum) : sum;
}

double anchor_remove(const Anchor *anchor, Features row, double number)
{
    double value = anchor_value(anchor, row);
    double offset = anchor->is_product ? number / value : number - value;
    /* A row that the search did not see may underflow or overflow. It counts as on its anchor. */
    return isfinite(offset) ? offset : anchor->is_product ? 1 : 0;
}

double anchor_restore(const Anchor *anchor, Features row, double offset)
{
    double value = anchor_value(anchor, row);
    return anchor->is_product ? offset * value : offset + value;
}

static double miss(const AnchorSearch *search, const Anchor *anchor, size_t row)
{
    return search->rows[row].numbers[search->column->feature] -
           anchor_value(anchor, search->rows[row]);
}

double anchor_error(const AnchorSearch *search, const Anchor *anchor)
{
    double mean = 0, deviation = 0, count = (double)search->row_count;
    for (size_t row = 0; row < search->row_count; row++)
        mean += miss(search, anchor, row) / count;
    for (size_t row = 0; row < search->row_count; row++)
        deviation += fabs(miss(search, anchor, row) - mean) / count;
    return deviation;
}

static struct AnchorTerm term_for(const AnchorSearch *search, const Column *column)
{
    return (struct AnchorTerm){column->feature, 1,
                               search->population->spreads[column->feature].mean};
}

/* A term over the search's rows, centred and brought to length 1. */
typedef struct Regressor {
    struct AnchorTerm term;
    double *values;
    double mean, length;
} Regressor;

/* Returns false if the column cannot serve. */
static bool read_regressor(const AnchorSearch *search, const Column *column, bool is_product,
                           Regressor *regressor)
{
    const Spread *spread = &search->population->spreads[column->feature];
    if (is_product && (column->role == ROLE_TIME || spread->least < 0 || spread->mean <= 0))
        return false;
    size_t count = search->row_count;
    double *values = SMOTE_NEW(search->population->table->job, double, count);
    *regressor = (Regressor){.term = term_for(search, column), .values = values};
    for (size_t row = 0; row < count; row++) {
        values[row] = term_value(is_product, &regressor->term, search->rows[row]);
        regressor->mean += (values[row] - regressor->mean) / (double)(row + 1);
    }
    for (size_t row = 0; row < count; row++)
        values[row] -= regressor->mean;
    regressor->length = sqrt(dot_product(values, values, count));
    for (size_t row = 0; row < count; row++)
        values[row] /= regressor->length;
    return isnormal(regressor->length);
}

/* `weight` is that between the standardised values. */
static void add_term(Anchor *anchor, const Regressor *target, const Regressor *input, double weight)
{
    struct AnchorTerm *term = &anchor->terms[anchor->term_count++];
    *term = input->term;
    term->weight = weight * target->length / input->length;
    anchor->constant -= term->weight * input->mean;
}

/*
 * Writes the least-squares anchors of one term and of two. Every pair is tried, since neither a
 * date of birth nor an age says anything alone about the date of a visit.
 */
static void fit_anchors(const AnchorSearch *search, bool is_product, Anchor *single, Anchor *pair)
{
    Regressor target, inputs[MOST_FITTED];
    if (search->row_count < LEAST_ROWS_TO_FIT ||
        !read_regressor(search, search->column, is_product, &target))
        return;
    size_t count = 0, rows = search->row_count;
    for (size_t i = search->earlier_count - SMOTE_MIN(search->earlier_count, MOST_FITTED);
         i < search->earlier_count; i++)
        count += read_regressor(search, search->earlier[i], is_product, &inputs[count]);

    const Anchor blank = {.is_product = is_product, .constant = target.mean};
    double correlations[MOST_FITTED], best_single = 0, best_pair = 0;
    for (size_t i = 0; i < count; i++) {
        double own = correlations[i] = dot_product(inputs[i].values, target.values, rows);
        if (own * own > best_single) {
            best_single = own * own;
            *single = blank;
            add_term(single, &target, &inputs[i], own);
        }
        for (size_t j = 0; j < i; j++) {
            double between = dot_product(inputs[i].values, inputs[j].values, rows);
            double apart = 1 - between * between;
            double first = (own - between * correlations[j]) / apart;
            double second = (correlations[j] - between * own) / apart;
            double explained = first * own + second * correlations[j];
            if (apart > COLLINEAR && explained > best_pair) {
                best_pair = explained;
                *pair = blank;
                add_term(pair, &target, &inputs[i], first);
                add_term(pair, &target, &inputs[j], second);
            }
        }
    }
}

Anchor anchor_find(const AnchorSearch *search)
{
    SmoteJob *job = search->population->table->job;
    bool is_time = search->column->role == ROLE_TIME;
    Anchor best = {0};
    double needed = anchor_error(search, &best) * (is_time ? CLOSE_TIMES : CLOSE_NUMBERS);
    /* A plain difference comes first, since it keeps whole days and cents whole. */
    for (size_t i = search->earlier_count - SMOTE_MIN(search->earlier_count, MOST_TRIED);
         i < search->earlier_count; i++) {
        Anchor plain = {.term_count = 1, .terms = {term_for(search, search->earlier[i])}};
        bool is_alike = (search->earlier[i]->role == ROLE_TIME) == is_time;
        double error = is_alike ? anchor_error(search, &plain) : INFINITY;
        if (error < needed) {
            needed = error;
            best = plain;
        }
    }
    needed *= best.term_count > 0 ? WORTH_REPLACING : 1;

    Anchor fitted[4] = {{0}}; /* from the simplest on */
    SmoteMark mark = smote_mark(job);
    fit_anchors(search, false, &fitted[0], &fitted[2]);
    fit_anchors(search, true, &fitted[1], &fitted[3]);
    smote_release(job, mark);
    for (size_t i = 0; i < SMOTE_COUNT_OF(fitted); i++) {
        double error = anchor_error(search, &fitted[i]);
        if (error < needed) {
            needed = error * WORTH_REPLACING;
            best = fitted[i];
        }
    }
    return best;
}
