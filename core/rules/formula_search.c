/*
 * Proposes formulas, for formula_fit() to test. A few rows give each operand a signature, from
 * which the formula's constants have dropped out, and the signatures of a true formula add up to 0.
 * So most combinations of operands are turned away by one addition.
 */
#include "rules/equations.h"
#include "rules/formula.h"
#include "rules/precision.h"
#include "support/gaussian.h"
#include "support/sort.h"

enum {
    PROBED_ROWS = 3,
    LEAST_RESULTS = 6, /* different ones */
    /* With more columns than this, and for three operands or more, only the nearest columns are
     * tried. */
    MOST_COLUMNS_TRIED = 64,
    NEAREST_COLUMNS = 10,
    MOST_FORMS = 6, /* in which one column may be an operand */
    MOST_FORMULAS_PER_RESULT = 8,
    MOST_EQUATIONS = 128,
    LEAST_ROUNDED_TERMS = 3,
};

/* `slack` is how far rounding may have moved the signature. */
typedef struct Signature {
    double value, slack;
} Signature;

typedef struct FormulaSearch {
    Learner *learner;
    size_t *columns; /* those that could be a result or an operand */
    size_t column_count;
    bool *in_sum;   /* for each column of the table */
    uint32_t *rows; /* of the excerpt, those with fewest missing numbers first */
    Formula *found;
    size_t found_count;

    /* For the result that is searched now. */
    Formula formula;
    size_t place, first_found;
    size_t probed_rows[PROBED_ROWS];
    double results[PROBED_ROWS], leeways[PROBED_ROWS];
    /* All but the last operand of a formula come from the first `plain_count` of these. */
    Operand operands[MOST_COLUMNS_TRIED * MOST_FORMS];
    Signature signatures[MOST_COLUMNS_TRIED * MOST_FORMS];
    size_t operand_count, plain_count;
} FormulaSearch;

static double probed(const FormulaSearch *search, size_t column, size_t probe)
{
    return search->learner->excerpt->columns[column].numbers[search->probed_rows[probe]] *
           column_unit(&search->learner->table->columns[column]);
}

/* A whole number is taken to be a count, and exact, except among many terms, as in percentages. */
static Operand operand_of(const FormulaSearch *search, size_t column, size_t operand_count)
{
    const Precision *precision = search->learner->columns[column].precision;
    double unit = column_unit(&search->learner->table->columns[column]);
    double spacing = precision ? precision_plain_spacing(precision) * unit : 0;
    bool is_rounded =
        spacing < 1 || (search->formula.multiplied == 0 && operand_count >= LEAST_ROUNDED_TERMS &&
                        search->learner->excerpt->columns[column].level_count > FEW_VALUES);
    return (Operand){column, .scale = 1, .power = 1, .rounding = is_rounded ? spacing / 2 : 0};
}

static double error_at(const FormulaSearch *search, const Operand *operand, double number)
{
    return operand->rounding +
           fabs(number) * column_float_error(&search->learner->table->columns[operand->column]);
}

/* In a product, the logarithm of the ratio between two rows. */
static Signature ratio_signature(const double numbers[2], const double errors[2])
{
    return (Signature){portable_log(fabs(numbers[0] / numbers[1])),
                       1.5 * (errors[0] / fabs(numbers[0]) + errors[1] / fabs(numbers[1]))};
}

static Signature factor_signature(const FormulaSearch *search, const Operand *operand)
{
    double numbers[2], errors[2];
    for (size_t i = 0; i < 2; i++) {
        double number = probed(search, operand->column, i);
        numbers[i] = operand->base + operand->scale * number;
        errors[i] = fabs(operand->scale) * error_at(search, operand, number);
    }
    return ratio_signature(numbers, errors);
}

/* In a sum, the area of the triangle that three rows make when the result is plotted against it. */
static Signature area_signature(const FormulaSearch *search, const double numbers[PROBED_ROWS],
                                const double errors[PROBED_ROWS])
{
    Signature signature = {0};
    for (size_t i = 0; i < PROBED_ROWS; i++) {
        size_t next = (i + 1) % PROBED_ROWS, last = (i + 2) % PROBED_ROWS;
        double rise = search->results[next] - search->results[last];
        signature.value += numbers[i] * rise;
        signature.slack +=
            errors[i] * fabs(rise) + search->leeways[i] * fabs(numbers[next] - numbers[last]);
    }
    return signature;
}

