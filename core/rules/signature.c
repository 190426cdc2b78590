#include "rules/signature.h"

#include "support/gaussian.h"

static double probed(const Probe *probe, size_t column, size_t place)
{
    return probe->excerpt->columns[column].numbers[probe->rows[place]] *
           column_unit(&probe->excerpt->table->columns[column]);
}

/* The results differ, and are not 0, so that no factor is. */
bool probe_choose(Probe *probe, const Excerpt *excerpt, const uint32_t *rows,
                  const Formula *formula)
{
    size_t count = 0;
    probe->excerpt = excerpt;
    for (size_t i = 0; i < excerpt->row_count && count < PROBED_ROWS; i++) {
        probe->rows[count] = rows[i];
        double result = probe->results[count] = probed(probe, formula->result, count);
        bool is_new = result != 0 && !isnan(result);
        for (size_t j = 0; j < count; j++)
            is_new &= result != probe->results[j];
        probe->leeways[count] = formula_leeway(formula, excerpt->table, result);
        count += is_new;
    }
    return count == PROBED_ROWS;
}

/* The logarithm of the ratio between two rows. */
static Signature ratio_signature(const double *numbers, const double *errors)
{
    /* Up to a half, a relative error moves a logarithm by less than this many times itself. */
    static const double STRETCH = 1.5;
    Signature signature;
    for (size_t i = 0; i < SIGNATURE_TESTS; i++) {
        double ratio = fabs(numbers[i] / numbers[i + 1]);
        signature.values[i] = ratio > 0 && isfinite(ratio) ? portable_log(ratio) : NAN;
        signature.slacks[i] =
            STRETCH * (errors[i] / fabs(numbers[i]) + errors[i + 1] / fabs(numbers[i + 1]));
    }
    return signature;
}

Signature signature_of_result(const Probe *probe)
{
    return signature_times(ratio_signature(probe->results, probe->leeways), -1);
}

/* Multiplies `numbers` by the operand, without its power, and lets their `errors` grow. */
static void multiply_by(const Probe *probe, const Operand *operand, double *numbers, double *errors)
{
    double float_error = column_float_error(&probe->excerpt->table->columns[operand->column]);
    for (size_t i = 0; i < PROBED_ROWS; i++) {
        double number = probed(probe, operand->column, i);
        double error = fabs(operand->scale) * (operand->rounding + fabs(number) * float_error);
        number = operand->base + operand->scale * number;
        errors[i] = errors[i] * fabs(number) + fabs(numbers[i]) * error;
        numbers[i] *= number;
    }
}

Signature signature_of_factor(const Probe *probe, const Operand *operand)
{
    double numbers[PROBED_ROWS] = {1, 1, 1, 1, 1}, errors[PROBED_ROWS] = {0};
    multiply_by(probe, operand, numbers, errors);
    return ratio_signature(numbers, errors);
}

/* The area of the triangle that three rows make, when the result is plotted against the term. */
Signature signature_of_term(const Probe *probe, const Operand *operands, size_t count)
{
    double numbers[PROBED_ROWS] = {1, 1, 1, 1, 1}, errors[PROBED_ROWS] = {0};
    for (size_t i = 0; i < count; i++)
        multiply_by(probe, &operands[i], numbers, errors);
    Signature signature = {0};
    for (size_t test = 0; test < SIGNATURE_TESTS; test++) {
        for (size_t i = 0; i < 3; i++) {
            size_t own = test + i, next = test + (i + 1) % 3, last = test + (i + 2) % 3;
            double rise = probe->results[next] - probe->results[last];
            signature.values[test] += numbers[own] * rise;
            signature.slacks[test] += errors[own] * fabs(rise) +
                                      probe->leeways[own] * fabs(numbers[next] - numbers[last]);
        }
    }
    return signature;
}
