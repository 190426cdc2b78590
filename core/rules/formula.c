#include "rules/formula.h"

#include <float.h>
#include <stdlib.h>

#include "rules/precision.h"
#include "support/gaussian.h"

enum {
    SHUFFLED_ROWS = 48,
    LEAST_SCALE = -9, /* of a constant's last digit, as round_to_scale() counts it */
    MOST_SCALE = 20,
};

/* A formula says little if it also fits the result of another row more often than this. */
static const double MOST_CHANCE_FITS = 0.2;

/* What one row says: its result, and its operands combined. Each has the error that it may have. */
typedef struct Sides {
    double result, result_error;
    double combined, combined_error;
} Sides;

static double float_error(const Table *table, size_t column, double number)
{
    return fabs(number) * column_float_error(&table->columns[column]);
}

double formula_leeway(const Formula *formula, const Table *table, double result)
{
    double unit = column_unit(&table->columns[formula->result]);
    double spacing = formula->precision ? precision_spacing(formula->precision, result / unit) : 0;
    return spacing * unit / 2 + float_error(table, formula->result, result);
}

/* A quotient is 0 where its divisor is, as people usually write it. */
static void multiply(Sides *sides, double number, double error, int power)
{
    for (int i = 0; i < power; i++) {
        sides->combined_error =
            sides->combined_error * (fabs(number) + error) + fabs(sides->combined) * error;
        sides->combined *= number;
    }
    for (int i = 0; i > power; i--) {
        double divisor = number == 0 ? INFINITY : number;
        sides->combined /= divisor;
        sides->combined_error = (sides->combined_error + fabs(sides->combined) * error) /
                                SMOTE_MAX(fabs(divisor) - error, fabs(divisor) / 2);
    }
}

/* `numbers` has the result's, then each operand's. NaN stands for a missing one, and spreads. */
static Sides sides_of(const Formula *formula, const Table *table, const double *numbers)
{
    double result = numbers[0] * column_unit(&table->columns[formula->result]);
    Sides sides = {result, formula_leeway(formula, table, result), formula->multiplied > 0, 0};
    for (size_t i = 0; i < formula->operand_count; i++) {
        const Operand *operand = &formula->operands[i];
        double number = numbers[i + 1] * column_unit(&table->columns[operand->column]);
        double error = fabs(operand->scale) * (float_error(table, operand->column, number) +
                                               (formula->is_approximate ? operand->rounding : 0));
        number = operand->base + operand->scale * number;
        if (i < formula->multiplied) {
            multiply(&sides, number, error, operand->power);
        } else {
            sides.combined += number;
            sides.combined_error += error;
        }
    }
    return sides;
}

static Sides sides_in_draft(const Formula *formula, const Draft *draft)
{
    double numbers[MOST_OPERANDS + 1];
    for (size_t i = 0; i <= formula->operand_count; i++)
        numbers[i] = draft_number(draft, formula->rule.columns[i]);
    return sides_of(formula, draft->table, numbers);
}

static Sides sides_in_excerpt(const Formula *formula, const Excerpt *excerpt, size_t row)
{
    double numbers[MOST_OPERANDS + 1];
    numbers[0] = excerpt->columns[formula->result].numbers[row];
    for (size_t i = 0; i < formula->operand_count; i++)
        numbers[i + 1] = excerpt->columns[formula->operands[i].column].numbers[row];
    return sides_of(formula, excerpt->table, numbers);
}

static double scaled(const Formula *formula, double combined)
{
    return formula->divides ? combined / formula->factor : combined * formula->factor;
}

static double computed(const Formula *formula, Sides sides)
{
    return scaled(formula, sides.combined) + formula->offset;
}

static double tolerance(const Formula *formula, Sides sides)
{
    return sides.result_error + scaled(formula, sides.combined_error);
}

/* A row with a missing number says nothing about the rule. */
static bool agree(const Formula *formula, Sides sides)
{
    return !(fabs(sides.result - computed(formula, sides)) > tolerance(formula, sides));
}

