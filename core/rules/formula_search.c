/* Proposes formulas whose signatures cancel, for formula_fit() to test, and keeps the best. */
#include "rules/equations.h"
#include "rules/precision.h"
#include "rules/signature.h"
#include "support/sort.h"

enum {
    LEAST_RESULTS = 6, /* different ones */
    /* Up to this many columns, any two may be operands, and more of them if they stand near. */
    MOST_COLUMNS_TRIED = 64,
    NEAREST_COLUMNS = 10,
    NEAREST_IN_WIDE_TABLE = 4,
    MOST_FORMS = 6, /* in which one column may be an operand */
    MOST_FORMULAS_PER_RESULT = 8,
    MOST_EQUATIONS = 128,
    LEAST_ROUNDED_TERMS = 3,
};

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
    Probe probe;
    /* The first `plain_count` of these are columns as they stand, and the rest other forms. */
    Operand operands[MOST_COLUMNS_TRIED * MOST_FORMS];
    Signature signatures[MOST_COLUMNS_TRIED * MOST_FORMS];
    size_t operand_count, plain_count;
} FormulaSearch;

static bool is_wide(const FormulaSearch *search)
{
    return search->column_count > MOST_COLUMNS_TRIED;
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

static void offer(FormulaSearch *search, Operand operand, Signature signature)
{
    search->signatures[search->operand_count] = signature;
    search->operands[search->operand_count++] = operand;
}

/* Powers, and a rate that is added or taken off. */
static void offer_other_factors(FormulaSearch *search, Operand plain, Signature signature)
{
    static const int POWERS[] = {-1, 2, -2};
    for (size_t i = 0; i < SMOTE_COUNT_OF(POWERS); i++) {
        Operand raised = plain;
        raised.power = POWERS[i];
        offer(search, raised, signature_times(signature, raised.power));
    }
    const ExcerptColumn *held = &search->learner->excerpt->columns[plain.column];
    double most = held->values[held->level_count - 1];
    for (int sign = -1; sign <= 1 && held->values[0] >= 0 && most <= 100; sign += 2) {
        Operand rate = {plain.column, 1, sign * (most <= 1 ? 1 : 0.01), 1, plain.rounding};
        offer(search, rate, signature_of_factor(&search->probe, &rate));
    }
}

/* For formulas of `size` operands. */
static void offer_operands(FormulaSearch *search, bool as_factors, size_t size)
{
    size_t count = search->column_count;
    size_t others = is_wide(search) ? NEAREST_IN_WIDE_TABLE : size < 3 ? count : NEAREST_COLUMNS;
    size_t width = SMOTE_MIN(count, others + 1);
    /* A result usually stands after its operands. */
    size_t before = SMOTE_MIN(search->place, width * 2 / 3),
           first = SMOTE_MIN(search->place - before, count - width);
    search->operand_count = 0;
    for (size_t place = first; place < first + width; place++) {
        Operand plain = operand_of(search, search->columns[place], size);
        if (place != search->place)
            offer(search, plain,
                  as_factors ? signature_of_factor(&search->probe, &plain)
                             : signature_of_term(&search->probe, &plain, 1));
    }
    search->plain_count = search->operand_count;
    for (size_t i = 0; i < search->plain_count; i++) {
        Operand negated = search->operands[i];
        negated.scale = -1;
        if (as_factors)
            offer_other_factors(search, search->operands[i], search->signatures[i]);
        else
            offer(search, negated, signature_times(search->signatures[i], -1));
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
        pads_exact_formula(search) || !formula_fit(formula, search->learner, search->probe.rows[0]))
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

/*
 * Chooses operands from `first` on, until the formula, which has `chosen`, has `size`. Of a
 * product's, only the last may be other than plain.
 */
static void choose_operands(FormulaSearch *search, size_t chosen, size_t size, size_t first,
                            Signature so_far)
{
    size_t end = chosen < search->formula.multiplied ? search->plain_count : search->operand_count;
    for (size_t i = first; chosen + 1 < size && i < end; i++) {
        search->formula.operands[chosen] = search->operands[i];
        choose_operands(search, chosen + 1, size, i + 1,
                        signature_sum(so_far, &search->signatures[i]));
    }
    for (size_t i = first; chosen + 1 == size && i < search->operand_count; i++) {
        if (signatures_cancel(&so_far, &search->signatures[i])) {
            search->formula.operands[chosen] = search->operands[i];
            propose(search, size);
        }
    }
}

/* Tries from `least` to `most` operands. */
static void try_sums_and_products(FormulaSearch *search, size_t least, size_t most)
{
    search->formula.multiplied = 0;
    offer_operands(search, false, most);
    for (size_t size = least; size <= most; size++)
        choose_operands(search, 0, size, 0, (Signature){0});
    search->formula.multiplied = most;
    offer_operands(search, true, most);
    for (size_t size = least; size <= most; size++) {
        search->formula.multiplied = size;
        choose_operands(search, 0, size, 0, signature_of_result(&search->probe));
    }
}

/* As in total = quantity * price + postage - voucher. */
static void try_products_with_terms(FormulaSearch *search)
{
    Formula *formula = &search->formula;
    formula->multiplied = 2;
    offer_operands(search, false, 3);
    for (size_t i = 0; i < search->plain_count; i++) {
        for (size_t j = i + 1; j < search->plain_count; j++) {
            formula->operands[0] = search->operands[i];
            formula->operands[1] = search->operands[j];
            Signature product = signature_of_term(&search->probe, formula->operands, 2);
            choose_operands(search, 2, 3, 0, product);
            choose_operands(search, 2, 4, 0, product);
        }
    }
}

/* Long sums, such as a mean or rounded shares, are of the columns just before or after a result. */
static void try_runs(FormulaSearch *search, ptrdiff_t direction)
{
    Formula *formula = &search->formula;
    Signature so_far = {0};
    formula->multiplied = 0;
    size_t place = search->place + (size_t)direction;
    for (size_t size = 1; size <= MOST_OPERANDS && place < search->column_count;
         size++, place += (size_t)direction) {
        formula->operands[size - 1] = operand_of(search, search->columns[place], MOST_OPERANDS);
        Signature last = signature_of_term(&search->probe, &formula->operands[size - 1], 1);
        for (int sign = 0; sign < 2 && size > 3 && signatures_cancel(&so_far, &last); sign++) {
            propose(search, size);
            for (size_t i = 0; i < size; i++)
                formula->operands[i].scale *= -1;
        }
        so_far = signature_sum(so_far, &last);
    }
}

static void search_result(FormulaSearch *search, size_t place)
{
    const Excerpt *excerpt = search->learner->excerpt;
    size_t result = search->columns[place];
    search->place = place;
    search->first_found = search->found_count;
    search->formula = (Formula){.result = result, search->learner->columns[result].precision};
    if (excerpt->columns[result].level_count < LEAST_RESULTS ||
        !probe_choose(&search->probe, excerpt, search->rows, &search->formula))
        return;
    try_sums_and_products(search, 1, 2);
    if (is_wide(search))
        return;
    try_sums_and_products(search, 3, 3);
    try_products_with_terms(search);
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

/* Of two formulas for one result, people wrote the one with the round factor and earlier columns.
 */
static double oddness(const Formula *formula)
{
    for (size_t i = 0; i < formula->operand_count; i++)
        if (formula->operands[i].column > formula->result)
            return 10 * formula->digits;
    return formula->digits;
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
        return oddness(one) < oddness(other);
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
        if (excerpt_is_quantity(learner->excerpt, i) && table->columns[i].role != ROLE_TIME &&
            excerpt_allows_arithmetic(&learner->excerpt->columns[i]))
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