/* Of a term that is the product of `count` plain operands. */
static Signature term_signature(const FormulaSearch *search, const Operand *operands, size_t count)
{
    double numbers[PROBED_ROWS] = {1, 1, 1}, errors[PROBED_ROWS] = {0};
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        for (size_t i = 0; i < PROBED_ROWS; i++) {
            double number = probed(search, operand->column, i);
            errors[i] =
                errors[i] * fabs(number) + fabs(numbers[i]) * error_at(search, operand, number);
            numbers[i] *= number;
        }
    }
    return area_signature(search, numbers, errors);
}

static void offer(FormulaSearch *search, Operand operand, Signature signature)
{
    if (!isfinite(signature.value + signature.slack))
        return;
    search->signatures[search->operand_count] = signature;
    search->operands[search->operand_count++] = operand;
}

/* The other forms of a plain factor: powers, and a rate that is added or taken off. */
static void offer_other_forms(FormulaSearch *search, Operand plain, Signature signature)
{
    static const int POWERS[] = {-1, 2, -2};
    for (size_t i = 0; i < SMOTE_COUNT_OF(POWERS); i++) {
        Operand raised = plain;
        raised.power = POWERS[i];
        offer(search, raised,
              (Signature){signature.value * raised.power, signature.slack * abs(raised.power)});
    }
    const ExcerptColumn *held = &search->learner->excerpt->columns[plain.column];
    double most = held->values[held->level_count - 1];
    for (int sign = -1; sign <= 1 && held->values[0] >= 0 && most <= 100; sign += 2) {
        Operand rate = {plain.column, 1, sign * (most <= 1 ? 1 : 0.01), 1, plain.rounding};
        offer(search, rate, factor_signature(search, &rate));
    }
}

static void offer_operands(FormulaSearch *search, bool is_product, size_t size)
{
    size_t count = search->column_count;
    size_t width =
        size < 3 && count <= MOST_COLUMNS_TRIED ? count : SMOTE_MIN(count, NEAREST_COLUMNS + 1);
    size_t first = SMOTE_MIN(search->place - SMOTE_MIN(search->place, width / 2), count - width);
    Operand plain[MOST_COLUMNS_TRIED];
    Signature signatures[MOST_COLUMNS_TRIED];
    size_t others = 0;
    search->operand_count = 0;
    for (size_t place = first; place < first + width; place++) {
        if (place == search->place)
            continue;
        plain[others] = operand_of(search, search->columns[place], size);
        signatures[others] = is_product ? factor_signature(search, &plain[others])
                                        : term_signature(search, &plain[others], 1);
        offer(search, plain[others], signatures[others]);
        others++;
    }
    search->plain_count = search->operand_count;
    for (size_t i = 0; i < others; i++) {
        if (is_product) {
            offer_other_forms(search, plain[i], signatures[i]);
        } else {
            plain[i].scale = -1;
            offer(search, plain[i], (Signature){-signatures[i].value, signatures[i].slack});
            search->plain_count = search->operand_count;
        }
    }
}

static bool has_operand(const Formula *formula, size_t count, size_t column)
{
    for (size_t i = 0; i < count; i++)
        if (formula->operands[i].column == column)
            return true;
    return false;
}

/* A nearly constant operand, or a proportional one, can be added to any true formula. */
static bool pads_exact_formula(const FormulaSearch *search)
{
    const Formula *formula = &search->formula;
    for (size_t i = search->first_found; i < search->found_count; i++) {
        const Formula *shorter = &search->found[i];
        bool pads = !shorter->is_approximate && shorter->operand_count < formula->operand_count;
        for (size_t j = 0; pads && j < shorter->operand_count; j++)
            pads = has_operand(formula, formula->operand_count, shorter->operands[j].column);
        if (pads)
            return true;
    }
    return false;
}