static bool holds(const Rule *rule, const Draft *draft)
{
    const Formula *formula = (const Formula *)rule;
    return agree(formula, sides_in_draft(formula, draft));
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Formula *formula = (Formula *)rule;
    Sides sides = sides_in_draft(formula, draft);
    formula->rounds_some_down |=
        fabs(computed(formula, sides)) - fabs(sides.result) > sides.result_error * (1 - 1e-6);
    if (agree(formula, sides))
        return true;
    formula->is_approximate = true;
    return holds(rule, draft);
}

/* SQL rounds 0.125 up to 0.13, and so do we unless the real rows show another habit. */
static void repair(const Rule *rule, Draft *draft)
{
    const Formula *formula = (const Formula *)rule;
    double number = computed(formula, sides_in_draft(formula, draft)) /
                    column_unit(&draft->table->columns[formula->result]);
    if (draft->inherited[formula->result] || isnan(number))
        return;
    if (formula->precision) {
        number *= formula->rounds_some_down ? 1 : 1 + 16 * DBL_EPSILON;
        number =
            smote_as_real(precision_round(formula->precision, smote_real(number), MOST_DECIMALS));
    }
    draft_set_number(draft, formula->result, number);
}

static void describe_multiplied(const Operand *operand, const char *name, bool is_first,
                                SmoteText *words)
{
    if (operand->power < 0)
        smote_append(words, is_first ? "1 / " : " / ");
    else if (!is_first)
        smote_append(words, " * ");
    if (operand->base == 0)
        smote_append_format(words, "%s%s", name, abs(operand->power) == 2 ? "^2" : "");
    else
        smote_append_format(words, "(1 %c %s%s)", operand->scale < 0 ? '-' : '+', name,
                            fabs(operand->scale) < 1 ? " / 100" : "");
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Formula *formula = (const Formula *)rule;
    bool bracketed =
        formula->factor != 1 && formula->operand_count > SMOTE_MAX(formula->multiplied, 1);
    smote_append_format(words, "%s = %s", rule_column_name(rule, table, 0), bracketed ? "(" : "");
    for (size_t i = 0; i < formula->operand_count; i++) {
        const char *name = rule_column_name(rule, table, i + 1);
        if (i < formula->multiplied)
            describe_multiplied(&formula->operands[i], name, i == 0, words);
        else if (formula->operands[i].scale < 0)
            smote_append_format(words, i == 0 ? "-%s" : " - %s", name);
        else
            smote_append_format(words, i == 0 ? "%s" : " + %s", name);
    }
    smote_append(words, bracketed ? ")" : "");
    if (formula->factor != 1)
        smote_append_format(words, " %c %s", formula->divides ? '/' : '*',
                            short_number(table->job, formula->factor));
    if (formula->offset != 0)
        smote_append_format(words, " %c %s", formula->offset < 0 ? '-' : '+',
                            short_number(table->job, fabs(formula->offset)));
    if (formula->is_approximate)
        smote_append(words, ", to within rounding");
}

static const RuleMethods METHODS = {RULE_FORMULA, sizeof(Formula),  holds,
                                    describe,     .repair = repair, .confirm = confirm};

void formula_add(Learner *learner, const Formula *formula)
{
    size_t columns[MOST_OPERANDS + 1] = {formula->result};
    for (size_t i = 0; i < formula->operand_count; i++)
        columns[i + 1] = formula->operands[i].column;
    Formula *added = learner_add(learner, &METHODS, columns, formula->operand_count + 1);
    Rule rule = added->rule;
    *added = *formula;
    added->rule = rule;
    added->rule.strength = STRENGTH_EQUATION;
}

/* The values that a constant may still have. */
typedef struct Interval {
    double least, most;
} Interval;

/* Keeps those x for which x * coefficient <= limit. NaN leaves all. */
static void narrow(Interval *interval, double coefficient, double limit)
{
    if (coefficient > 0 && limit / coefficient < interval->most)
        interval->most = limit / coefficient;
    else if (coefficient < 0 && limit / coefficient > interval->least)
        interval->least = limit / coefficient;
    else if (coefficient == 0 && limit < 0)
        interval->most = -INFINITY;
}

/* The number in the interval that has fewest digits. `digits` gets them, as a whole number. */
static double plainest(Interval interval, double *digits)
{
    double middle = (interval.least + interval.most) / 2, place = 1e9;
    for (int scale = LEAST_SCALE; scale <= MOST_SCALE; scale++) {
        double number = round_to_scale(middle, scale);
        *digits = rint(fabs(number) / place);
        if (number >= interval.least && number <= interval.most)
            return number;
        place /= 10;
    }
    return middle;
}

