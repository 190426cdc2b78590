#include "rules/special_values.h"

#include "rules/precision.h"
#include "support/gaussian.h"
#include "support/sort.h"

enum {
    HEAP_ROWS = 3,
    ROWS_PER_INNER_HEAP = 20,
    MOST_OUTER_CODES = 3,
    HEAP_HEIGHT = 3, /* a heap has this many times the rows of the numbers beside it */
    LEVELS_BESIDE = 3,
    ROWS_PER_FEW_VALUE = 3,
    EMPTY_STEPS_COUNTED = 4,
    WIDE_GAP = 10, /* in steps */
    LISTED_VALUES = 8,
    /* A row that is this much commoner than the median row is common by nature, not by reloading.
     */
    COMMON_ROW = 10,
};

/* Less than usual, since taking a parent's number by mistake does little harm. */
static const double HEAP_EVIDENCE = 7, FEW_VALUES_EVIDENCE = 4;

/* The place of the first special value that is not below `number`. */
static size_t place_of(const SpecialValues *special, double number)
{
    size_t low = 0, high = special->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (special->list[middle].value < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool special_values_include(const SpecialValues *special, double number)
{
    if (special->only)
        return true;
    size_t place = place_of(special, number);
    return place < special->count && special->list[place].value == number;
}

static double nearer_of(double number, double low, double high)
{
    return number - low <= high - number ? low : high;
}

double special_values_nearest(const SpecialValues *special, double number)
{
    const SpecialValue *next = special->list + place_of(special, number);
    if (next < special->list + special->count && number > next->below)
        return nearer_of(number, next->below, next->value);
    if (next > special->list && number < next[-1].above)
        return nearer_of(number, next[-1].value, next[-1].above);
    return number;
}

static bool holds(const Rule *rule, const Draft *draft)
{
    const SpecialValues *special = (const SpecialValues *)rule;
    const Column *column = &draft->table->columns[rule->columns[0]];
    const SmoteValue *numbers = draft->numbers + column->feature;
    for (size_t i = 0; i < column->width && !special->has_exceptions; i++)
        if (is_finite_number(numbers[i]) &&
            !special_values_allow(special, smote_as_real(numbers[i])))
            return false;
    return true;
}

static void narrow_gaps(SpecialValues *special, double number)
{
    SpecialValue *next = special->list + place_of(special, number);
    bool has_next = next < special->list + special->count;
    if (has_next && next->value == number)
        return;
    if (has_next)
        next->below = SMOTE_MAX(next->below, number);
    if (next > special->list)
        next[-1].above = SMOTE_MIN(next[-1].above, number);
}

static bool confirm(Rule *rule, const Draft *draft)
{
    SpecialValues *special = (SpecialValues *)rule;
    const Column *column = &draft->table->columns[rule->columns[0]];
    if (special->only)
        special->has_exceptions |= !holds(rule, draft);
    for (size_t i = column->feature; !special->only && i < column->feature + column->width; i++)
        if (is_finite_number(draft->numbers[i]))
            narrow_gaps(special, smote_as_real(draft->numbers[i]));
    return true;
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const SpecialValues *special = (const SpecialValues *)rule;
    const char *how_often = !special->only            ? "often"
                            : special->has_exceptions ? "nearly always"
                                                      : "always";
    smote_append_format(words, "%s is %s ", rule_column_name(rule, table, 0), how_often);
    size_t listed = special->count > FEW_VALUES ? LISTED_VALUES : special->count;
    for (size_t i = 0; i < listed; i++) {
        smote_append(words, i == 0 ? "" : i + 1 == special->count ? " or " : ", ");
        append_number(words, table, rule->columns[0], special->example, special->list[i].value);
    }
    if (listed < special->count)
        smote_append_format(words, " or one of %zu others", special->count - listed);
}

static const RuleMethods METHODS = {RULE_SPECIAL_VALUE, sizeof(SpecialValues), holds, describe,
                                    .confirm = confirm};

/* A column's different numbers, rising, and the rows that hold each. */
typedef struct Histogram {
    const double *values;
    double *rows;
    size_t count;
    double all_rows;
    const Precision *precision; /* or NULL */
    bool whole, is_time;
    /* Its gaps are mostly even, as when whole numbers have been rescaled. */
    bool regular;
} Histogram;

static double gap_after(const Histogram *histogram, size_t level)
{
    return histogram->values[level + 1] - histogram->values[level];
}

static bool is_regular(const Histogram *histogram)
{
    static const double EVEN = 1.15;
    size_t even = 0;
    for (size_t i = 2; i < histogram->count; i++) {
        double first = gap_after(histogram, i - 2), second = gap_after(histogram, i - 1);
        even += first <= second * EVEN && second <= first * EVEN;
    }
    return histogram->count > FEW_VALUES && even * 3 >= histogram->count;
}

/* How far from this level the next possible number lies. */
static double spacing_at(const Histogram *histogram, size_t level)
{
    double value = histogram->values[level], least_gap = INFINITY;
    size_t end = SMOTE_MIN(level + LEVELS_BESIDE, histogram->count - 1);
    for (size_t i = level - SMOTE_MIN(level, LEVELS_BESIDE); histogram->regular && i < end; i++)
        least_gap = SMOTE_MIN(least_gap, gap_after(histogram, i));
    double spacing = histogram->precision ? precision_spacing(histogram->precision, value) : 0;
    return histogram->regular ? SMOTE_MAX(spacing, least_gap) : spacing;
}

/* A G-test of whether a level has more rows than the density on one side of it explains. */
static double heap_evidence(const Histogram *histogram, size_t level, ptrdiff_t side)
{
    double spacing = spacing_at(histogram, level), own = histogram->rows[level];
    double beside = 0, adjacent = 0, reach = 0;
    size_t other = level + (size_t)side;
    for (int i = 0; i < LEVELS_BESIDE && other < histogram->count; i++, other += (size_t)side) {
        reach = fabs(histogram->values[other] - histogram->values[level]);
        beside += histogram->rows[other];
        adjacent += reach < 1.5 * spacing ? histogram->rows[other] : 0;
    }
    if (beside == 0 || spacing == 0)
        return INFINITY;
    double expected = (own + beside) * spacing / (spacing + reach);
    if (own < HEAP_HEIGHT * adjacent || own <= expected)
        return 0;
    return own * portable_log(own / expected) +
           beside * portable_log(beside / (own + beside - expected));
}

static bool is_heap(const Histogram *histogram, size_t level)
{
    if (histogram->rows[level] < HEAP_ROWS)
        return false;
    double needed = HEAP_EVIDENCE + portable_log((double)histogram->count);
    return heap_evidence(histogram, level, -1) >= needed &&
           heap_evidence(histogram, level, 1) >= needed;
}

/*
 * Marks a heap at one end of the numbers, or a few codes that lie apart there, such as 998 and 999.
 * `inward` is 1 for the low end and -1 for the high one. Two rows are enough to show a code.
 */
static void mark_outer_values(const Histogram *histogram, ptrdiff_t inward, bool *special)
{
    size_t outermost = inward > 0 ? 0 : histogram->count - 1, level = outermost;
    double least_rows = histogram->precision ? 2 : HEAP_ROWS;
    for (size_t i = 0; i < MOST_OUTER_CODES && 2 * i + 1 < histogram->count;
         i++, level += (size_t)inward) {
        if (histogram->rows[level] < least_rows)
            return;
        double gap = gap_after(histogram, inward > 0 ? level : level - 1);
        if ((i > 0 && gap < 3 * spacing_at(histogram, level)) ||
            heap_evidence(histogram, level, inward) < HEAP_EVIDENCE)
            continue;
        for (size_t j = SMOTE_MIN(level, outermost); j <= SMOTE_MAX(level, outermost); j++)
            special[j] = true;
    }
}

/* How unlikely it is that the possible numbers between two repeated ones would hold no row. */
static double gap_evidence(const Histogram *histogram, size_t level, double spacing)
{
    double rows = SMOTE_MIN(histogram->rows[level], histogram->rows[level + 1]);
    double empty = spacing > 0 ? rint(gap_after(histogram, level) / spacing) - 1 : INFINITY;
    if (rows < 2 || empty < 1)
        return 0;
    return 2 * rows * portable_log(1 + SMOTE_MIN(empty, EMPTY_STEPS_COUNTED) / 2);
}

static bool is_short_list(const Histogram *histogram)
{
    double spacing = histogram->precision ? precision_plain_spacing(histogram->precision) : 0;
    double evidence = 0, rows = histogram->rows[0];
    for (size_t i = 0; i + 1 < histogram->count; i++) {
        evidence += gap_evidence(histogram, i, spacing);
        rows += histogram->rows[i + 1];
    }
    /* Of two values, one gap is all that there could be to see. */
    double needed = histogram->count == 2 ? 1 : FEW_VALUES_EVIDENCE;
    return rows >= ROWS_PER_FEW_VALUE * (double)histogram->count &&
           (histogram->count == 1 || evidence >= needed);
}

/* Whether the column is a list of codes, in which most numbers repeat and have gaps between. */
static bool is_list(const Histogram *histogram, size_t heaps)
{
    size_t repeated = 0;
    double evidence = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        repeated += histogram->rows[i] > 1;
        if (i + 1 < histogram->count && histogram->rows[i] > 1)
            evidence += gap_evidence(histogram, i, spacing_at(histogram, i));
    }
    bool mostly_repeated = repeated * 2 >= histogram->count;
    if (histogram->count <= FEW_VALUES)
        return mostly_repeated && is_short_list(histogram);
    /* Codes are whole. Fares and readings repeat too, so fractions must nearly all do so. */
    if (!histogram->whole && repeated * 10 < histogram->count * 9)
        return false;
    if (!histogram->regular)
        return heaps * 3 >= histogram->count ||
               (mostly_repeated && evidence >= 2 * ENOUGH_EVIDENCE);
    /* The firsts of months are evenly spread, but no one step leads from each to the next. */
    size_t middle = histogram->count / 2;
    return histogram->is_time && mostly_repeated && histogram->precision &&
           spacing_at(histogram, middle) >
               WIDE_GAP * precision_spacing(histogram->precision, histogram->values[middle]);
}

/* Runs of codes, such as 202412 and 202501, have gaps that stay empty if their ends are special. */
static void mark_ends_of_runs(const Histogram *histogram, bool *special)
{
    for (size_t i = MOST_OUTER_CODES; i + 1 + MOST_OUTER_CODES < histogram->count; i++) {
        if (histogram->rows[i] < HEAP_ROWS)
            continue;
        double spacing = spacing_at(histogram, i);
        if (gap_after(histogram, i) > WIDE_GAP * spacing &&
            gap_evidence(histogram, i, spacing) > HEAP_EVIDENCE)
            special[i] = special[i + 1] = true;
    }
}

static uint32_t median_copies(const Excerpt *excerpt)
{
    SmoteJob *job = excerpt->table->job;
    SmoteMark mark = smote_mark(job);
    uint64_t *copies = SMOTE_NEW(job, uint64_t, excerpt->row_count);
    for (size_t row = 0; row < excerpt->row_count; row++)
        copies[row] = excerpt->copies[row];
    sort_by_key(job, copies, SMOTE_NEW(job, uint32_t, excerpt->row_count), excerpt->row_count);
    uint32_t median = (uint32_t)copies[(excerpt->row_count - 1) / 2];
    smote_release(job, mark);
    return median;
}

/*
 * Copies of a row count once, or every number of a table that was loaded twice would be a heap. But
 * where a column has few values, or is the only one, rows have no choice but to be alike.
 */
static void count_rows(Histogram *histogram, const Excerpt *excerpt, const ExcerptColumn *column)
{
    const Table *table = excerpt->table;
    size_t few = SMOTE_MAX(3, SMOTE_MIN(excerpt->row_count / 2, FEW_VALUES));
    bool alike_by_nature = column->level_count <= few || table->numbers + table->categories == 1;
    uint32_t median = 0;
    for (size_t level = 0; level < column->level_count; level++)
        histogram->rows[level] = column->level_rows[level];
    for (size_t row = 0; column->levels && row < excerpt->row_count; row++) {
        uint32_t copies = excerpt->copies[row];
        if (copies == 1 || column->levels[row] == MISSING_LEVEL)
            continue;
        if (!alike_by_nature) {
            median = median ? median : median_copies(excerpt);
            copies = copies / median >= COMMON_ROW ? copies / median : 1;
        }
        histogram->rows[column->levels[row]] += copies - 1;
    }
}

static void add_rule(Learner *learner, size_t column, const Histogram *histogram, const bool *heaps,
                     bool only)
{
    SpecialValues *special = learner_add(learner, &METHODS, &column, 1);
    special->only = only;
    special->example = learner->excerpt->columns[column].example;
    for (size_t i = 0; i < histogram->count; i++) {
        if (!only && !heaps[i])
            continue;
        SMOTE_RESERVE(learner->table->job, special->list, special->count + 1);
        special->list[special->count++] =
            (SpecialValue){.value = histogram->values[i],
                           .below = i > 0 ? histogram->values[i - 1] : -INFINITY,
                           .above = i + 1 < histogram->count ? histogram->values[i + 1] : INFINITY};
    }
    learner->columns[column].special = special;
}

/* Returns how many heaps there are, including those that are too small to be worth a rule. */
static size_t mark_heaps(const Histogram *histogram, bool *special)
{
    size_t heaps = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        if (!is_heap(histogram, i))
            continue;
        heaps++;
        special[i] = histogram->values[i] == 0 ||
                     histogram->rows[i] * ROWS_PER_INNER_HEAP >= histogram->all_rows;
    }
    mark_outer_values(histogram, 1, special);
    mark_outer_values(histogram, -1, special);
    if (histogram->regular && histogram->whole)
        mark_ends_of_runs(histogram, special);
    return heaps;
}

void find_special_values(Learner *learner, size_t column)
{
    SmoteJob *job = learner->table->job;
    const ExcerptColumn *held = &learner->excerpt->columns[column];
    Histogram histogram = {held->values,
                           SMOTE_NEW(job, double, held->level_count),
                           held->level_count,
                           .precision = learner->columns[column].precision,
                           .whole = held->integers != NULL,
                           .is_time = learner->table->columns[column].role == ROLE_TIME};
    count_rows(&histogram, learner->excerpt, held);
    for (size_t i = 0; i < histogram.count; i++)
        histogram.all_rows += histogram.rows[i];
    if (histogram.all_rows > (double)histogram.count) {
        histogram.regular = is_regular(&histogram);
        bool *special = SMOTE_NEW(job, bool, histogram.count);
        size_t heaps = mark_heaps(&histogram, special);
        bool only = heaps == histogram.count || is_list(&histogram, heaps);
        if (only || memchr(special, true, histogram.count))
            add_rule(learner, column, &histogram, special, only);
        smote_free(job, special);
    }
    smote_free(job, histogram.rows);
}