static void propose(FormulaSearch *search, size_t operand_count)
{
    Formula *formula = &search->formula;
    formula->operand_count = operand_count;
    for (size_t i = 0; i < operand_count; i++)
        if (has_operand(formula, i, formula->operands[i].column))
            return;
    if (search->found_count - search->first_found == MOST_FORMULAS_PER_RESULT ||
        pads_exact_formula(search) ||
        !formula_fit(formula, search->learner, search->probed_rows[0]))
        return;
    /* What looks like rounding is then the smallest term of the exact sum. */
    if (formula->is_approximate && formula->multiplied < operand_count &&
        search->in_sum[formula->result])
        return;
    double size = excerpt_mean_size(search->learner->excerpt, formula->result);
    if (formula->precision)
        formula->coarseness = formula_leeway(formula, search->learner->table, size) / size;
    SMOTE_RESERVE(search->learner->table->job, search->found, search->found_count + 1);
    search->found[search->found_count++] = *formula;
}

static Signature added(Signature one, Signature other)
{
    return (Signature){one.value + other.value, one.slack + other.slack};
}

static bool is_zero(Signature signature)
{
    return fabs(signature.value) <= signature.slack;
}

/* Chooses operands from `first` on, until the formula, which has `chosen`, has `size`. */
static void choose_operands(FormulaSearch *search, size_t chosen, size_t size, size_t first,
                            Signature so_far)
{
    for (size_t i = first; chosen + 1 < size && i < search->plain_count; i++) {
        search->formula.operands[chosen] = search->operands[i];
        choose_operands(search, chosen + 1, size, i + 1, added(so_far, search->signatures[i]));
    }
    for (size_t i = first; chosen + 1 == size && i < search->operand_count; i++) {
        if (is_zero(added(so_far, search->signatures[i]))) {
            search->formula.operands[chosen] = search->operands[i];
            propose(search, size);
        }
    }
}

static void try_sums(FormulaSearch *search, size_t size)
{
    search->formula.multiplied = 0;
    offer_operands(search, false, size);
    choose_operands(search, 0, size, 0, (Signature){0});
}

static void try_products(FormulaSearch *search, size_t size)
{
    Signature result = ratio_signature(search->results, search->leeways);
    search->formula.multiplied = size;
    offer_operands(search, true, size);
    choose_operands(search, 0, size, 0, (Signature){-result.value, result.slack});
}

/* As in total = quantity * price + postage. */
static void try_products_with_terms(FormulaSearch *search, size_t size)
{
    Formula *formula = &search->formula;
    formula->multiplied = 2;
    offer_operands(search, false, size);
    size_t positives = search->operand_count / 2;
    for (size_t i = 0; i < positives; i++) {
        for (size_t j = i + 1; j < positives; j++) {
            formula->operands[0] = search->operands[i];
            formula->operands[1] = search->operands[j];
            choose_operands(search, 2, size, 0, term_signature(search, formula->operands, 2));
        }
    }
}

/* Long sums, such as a mean or rounded shares, are of the columns just before or after a result. */
static void try_runs(FormulaSearch *search, ptrdiff_t direction)
{
    Formula *formula = &search->formula;
    Signature signature = {0};
    formula->multiplied = 0;
    size_t place = search->place + (size_t)direction;
    for (size_t size = 1; size <= MOST_OPERANDS && place < search->column_count;
         size++, place += (size_t)direction) {
        formula->operands[size - 1] = operand_of(search, search->columns[place], MOST_OPERANDS);
        signature = added(signature, term_signature(search, &formula->operands[size - 1], 1));
        for (int sign = 0; sign < 2 && size > 3 && is_zero(signature); sign++) {
            propose(search, size);
            for (size_t i = 0; i < size; i++)
                formula->operands[i].scale *= -1;
        }
    }
}

/* Their results differ, and are not 0, so that no factor is. */
static bool choose_probed_rows(FormulaSearch *search)
{
    size_t count = 0;
    for (size_t i = 0; i < search->learner->excerpt->row_count && count < PROBED_ROWS; i++) {
        search->probed_rows[count] = search->rows[i];
        double result = search->results[count] = probed(search, search->formula.result, count);
        bool is_new = result != 0 && !isnan(result);
        for (size_t j = 0; j < count; j++)
            is_new &= result != search->results[j];
        search->leeways[count] = formula_leeway(&search->formula, search->learner->table, result);
        count += is_new;
    }
    return count == PROBED_ROWS;
}

