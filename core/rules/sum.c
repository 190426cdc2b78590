#include "rules/sum.h"

#include "rules/precision.h"
#include "support/gaussian.h"
#include "support/sort.h"

/* The weighted columns add up to the constant. The first has a negative weight. */
typedef struct Sum {
    Rule rule;
    double *weights;
    double constant, time_unit;
    /* The places of the columns that a repair may compute, the best first. */
    uint32_t *computable;
    size_t computable_count;
    /* For each column: whether some row's number is not, bit for bit, what the others give. The
     * column for which none is was computed from the others, and is so again. */
    bool *inexact;
    /* A missing part counts as 0. Otherwise a row with one says nothing about the rule. */
    bool missing_is_zero;
} Sum;

/* How far a row is from keeping the rule, and how far the errors of its numbers could take it. */
typedef struct Imbalance {
    double amount, tolerance;
    bool has_missing;
} Imbalance;

static void add_term(Imbalance *imbalance, const Sum *sum, const Table *table, size_t place,
                     double number)
{
    double term = number * sum->weights[place];
    if (isnan(number)) {
        imbalance->has_missing = true;
        imbalance->amount += place == 0 ? NAN : 0;
        return;
    }
    imbalance->amount += term;
    imbalance->tolerance +=
        fabs(term) * column_float_error(&table->columns[sum->rule.columns[place]]);
}

static bool is_balanced(Imbalance imbalance)
{
    return !(fabs(imbalance.amount) > imbalance.tolerance);
}

static Imbalance imbalance_of(const Sum *sum, const Draft *draft)
{
    Imbalance imbalance = {.amount = -sum->constant};
    for (size_t i = 0; i < sum->rule.column_count; i++)
        add_term(&imbalance, sum, draft->table, i, draft_number(draft, sum->rule.columns[i]));
    return imbalance;
}

static bool holds(const Rule *rule, const Draft *draft)
{
    const Sum *sum = (const Sum *)rule;
    Imbalance imbalance = imbalance_of(sum, draft);
    return (imbalance.has_missing && !sum->missing_is_zero) || is_balanced(imbalance);
}

/* Adds from left to right, so that a total has the very bits that SQL would give it. */
static double solve_for(const Sum *sum, const Draft *draft, size_t place)
{
    double rest = 0;
    for (size_t i = 0; i < sum->rule.column_count; i++) {
        double number = draft_number(draft, sum->rule.columns[i]);
        rest += i == place || isnan(number) ? 0 : number * sum->weights[i];
    }
    return (rest - sum->constant) / -sum->weights[place];
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Sum *sum = (Sum *)rule;
    Imbalance imbalance = imbalance_of(sum, draft);
    sum->missing_is_zero &= !imbalance.has_missing || is_balanced(imbalance);
    for (size_t i = 0; i < rule->column_count && !imbalance.has_missing; i++)
        if (!sum->inexact[i] && solve_for(sum, draft, i) != draft_number(draft, rule->columns[i]))
            sum->inexact[i] = true;
    return imbalance.has_missing || is_balanced(imbalance);
}

/* Computes one column from the others. Returns false, and changes nothing, if it may not. */
static bool compute_term(const Sum *sum, Draft *draft, size_t place)
{
    size_t column = sum->rule.columns[place];
    if (draft->inherited[column])
        return false;
    SmoteValue *number = &draft->numbers[draft->table->columns[column].feature], before = *number;
    double solved = solve_for(sum, draft, place);
    const Precision *precision = draft->rules->columns[column].precision;
    if (!draft_set_number(draft, column, solved) || !holds(&sum->rule, draft)) {
        *number = before;
        return false;
    }
    /* Its real numbers were not rounded, as 0.30000000000000004 shows, so rounding would tell. */
    if (!sum->inexact[place] && precision && precision->has_exceptions)
        *number = smote_real(solved);
    return true;
}

