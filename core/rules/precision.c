#include "rules/precision.h"

#include "support/gaussian.h"
#include "value/calendar.h"
#include "value/numeral.h"

enum {
    UNROUNDED = MOST_DECIMALS + 1,
    /* Numbers with over this many decimals more than any other, such as a mean put in for a missing
     * value, are exceptions. */
    WIDEST_JUMP = 3,
    FIRST_LOOK = 16,
};

/* Less than usual, since rounding by mistake does little harm. */
static const double ROUNDING_EVIDENCE = 9;

static const struct {
    int64_t microseconds;
    const char *name;
} TIME_UNITS[] = {{86400000000, "days"}, {3600000000, "hours"},  {60000000, "minutes"},
                  {1000000, "seconds"},  {1000, "milliseconds"}, {1, "microseconds"}};

static bool has_decimals(double number, int decimals, bool single)
{
    double rounded = rint(number * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
    return single ? (float)rounded == (float)number : rounded == number;
}

/* Given enough digits any number looks rounded, so those count as UNROUNDED. */
static int count_decimals(double number, bool single)
{
    if (rint(number) == number)
        return fabs(number) < 0x1p63 ? 0 : UNROUNDED;
    double most_digits = single ? 0x1p21 : 1e13;
    for (int decimals = 1; decimals <= MOST_DECIMALS; decimals++) {
        if (fabs(number) * POWERS_OF_TEN[decimals] >= most_digits)
            break;
        if (has_decimals(number, decimals, single))
            return decimals;
    }
    return UNROUNDED;
}

int precision_decimals_of(const Precision *precision, double number)
{
    int decimals = precision->decimals;
    while (decimals > 0 && has_decimals(number, decimals - 1, precision->single))
        decimals--;
    return decimals;
}

static int decimals_at(const Precision *precision, double number, int most_decimals)
{
    int decimals = SMOTE_MIN(precision->decimals, most_decimals);
    while (decimals > 0 && fabs(number) > precision->largest[decimals])
        decimals--;
    return decimals;
}

int64_t round_to_step(int64_t integer, int64_t origin, int64_t step)
{
    int64_t past = floor_remainder(integer, step) - origin, rounded;
    past += past < 0 ? step : 0;
    int64_t change = past >= step - past ? step - past : -past;
    return __builtin_add_overflow(integer, change, &rounded) ? integer : rounded;
}

SmoteValue precision_round(const Precision *precision, SmoteValue number, int most_decimals)
{
    number = canonical(number);
    if (number.type == SMOTE_INTEGER && precision->decimals == 0)
        return smote_integer(round_to_step(number.integer, precision->origin, precision->steps[0]));
    double real = smote_as_real(number), power = POWERS_OF_TEN[precision->decimals];
    if (!(fabs(real * power) < EXACT_INTEGERS))
        return number;
    double step = (double)precision->steps[decimals_at(precision, real, most_decimals)];
    double origin = (double)precision->origin;
    return canonical(smote_real((origin + rint((real * power - origin) / step) * step) / power));
}

double precision_spacing(const Precision *precision, double number)
{
    int decimals = decimals_at(precision, number, precision->usual_decimals);
    return (double)precision->steps[decimals] / POWERS_OF_TEN[precision->decimals];
}

double precision_plain_spacing(const Precision *precision)
{
    return (double)precision->plain_step / POWERS_OF_TEN[precision->usual_decimals];
}

static bool is_rounded(const Precision *precision, const Draft *draft)
{
    const Column *column = &draft->table->columns[precision->rule.columns[0]];
    for (size_t i = column->feature; i < column->feature + column->width; i++) {
        SmoteValue number = draft->numbers[i];
        if (!is_finite_number(number))
            continue;
        SmoteValue rounded = precision_round(precision, number, MOST_DECIMALS);
        if (precision->single ? (float)smote_as_real(rounded) != (float)smote_as_real(number)
                              : value_compare(rounded, number) != 0)
            return false;
    }
    return true;
}

static bool holds(const Rule *rule, const Draft *draft)
{
    const Precision *precision = (const Precision *)rule;
    return precision->has_exceptions || is_rounded(precision, draft);
}

static bool confirm(Rule *rule, const Draft *draft)
{
    ((Precision *)rule)->has_exceptions |= !holds(rule, draft);
    return true;
}

static size_t largest_unit_in(int64_t microseconds)
{
    size_t unit = 0;
    while (microseconds % TIME_UNITS[unit].microseconds != 0)
        unit++;
    return unit;
}

const char *time_unit_name(int64_t microseconds)
{
    return TIME_UNITS[largest_unit_in(microseconds)].name;
}

static void describe_time(const Precision *precision, const Column *column, SmoteText *words)
{
    int64_t step;
    if (__builtin_mul_overflow(precision->steps[0], (int64_t)column_unit(column), &step))
        step = (int64_t)column_unit(column);
    int64_t units = step / TIME_UNITS[largest_unit_in(step)].microseconds;
    if (units == 1 && precision->origin == 0)
        smote_append_format(words, " is in whole %s", time_unit_name(step));
    else
        smote_append_format(words, " goes in steps of %s %s",
                            number_text(words->job, smote_integer(units)), time_unit_name(step));
}

static void describe_decimals(int decimals, SmoteText *words)
{
    if (decimals == 0)
        smote_append(words, " is whole");
    else
        smote_append_format(words, " has at most %d decimal%s", decimals, decimals > 1 ? "s" : "");
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Precision *precision = (const Precision *)rule;
    const Column *column = &table->columns[rule->columns[0]];
    int decimals = precision->decimals;
    double place = column_unit(column) / POWERS_OF_TEN[decimals];
    smote_append(words, column->declared->name);
    if (column->role == ROLE_TIME)
        describe_time(precision, column, words);
    else if (precision->steps[decimals] == 1)
        describe_decimals(decimals, words);
    else
        smote_append_format(words, " is a multiple of %s",
                            short_number(table->job, (double)precision->steps[decimals] * place));
    if (column->role != ROLE_TIME && precision->origin != 0)
        smote_append_format(words, " plus %s",
                            short_number(table->job, (double)precision->origin * place));
    for (; decimals > 0; decimals--) {
        if (isinf(precision->largest[decimals]) ||
            (decimals > 1 &&
             precision->largest[decimals - 1] <= ceil(precision->largest[decimals])))
            continue;
        smote_append_format(words, ", and above %s",
                            short_number(table->job, precision->largest[decimals]));
        describe_decimals(decimals - 1, words);
    }
    if (precision->has_exceptions)
        smote_append(words, ", with a few exceptions");
}

static const RuleMethods METHODS = {RULE_PRECISION, sizeof(Precision), holds, describe,
                                    .confirm = confirm};

/* Spares a column of unrounded numbers a look at all of them. */
static bool may_be_rounded(const ExcerptColumn *column, bool single)
{
    size_t rounded = 0;
    for (size_t i = 0; i < FIRST_LOOK; i++)
        rounded += count_decimals(column->values[i * column->level_count / FIRST_LOOK], single) <
                   UNROUNDED;
    return rounded >= FIRST_LOOK / 4;
}

/* `decimals` has those of each level. Returns false unless most levels are rounded. */
static bool learn_decimals(Precision *precision, const uint8_t *decimals, size_t count)
{
    size_t levels_with[UNROUNDED + 1] = {0}, seen = 0;
    for (size_t i = 0; i < count; i++)
        levels_with[decimals[i]]++;
    int usual = 0;
    while ((seen += levels_with[usual]) * 2 <= count)
        usual++;
    if (usual == UNROUNDED)
        return false;
    precision->usual_decimals = precision->decimals = usual;
    for (int more = usual + 1; more <= UNROUNDED; more++) {
        if (levels_with[more] && more < UNROUNDED && more <= precision->decimals + WIDEST_JUMP)
            precision->decimals = more;
        else if (levels_with[more])
            precision->has_exceptions = true;
    }
    return true;
}

/* Ages have decimals only below 2, and instruments give so many significant digits. */
static double largest_with(const Precision *precision, const ExcerptColumn *column,
                           const uint8_t *decimals, int least_decimals)
{
    double largest = 0, fine = 0, below = 0, above = 0;
    for (size_t i = 0; i < column->level_count; i++) {
        if (decimals[i] >= least_decimals && decimals[i] <= precision->decimals) {
            largest = SMOTE_MAX(largest, fabs(column->values[i]));
            fine++;
        }
    }
    double power = POWERS_OF_TEN[least_decimals - 1];
    largest = ceil(largest * power) / power;
    for (size_t i = 0; i < column->level_count; i++)
        *(fabs(column->values[i]) > largest ? &above : &below) += 1;
    double chance_of_coarse = SMOTE_MAX(1 - fine / below, 0.1);
    return -above * portable_log(chance_of_coarse) >= ROUNDING_EVIDENCE ? largest : INFINITY;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a < 0 ? -a : a;
}

/*
 * Finds the greatest common divisor of the numbers' differences, in their last decimal place, and
 * one of the numbers. The divisor is 0 if they are all equal.
 */
static int64_t common_step(const Precision *precision, const ExcerptColumn *column, size_t cells,
                           int64_t *member)
{
    int64_t step = 0, difference;
    bool first = true;
    for (size_t i = 0; i < cells && step != 1; i++) {
        double number = column->numbers[i], places = number * POWERS_OF_TEN[precision->decimals];
        if (isnan(number) || !has_decimals(number, precision->decimals, precision->single))
            continue;
        if (!column->integers && fabs(places) >= EXACT_INTEGERS)
            return 1;
        int64_t integer = column->integers ? column->integers[i] : (int64_t)rint(places);
        *member = first ? integer : *member;
        first = false;
        if (__builtin_sub_overflow(integer, *member, &difference) || difference == INT64_MIN)
            return 1;
        step = common_divisor(difference, step);
    }
    return step;
}

static void learn_steps(Precision *precision, const Excerpt *excerpt, size_t index)
{
    const Column *described = &excerpt->table->columns[index];
    const ExcerptColumn *column = &excerpt->columns[index];
    int64_t member = 0;
    int64_t common = common_step(precision, column, excerpt->row_count * described->width, &member);
    int64_t from_zero = common_divisor(member % SMOTE_MAX(common, 1), common);
    int64_t plain = 1; /* A tick that is longer than a microsecond is a day. */
    if (described->role == ROLE_TIME && column_unit(described) == 1 && common > 0)
        plain = TIME_UNITS[largest_unit_in(from_zero)].microseconds;

    /* One number sets the step, and another the origin. Each of the rest is evidence, except that
     * 0 is a multiple of anything. */
    double levels = (double)column->level_count - (column->values[0] == 0);
    int64_t step = plain;
    if (common > 0 &&
        (levels - 2) * portable_log((double)common / (double)from_zero) >= ROUNDING_EVIDENCE) {
        step = common;
        precision->origin = floor_remainder(member, common);
    } else if (common > 0 && (levels - 1) * portable_log((double)from_zero / (double)plain) >=
                                 ROUNDING_EVIDENCE) {
        step = from_zero;
    }
    precision->plain_step = plain;
    for (int decimals = 0; decimals <= precision->decimals; decimals++) {
        int64_t place = (int64_t)POWERS_OF_TEN[precision->decimals - decimals], common_multiple;
        bool overflows =
            __builtin_mul_overflow(step / common_divisor(step, place), place, &common_multiple);
        precision->steps[decimals] = overflows || precision->origin != 0 ? step : common_multiple;
    }
}

void find_precision(Learner *learner, size_t column)
{
    SmoteJob *job = learner->table->job;
    const Column *described = &learner->table->columns[column];
    const ExcerptColumn *held = &learner->excerpt->columns[column];
    Precision found = {.single = described->declared->single_precision};
    if (!may_be_rounded(held, found.single))
        return;
    uint8_t *decimals = SMOTE_NEW(job, uint8_t, held->level_count);
    for (size_t i = 0; i < held->level_count; i++)
        decimals[i] = (uint8_t)count_decimals(held->values[i], found.single);
    if (!learn_decimals(&found, decimals, held->level_count))
        return;
    for (int i = 1; i <= found.decimals; i++)
        found.largest[i] = largest_with(&found, held, decimals, i);
    learn_steps(&found, learner->excerpt, column);

    /* That integers are whole is no rule, but their spacing still bears on special values. */
    bool is_news = !described->whole || found.steps[0] > 1 || column_unit(described) > 1;
    Precision *precision =
        is_news ? learner_add(learner, &METHODS, &column, 1) : SMOTE_NEW(job, Precision, 1);
    found.rule = precision->rule;
    *precision = found;
    learner->columns[column].precision = precision;
}