/* Looks for a positive slope of a line through `anchor` that passes near enough to every row. */
static bool fit_factor(Formula *formula, const Excerpt *excerpt, Sides anchor)
{
    Interval factors = {0, INFINITY};
    for (size_t row = 0; row < excerpt->row_count && factors.least <= factors.most; row++) {
        Sides sides = sides_in_excerpt(formula, excerpt, row);
        double rise = sides.result - anchor.result, run = sides.combined - anchor.combined;
        double rise_error = sides.result_error + anchor.result_error;
        double run_error = sides.combined_error + anchor.combined_error;
        narrow(&factors, run - run_error, rise + rise_error);
        narrow(&factors, -run - run_error, -rise + rise_error);
    }
    if (!(factors.least > 0 && factors.least <= factors.most && isfinite(factors.most)))
        return false;
    double digits, divisor = plainest((Interval){1 / factors.most, 1 / factors.least}, &digits);
    formula->factor = plainest(factors, &formula->digits);
    formula->divides = digits < formula->digits || (digits == formula->digits && divisor > 1);
    if (formula->divides) {
        formula->factor = divisor;
        formula->digits = digits;
    }
    return true;
}

static bool fit_offset(Formula *formula, const Excerpt *excerpt)
{
    Interval offsets = {-INFINITY, INFINITY};
    for (size_t row = 0; row < excerpt->row_count && offsets.least <= offsets.most; row++) {
        Sides sides = sides_in_excerpt(formula, excerpt, row);
        double offset = sides.result - scaled(formula, sides.combined);
        narrow(&offsets, 1, offset + tolerance(formula, sides));
        narrow(&offsets, -1, -offset + tolerance(formula, sides));
    }
    double digits;
    formula->offset = plainest(offsets, &digits);
    return offsets.least <= offsets.most;
}

static bool fit_constants(Formula *formula, const Excerpt *excerpt, size_t anchor_row)
{
    formula->offset = 0;
    return fit_factor(formula, excerpt, (Sides){0}) ||
           (formula->multiplied < formula->operand_count &&
            fit_factor(formula, excerpt, sides_in_excerpt(formula, excerpt, anchor_row)) &&
            fit_offset(formula, excerpt));
}

/* Each result that is not 0 fits by chance as often as results fit the operands of other rows. */
static double evidence_for(const Formula *formula, const Excerpt *excerpt)
{
    Sides rows[SHUFFLED_ROWS];
    size_t count = 0, fits = 0;
    for (size_t row = 0; row < excerpt->row_count && count < SHUFFLED_ROWS; row++) {
        rows[count] = sides_in_excerpt(formula, excerpt, row);
        count += rows[count].result != 0 && !isnan(rows[count].result + rows[count].combined);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            fits += agree(formula, (Sides){rows[i].result, rows[i].result_error, rows[j].combined,
                                           rows[j].combined_error});
    double chance = (double)(fits + 1) / ((double)count * ((double)count - 1) / 2 + 1);
    /* Equal results may have equal operands, and each constant was chosen to fit one result. */
    double results = (double)SMOTE_MIN(count, excerpt->columns[formula->result].level_count) -
                     (formula->factor != 1) - (formula->offset != 0);
    return chance > MOST_CHANCE_FITS ? 0 : -results * portable_log(chance);
}

bool formula_fit(Formula *formula, const Learner *learner, size_t anchor_row)
{
    const Excerpt *excerpt = learner->excerpt;
    formula->is_approximate = true;
    if (!fit_constants(formula, excerpt, anchor_row))
        return false;
    Formula exact = *formula;
    exact.is_approximate = false;
    /* An offset that only stands in for the rounding of the operands would bias the result. */
    if (fit_constants(&exact, excerpt, anchor_row) && (exact.offset == 0 || formula->offset != 0))
        *formula = exact;
    double tries = (double)(formula->operand_count + 1) *
                   portable_log(4.0 * (double)learner->table->column_count);
    return evidence_for(formula, excerpt) >= evidence_needed(learner) + tries;
}
