#include "making/numbers.h"

#include "making/writing.h"
#include "rules/precision.h"
#include "rules/range.h"
#include "rules/special_values.h"

bool number_is_ordinary(const ColumnRules *rules, SmoteValue number)
{
    return is_finite_number(number) &&
           !(rules->special && special_values_include(rules->special, smote_as_real(number)));
}

/* Landing on a special value would add to its share. */
static bool avoids_special_values(const ColumnRules *rules, SmoteValue number)
{
    return !rules->special || (number_is_ordinary(rules, number) &&
                               special_values_allow(rules->special, smote_as_real(number)));
}

/* To no more decimals than the parents have. */
static SmoteValue round_like(const ColumnRules *rules, SmoteValue number, SmoteValue first,
                             SmoteValue second)
{
    const Precision *precision = rules->precision;
    if (!precision)
        return number;
    int decimals = precision_decimals_of(precision, smote_as_real(first));
    if (decimals < precision->decimals)
        decimals = SMOTE_MAX(decimals, precision_decimals_of(precision, smote_as_real(second)));
    return precision_round(precision, number, decimals);
}

static SmoteValue interpolate(const Column *column, SmoteValue from, SmoteValue to, double gap)
{
    double first = smote_as_real(from), last = smote_as_real(to);
    bool past_doubles = from.type == SMOTE_INTEGER && fabs(first) > EXACT_INTEGERS;
    if (column->whole || past_doubles) {
        from = canonical(from);
        to = canonical(to);
        if (from.type == SMOTE_INTEGER && to.type == SMOTE_INTEGER)
            return smote_integer(
                between_integers(from.integer, to.integer, gap, (uint64_t)column->declared->step));
    }
    return smote_real(between_reals(first, last, gap));
}

static SmoteValue add(const Column *column, SmoteValue number, double offset)
{
    SmoteValue whole = canonical(number), steps = canonical(smote_real(rint(offset)));
    int64_t sum;
    if (!column->whole || whole.type != SMOTE_INTEGER)
        return smote_real(smote_as_real(number) + offset);
    return steps.type == SMOTE_INTEGER &&
                   !__builtin_add_overflow(whole.integer, steps.integer, &sum)
               ? smote_integer(sum)
               : smote_real(INFINITY);
}

/* `other` is the second parent's number, or else `from` again. */
static SmoteValue extrapolate(const Column *column, const ColumnRules *rules, SmoteValue from,
                              SmoteValue other, double offset)
{
    SmoteValue number = add(column, from, offset);
    if (!is_finite_number(number))
        return smote_null();
    if (rules->range && !range_includes(rules->range, smote_as_real(number)))
        number = smote_real(range_reflect(rules->range, smote_as_real(number)));
    number = round_for_type(column, round_like(rules, number, from, other));
    return fits_type(column, number) && column_allows(rules, smote_as_real(number)) &&
                   number_is_ordinary(rules, number)
               ? number
               : smote_null();
}

SmoteValue number_between(const Column *column, const ColumnRules *rules, SmoteValue from,
                          SmoteValue to, double gap)
{
    if (!number_is_ordinary(rules, from) || !number_is_ordinary(rules, to))
        return smote_null();
    double first = smote_as_real(from), last = smote_as_real(to);
    if (gap < 0)
        return extrapolate(column, rules, from, to, gap * (last - first));
    if (gap >= 1)
        return extrapolate(column, rules, to, from, (gap - 1) * (last - first));

    SmoteValue number = round_like(rules, interpolate(column, from, to, gap), from, to);
    /* A parent that is itself an exception to the precision may be rounded past. */
    double real = smote_as_real(number);
    bool inside = real >= SMOTE_MIN(first, last) && real <= SMOTE_MAX(first, last);
    return inside && avoids_special_values(rules, number) ? number : smote_null();
}

SmoteValue number_moved(const Column *column, const ColumnRules *rules, SmoteValue from,
                        double offset)
{
    return number_is_ordinary(rules, from) ? extrapolate(column, rules, from, from, offset)
                                           : smote_null();
}

SmoteValue number_nearest(const ColumnRules *rules, SmoteValue number)
{
    if (rules->precision)
        number = precision_round(rules->precision, number, MOST_DECIMALS);
    double real = smote_as_real(number), allowed = real;
    if (rules->range)
        allowed = SMOTE_MAX(rules->range->least, SMOTE_MIN(allowed, rules->range->most));
    if (rules->special)
        allowed = special_values_nearest(rules->special, allowed);
    return allowed == real ? number : canonical(smote_real(allowed));
}
