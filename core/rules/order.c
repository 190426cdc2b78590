/* One column is never above another, as a start is never after its end. */
#include "rules/kinds.h"
#include "support/gaussian.h"
#include "support/sort.h"

enum {
    FIRST_LOOK = 16 /* rows that turn away nearly every pair of unrelated columns */
};

typedef struct Order {
    Rule rule;
    bool ever_equal;
} Order;

static double quantity_in(const Rule *rule, const Draft *draft, size_t place)
{
    size_t column = rule->columns[place];
    return draft_number(draft, column) * column_unit(&draft->table->columns[column]);
}

static bool holds(const Rule *rule, const Draft *draft)
{
    double lesser = quantity_in(rule, draft, 0), greater = quantity_in(rule, draft, 1);
    return !(lesser > greater) && (lesser != greater || ((const Order *)rule)->ever_equal);
}

static bool confirm(Rule *rule, const Draft *draft)
{
    ((Order *)rule)->ever_equal |= quantity_in(rule, draft, 0) == quantity_in(rule, draft, 1);
    return holds(rule, draft);
}

/* Swapping keeps the distance between the two, which clipping would set to 0. */
static void repair(const Rule *rule, Draft *draft)
{
    double quantities[2] = {quantity_in(rule, draft, 0), quantity_in(rule, draft, 1)};
    if (!(quantities[0] > quantities[1]))
        return;
    for (size_t i = 0; i < 2; i++)
        if (draft->inherited[rule->columns[i]] || draft->rules->columns[rule->columns[i]].computed)
            return;
    for (size_t i = 0; i < 2; i++)
        draft_set_number(draft, rule->columns[i],
                         quantities[1 - i] / column_unit(&draft->table->columns[rule->columns[i]]));
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    smote_append_format(words, "%s %s %s", rule_column_name(rule, table, 0),
                        ((const Order *)rule)->ever_equal ? "<=" : "<",
                        rule_column_name(rule, table, 1));
}

static const RuleMethods METHODS = {RULE_ORDER, sizeof(Order),    holds,
                                    describe,   .repair = repair, .confirm = confirm};

typedef struct Quantity {
    size_t column;
    const ExcerptColumn *held;
    double unit;
    bool is_time;
    float first_rows[FIRST_LOOK];
    size_t row_of_greatest;
    uint64_t *below; /* a bit for each quantity that is already known to be no greater */
} Quantity;

typedef struct OrderSearch {
    Learner *learner;
    Quantity *quantities;
    size_t count;
    double needed_evidence;
    uint32_t *lesser_rows, *greater_rows; /* scratch space, for each level */
} OrderSearch;

static bool passes_first_look(const Quantity *lesser, const Quantity *greater)
{
    int above = 0;
    for (size_t row = 0; row < FIRST_LOOK; row++)
        above |= lesser->first_rows[row] > greater->first_rows[row];
    return !above;
}

/*
 * The chance that the order would hold if one column were shuffled, counted exactly: from the least
 * up, each greater number must draw one of the lesser ones that fit. Ranges that do not overlap
 * leave every draw free, and give no evidence.
 */
static double shuffle_evidence(const OrderSearch *search, const Quantity *lesser,
                               const Quantity *greater, size_t rows)
{
    double chance = 1;
    size_t next = 0, fitting = 0, drawn = 0;
    for (size_t level = 0; level < greater->held->level_count; level++) {
        double bound = greater->held->values[level] * greater->unit;
        while (next < lesser->held->level_count &&
               lesser->held->values[next] * lesser->unit <= bound)
            fitting += search->lesser_rows[next++];
        for (uint32_t i = 0; i < search->greater_rows[level] && chance > 1e-100; i++, drawn++)
            chance *= (double)(fitting - drawn) / (double)(rows - drawn);
    }
    return -portable_log(chance);
}

static bool is_above(const Quantity *one, const Quantity *other, size_t row)
{
    return one->held->numbers[row] * one->unit > other->held->numbers[row] * other->unit;
}

