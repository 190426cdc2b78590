/*
 * A few rows of random numbers are made to keep every known sum. They then keep just those other
 * sums that follow, which is much cheaper to see than the rank of a matrix.
 */
#include "rules/known_sums.h"

#include "support/random.h"

/* Each sum that brings in no new column uses up one row. */
enum {
    RANDOM_ROWS = 16
};

struct KnownSums {
    double *rows;
    size_t row_count, column_count;
    bool *in_sum;
};

KnownSums *known_sums_new(SmoteJob *job, size_t column_count)
{
    KnownSums *known = SMOTE_NEW(job, KnownSums, 1);
    size_t cells = RANDOM_ROWS * column_count;
    *known = (KnownSums){SMOTE_NEW(job, double, cells), RANDOM_ROWS, column_count,
                         SMOTE_NEW(job, bool, column_count)};
    for (size_t i = 0; i < cells; i++)
        known->rows[i] = random_unit(random_draw(0, i));
    return known;
}

bool known_sums_lack(const KnownSums *known, size_t column)
{
    return !known->in_sum[column];
}

static double *row_at(const KnownSums *known, size_t place)
{
    return known->rows + place * known->column_count;
}

static double imbalance_in(const double *row, const Term *terms, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += terms[i].weight > 0 ? row[terms[i].column] : -row[terms[i].column];
    return sum;
}

static const Term *new_term(const Term *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (terms[i].is_new)
            return &terms[i];
    return NULL;
}

bool known_sums_leave_open(const KnownSums *known, const Term *terms, size_t count)
{
    return new_term(terms, count) ||
           (known->row_count > 0 &&
            fabs(imbalance_in(row_at(known, known->row_count - 1), terms, count)) > 1e-6);
}

void known_sums_add(KnownSums *known, const Term *terms, size_t count)
{
    const Term *solved = new_term(terms, count);
    const double *spent = solved ? NULL : row_at(known, --known->row_count);
    for (size_t place = 0; place < known->row_count; place++) {
        double *row = row_at(known, place), imbalance = imbalance_in(row, terms, count);
        if (solved) {
            row[solved->column] -= solved->weight > 0 ? imbalance : -imbalance;
            continue;
        }
        double share = imbalance / imbalance_in(spent, terms, count);
        for (size_t i = 0; i < known->column_count; i++)
            row[i] -= share * spent[i];
    }
    for (size_t i = 0; i < count; i++)
        known->in_sum[terms[i].column] = true;
}
