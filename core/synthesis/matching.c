#include "synthesis/matching.h"

#include "models/design.h"
#include "models/ridge.h"

/* In deviations. Past this a number counts as no further out, or one outlier would lead the rest.
 */
static const double FARTHEST = 3;
static const double PENALTY = 0.01;

enum {
    MOST_TERMS = 128,
    MOST_LEVELS = 50, /* of a category that has flags */
    MOST_ROWS = 4000, /* that the covariance is taken from */
};

/* A number in deviations, or a flag. */
typedef struct Term {
    enum {
        TERM_NUMBER,
        TERM_GAP,
        TERM_CODE
    } kind;
    size_t feature;
    uint32_t code;
} Term;

struct Matching {
    const Population *population;
    Term *terms;
    size_t width;
    double *factor;   /* of the covariance within classes */
    double *means;    /* for each class */
    double *excesses; /* for each class: the whitened sum of its chosen rows, less their due */
};

static void read_terms(const Matching *matching, Features row, double *values)
{
    for (size_t i = 0; i < matching->width; i++) {
        const Term *term = &matching->terms[i];
        if (term->kind == TERM_CODE) {
            values[i] = row.codes[term->feature] == term->code;
            continue;
        }
        const Spread *spread = &matching->population->spreads[term->feature];
        double number = (row.numbers[term->feature] - spread->mean) / spread->deviation;
        values[i] = isnan(row.numbers[term->feature]) ? term->kind == TERM_GAP
                    : term->kind == TERM_GAP          ? 0
                                                      : fmax(-FARTHEST, fmin(number, FARTHEST));
    }
}

static void add_term(Matching *matching, Term term)
{
    if (matching->width < MOST_TERMS)
        matching->terms[matching->width++] = term;
}

static void choose_terms(Matching *matching)
{
    const Population *population = matching->population;
    for (size_t i = 0; i < population->table->numbers; i++) {
        if (population->spreads[i].deviation > 0)
            add_term(matching, (Term){.kind = TERM_NUMBER, .feature = i});
        if (population->spreads[i].present < population->table->row_count)
            add_term(matching, (Term){.kind = TERM_GAP, .feature = i});
    }
    for (size_t i = 0; i < population->table->categories; i++) {
        size_t codes = population->frame->levels[i].count;
        for (uint32_t code = 1; code < codes && codes <= MOST_LEVELS; code++)
            if (population->maskings[i].crowded[code])
                add_term(matching, (Term){TERM_CODE, i, code});
    }
}

static void read_offsets(const Matching *matching, Features row, size_t class_id, double *values)
{
    read_terms(matching, row, values);
    for (size_t i = 0; i < matching->width; i++)
        values[i] -= matching->means[class_id * matching->width + i];
}

Matching *matching_new(const Training *training)
{
    const Table *table = training->population->table;
    SmoteJob *job = table->job;
    Matching *matching = SMOTE_NEW(job, Matching, 1);
    matching->population = training->population;
    matching->terms = SMOTE_NEW(job, Term, MOST_TERMS);
    choose_terms(matching);
    size_t width = matching->width, step = training->count / MOST_ROWS + 1;
    matching->means = smote_alloc(job, table->class_count * width, sizeof(double));
    matching->excesses = smote_alloc(job, table->class_count * width, sizeof(double));
    matching->factor = smote_alloc(job, width * width, sizeof(double));

    double values[MOST_TERMS];
    for (size_t position = 0; position < training->count; position++) {
        smote_check_step(job, position);
        ClassId class_id = table->row_classes[training->rows[position]];
        read_terms(matching, training_features(training, position), values);
        for (size_t i = 0; i < width; i++)
            matching->means[class_id * width + i] +=
                values[i] / (double)training_class_size(training, class_id);
    }
    double *products = smote_alloc(job, width * width, sizeof *products);
    size_t rows = 0;
    for (size_t position = 0; position < training->count; position += step, rows++) {
        smote_check(job);
        read_offsets(matching, training_features(training, position),
                     table->row_classes[training->rows[position]], values);
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j <= i; j++)
                products[i * width + j] += values[i] * values[j];
    }
    ridge_factor(products, width, PENALTY * (double)rows, matching->factor);
    return matching;
}

/* By the dot product alone. The length of the new sum would favour rows near the mean. */
size_t matching_choose(Matching *matching, ClassId class_id,
                       const Features candidates[MATCHING_CHOICES])
{
    size_t width = matching->width, best = 0;
    double *excess = matching->excesses + class_id * width;
    double offsets[MATCHING_CHOICES][MOST_TERMS], products[MATCHING_CHOICES];
    for (size_t i = 0; i < MATCHING_CHOICES; i++) {
        read_offsets(matching, candidates[i], class_id, offsets[i]);
        ridge_whiten(matching->factor, width, offsets[i]);
        products[i] = dot_product(offsets[i], excess, width);
        best = products[i] < products[best] ? i : best;
    }
    for (size_t i = 0; i < width; i++)
        excess[i] += offsets[best][i];
    return best;
}