static void search_result(FormulaSearch *search, size_t place)
{
    size_t result = search->columns[place];
    search->place = place;
    search->first_found = search->found_count;
    search->formula = (Formula){.result = result, search->learner->columns[result].precision};
    if (search->learner->excerpt->columns[result].level_count < LEAST_RESULTS ||
        !choose_probed_rows(search))
        return;
    size_t longest = search->column_count <= MOST_COLUMNS_TRIED ? 4 : 3;
    for (size_t size = 1; size <= longest; size++) {
        if (size <= 3) {
            try_sums(search, size);
            try_products(search, size);
        }
        if (size >= 3)
            try_products_with_terms(search, size);
    }
    try_runs(search, -1);
    try_runs(search, 1);
}

static uint32_t *rows_by_missing_numbers(const FormulaSearch *search)
{
    const Excerpt *excerpt = search->learner->excerpt;
    SmoteJob *job = excerpt->table->job;
    uint64_t *missing = SMOTE_NEW(job, uint64_t, excerpt->row_count);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, excerpt->row_count);
    for (size_t i = 0; i < search->column_count; i++) {
        const ExcerptColumn *held = &excerpt->columns[search->columns[i]];
        for (size_t row = 0; held->present < excerpt->row_count && row < excerpt->row_count; row++)
            missing[row] += held->levels[row] == MISSING_LEVEL;
    }
    for (size_t row = 0; row < excerpt->row_count; row++)
        rows[row] = (uint32_t)row;
    sort_by_key(job, missing, rows, excerpt->row_count);
    return rows;
}

/*
 * Exact formulas go first, then short ones. One relation may be solved for several of its columns.
 * Computing the one that is rounded most finely, for its size, keeps the other solutions true too.
 */
static bool is_better(const Formula *one, const Formula *other)
{
    if (one->is_approximate != other->is_approximate)
        return other->is_approximate;
    if (one->operand_count != other->operand_count)
        return one->operand_count < other->operand_count;
    if (one->result == other->result)
        return one->digits < other->digits;
    return one->coarseness != other->coarseness ? one->coarseness < other->coarseness
                                                : one->result > other->result;
}

/* A formula that would close a circle says only what the other equations do. */
static void add_best_formulas(FormulaSearch *search, size_t first_equation)
{
    Learner *learner = search->learner;
    size_t circles = equations_count_circles(learner, first_equation);
    while (search->found_count > 0 && learner->count - first_equation < MOST_EQUATIONS) {
        smote_check(learner->table->job);
        Formula *best = search->found;
        for (size_t i = 1; i < search->found_count; i++)
            best = is_better(&search->found[i], best) ? &search->found[i] : best;
        formula_add(learner, best);
        if (equations_count_circles(learner, first_equation) > circles)
            learner->count--;
        *best = search->found[--search->found_count];
    }
}

void find_formulas(Learner *learner, size_t first_sum)
{
    const Table *table = learner->table;
    FormulaSearch *search = SMOTE_NEW(table->job, FormulaSearch, 1);
    search->learner = learner;
    search->columns = SMOTE_NEW(table->job, size_t, table->column_count);
    search->in_sum = SMOTE_NEW(table->job, bool, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        if (excerpt_is_quantity(learner->excerpt, i) && table->columns[i].role != ROLE_TIME)
            search->columns[search->column_count++] = i;
    for (size_t i = first_sum; i < learner->count; i++)
        for (size_t j = 0; j < learner->rules[i]->column_count; j++)
            search->in_sum[learner->rules[i]->columns[j]] = true;
    search->rows = rows_by_missing_numbers(search);
    for (size_t place = 0; place < search->column_count && search->found_count < 2 * MOST_EQUATIONS;
         place++) {
        smote_check(table->job);
        search_result(search, place);
    }
    add_best_formulas(search, first_sum);
}