/* The column that was computed in the real rows goes first. */
static void repair(const Rule *rule, Draft *draft)
{
    const Sum *sum = (const Sum *)rule;
    Imbalance imbalance = imbalance_of(sum, draft);
    if (isnan(imbalance.amount) || (imbalance.has_missing && !sum->missing_is_zero))
        return;
    for (int inexact = false; inexact <= true; inexact++)
        for (size_t i = 0; i < sum->computable_count; i++)
            if (sum->inexact[sum->computable[i]] == inexact &&
                compute_term(sum, draft, sum->computable[i]))
                return;
}

static void append_side(const Sum *sum, const Table *table, bool positive, SmoteText *words)
{
    const char *plus = "";
    for (size_t i = 0; i < sum->rule.column_count; i++) {
        if ((sum->weights[i] > 0) == positive) {
            smote_append_format(words, "%s%s", plus, rule_column_name(&sum->rule, table, i));
            plus = " + ";
        }
    }
    if (!*plus)
        smote_append(words, short_number(table->job, -sum->constant));
    else if (positive && sum->constant != 0)
        smote_append_format(words, " %s %s", sum->constant < 0 ? "+" : "-",
                            short_number(table->job, fabs(sum->constant)));
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Sum *sum = (const Sum *)rule;
    append_side(sum, table, false, words);
    smote_append(words, " = ");
    append_side(sum, table, true, words);
    size_t times = 0;
    for (size_t i = 0; i < rule->column_count; i++)
        times += table->columns[rule->columns[i]].role == ROLE_TIME;
    if (times > 0 && (times < rule->column_count || sum->constant != 0))
        smote_append_format(words, ", in %s", time_unit_name((int64_t)sum->time_unit));
    if (sum->missing_is_zero)
        smote_append(words, ", where a missing part counts as 0");
}

static const RuleMethods METHODS = {RULE_SUM, sizeof(Sum),      holds,
                                    describe, .repair = repair, .confirm = confirm};

static Imbalance imbalance_in(const Sum *sum, const Excerpt *excerpt, size_t row)
{
    Imbalance imbalance = {.amount = -sum->constant};
    for (size_t i = 0; i < sum->rule.column_count; i++)
        add_term(&imbalance, sum, excerpt->table, i,
                 excerpt->columns[sum->rule.columns[i]].numbers[row]);
    return imbalance;
}

/* From the first row that lacks no term, or else no total; with as few decimals as will do. */
static void learn_constant(Sum *sum, const Excerpt *excerpt)
{
    Imbalance first = {NAN, .has_missing = true};
    for (size_t row = 0; row < excerpt->row_count && first.has_missing; row++) {
        Imbalance imbalance = imbalance_in(sum, excerpt, row);
        first = isnan(first.amount) || !imbalance.has_missing ? imbalance : first;
    }
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        sum->constant = round_to_scale(first.amount, decimals) + 0.0;
        if (fabs(sum->constant - first.amount) <= first.tolerance)
            break;
    }
}

/* The number of rows that bear the sum out, or 0 if one breaks it. */
static size_t count_support(Sum *sum, const Excerpt *excerpt)
{
    size_t complete = 0, with_missing = 0;
    bool missing_is_zero = true;
    for (size_t row = 0; row < excerpt->row_count; row++) {
        Imbalance imbalance = imbalance_in(sum, excerpt, row);
        if (!imbalance.has_missing && !is_balanced(imbalance))
            return 0;
        complete += !imbalance.has_missing;
        with_missing += imbalance.has_missing && !isnan(imbalance.amount);
        missing_is_zero &= is_balanced(imbalance);
    }
    sum->missing_is_zero = missing_is_zero && with_missing > 0;
    return complete + (sum->missing_is_zero ? with_missing : 0);
}

/*
 * Given the other terms, a column keeps the sum in just one arrangement of its values. Numbers that
 * never repeat could also have been any of the many between them.
 */