static bool is_order(const OrderSearch *search, const Quantity *lesser, const Quantity *greater)
{
    const ExcerptColumn *low = lesser->held, *high = greater->held;
    size_t row_count = search->learner->excerpt->row_count, rows = 0, equal = 0;
    if (low->values[low->level_count - 1] * lesser->unit <= high->values[0] * greater->unit)
        return false;
    /* Columns that are mostly 0 pass the first look, but seldom this row. */
    if (is_above(lesser, greater, lesser->row_of_greatest))
        return false;
    for (size_t row = 0; row < row_count; row++)
        if (is_above(lesser, greater, row))
            return false;
    memset(search->lesser_rows, 0, low->level_count * sizeof *search->lesser_rows);
    memset(search->greater_rows, 0, high->level_count * sizeof *search->greater_rows);
    for (size_t row = 0; row < row_count; row++) {
        if (low->levels[row] == MISSING_LEVEL || high->levels[row] == MISSING_LEVEL)
            continue;
        search->lesser_rows[low->levels[row]]++;
        search->greater_rows[high->levels[row]]++;
        equal += low->numbers[row] * lesser->unit == high->numbers[row] * greater->unit;
        rows++;
    }
    /* Columns that are always equal are a sum. */
    return equal < rows &&
           shuffle_evidence(search, lesser, greater, rows) >= search->needed_evidence;
}

static void try_pair(OrderSearch *search, size_t lesser_place, Quantity *greater)
{
    const Quantity *lesser = &search->quantities[lesser_place];
    if (!passes_first_look(lesser, greater) || lesser->is_time != greater->is_time ||
        greater->below[lesser_place / 64] >> lesser_place % 64 & 1 ||
        !is_order(search, lesser, greater))
        return;
    learner_add(search->learner, &METHODS, (size_t[]){lesser->column, greater->column}, 2);
    /* A chain of orders implies the rest, unless a link of it may be missing. */
    if (lesser->held->present == search->learner->excerpt->row_count)
        for (size_t word = 0; word <= search->count / 64; word++)
            greater->below[word] |= lesser->below[word];
    greater->below[lesser_place / 64] |= UINT64_C(1) << lesser_place % 64;
}

static double mean_of(const ExcerptColumn *column)
{
    double sum = 0;
    for (size_t level = 0; level < column->level_count; level++)
        sum += column->values[level] * column->level_rows[level];
    return sum / (double)column->present;
}

/* In rising order of their means, so that the links of a chain are met before its shortcuts. */
static void list_quantities(OrderSearch *search)
{
    const Table *table = search->learner->table;
    const Excerpt *excerpt = search->learner->excerpt;
    uint64_t *means = SMOTE_NEW(table->job, uint64_t, table->column_count);
    uint32_t *columns = SMOTE_NEW(table->job, uint32_t, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!excerpt_is_quantity(excerpt, i))
            continue;
        means[search->count] =
            sort_key_of(mean_of(&excerpt->columns[i]) * column_unit(&table->columns[i]));
        columns[search->count++] = (uint32_t)i;
    }
    sort_by_key(table->job, means, columns, search->count);

    size_t words = search->count / 64 + 1;
    uint64_t *bits = SMOTE_NEW(table->job, uint64_t, search->count * words);
    search->quantities = SMOTE_NEW(table->job, Quantity, search->count);
    for (size_t i = 0; i < search->count; i++) {
        const Column *column = &table->columns[columns[i]];
        Quantity *quantity = &search->quantities[i];
        *quantity = (Quantity){columns[i], &excerpt->columns[columns[i]], column_unit(column),
                               column->role == ROLE_TIME, .below = bits + i * words};
        for (size_t row = 0; row < SMOTE_MIN(FIRST_LOOK, excerpt->row_count); row++)
            quantity->first_rows[row] = (float)(quantity->held->numbers[row] * quantity->unit);
        while (quantity->held->levels[quantity->row_of_greatest] != quantity->held->level_count - 1)
            quantity->row_of_greatest++;
    }
}

void find_orders(Learner *learner)
{
    SmoteJob *job = learner->table->job;
    size_t rows = learner->excerpt->row_count;
    OrderSearch search = {learner, .lesser_rows = SMOTE_NEW(job, uint32_t, rows),
                          .greater_rows = SMOTE_NEW(job, uint32_t, rows)};
    list_quantities(&search);
    search.needed_evidence = evidence_needed(learner) + 2 * portable_log((double)search.count);
    for (size_t high = 1; high < search.count; high++) {
        smote_check(job);
        Quantity *greater = &search.quantities[high];
        for (size_t low = high; low-- > 0;) {
            try_pair(&search, low, greater);
            /* The rows in which both are present may rank them otherwise than their means do. */
            if (greater->held->present < rows || search.quantities[low].held->present < rows)
                try_pair(&search, high, &search.quantities[low]);
        }
    }
}