static double evidence_per_row(const Learner *learner, size_t column)
{
    static const double UNROUNDED_CHOICES = 1e6;
    const ExcerptColumn *held = &learner->excerpt->columns[column];
    const Precision *precision = learner->columns[column].precision;
    double rows = (double)held->present, evidence = excerpt_arrangements(held) / rows;
    if (!held->values || held->level_count < held->present)
        return evidence;
    double span = held->values[held->level_count - 1] - held->values[0];
    double choices = precision        ? span / precision_spacing(precision, span)
                     : held->integers ? span
                                      : UNROUNDED_CHOICES;
    return SMOTE_MAX(evidence, portable_log(choices) - 1);
}

/*
 * A true sum, padded with a coincidence, must not pass on the strength of the true one. So only new
 * terms count, or without any, the weakest.
 */
static double evidence_of_terms(const Learner *learner, const Term *terms, size_t count)
{
    double strongest_new = 0, weakest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double evidence = evidence_per_row(learner, terms[i].column);
        strongest_new = terms[i].is_new ? SMOTE_MAX(strongest_new, evidence) : strongest_new;
        weakest = SMOTE_MIN(weakest, evidence);
    }
    return SMOTE_MAX(strongest_new, weakest);
}

/* The total is the term that stands alone on its side, or else the last one that does not. */
static size_t place_of_total(const Term *terms, size_t count)
{
    size_t positives = 0;
    for (size_t i = 0; i < count; i++)
        positives += terms[i].weight > 0;
    for (size_t i = count; i-- > 0;)
        if ((terms[i].weight > 0 ? positives : count - positives) == 1)
            return i;
    return positives == 0 || positives == count ? 0 : count - 1;
}

bool sum_try(Learner *learner, const Term *terms, size_t count, double time_unit)
{
    SmoteJob *job = learner->table->job;
    SmoteMark mark = smote_mark(job);
    size_t *columns = SMOTE_NEW(job, size_t, count), total = place_of_total(terms, count);
    Sum sum = {{.columns = columns, .column_count = count},
               SMOTE_NEW(job, double, count),
               .time_unit = time_unit,
               .inexact = SMOTE_NEW(job, bool, count)};
    for (size_t i = 0; i < count; i++) {
        const Term *term = &terms[i == 0 ? total : i - (i <= total)];
        columns[i] = term->column;
        /* Whole numbers add exactly whichever is computed, so nothing marks one out. */
        sum.inexact[i] = !learner->excerpt->columns[term->column].values ||
                         learner->excerpt->columns[term->column].integers;
        sum.weights[i] = terms[total].weight < 0 ? term->weight : -term->weight;
    }
    learn_constant(&sum, learner->excerpt);
    double rows = (double)count_support(&sum, learner->excerpt);
    double evidence = rows > 0 ? evidence_of_terms(learner, terms, count) : 0;
    double tries = (double)count * portable_log(2.0 * (double)learner->table->column_count);
    /* One row is spent on the constant. */
    if ((rows - 1) * evidence < evidence_needed(learner) + tries ||
        !excerpt_suffices(learner->excerpt, (size_t)rows)) {
        smote_release(job, mark);
        return false;
    }
    Sum *added = learner_add(learner, &METHODS, columns, count);
    sum.rule = added->rule;
    sum.rule.strength = STRENGTH_EQUATION;
    *added = sum;
    return true;
}

/* The total goes first, then the larger parts, which a given error changes least. */
void sum_plan_repair(Rule *rule, const Learner *learner, const bool *settled)
{
    Sum *sum = (Sum *)rule;
    SmoteJob *job = learner->table->job;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, rule->column_count);
    sum->computable = SMOTE_NEW(job, uint32_t, rule->column_count);
    for (size_t i = 0; i < rule->column_count; i++) {
        size_t column = rule->columns[i];
        if (settled[column] || learner->table->columns[column].width == 0)
            continue;
        keys[sum->computable_count] =
            i == 0 ? 0 : sort_key_of(-excerpt_mean_size(learner->excerpt, column));
        sum->computable[sum->computable_count++] = (uint32_t)i;
    }
    sort_by_key(job, keys, sum->computable, sum->computable_count);
}
