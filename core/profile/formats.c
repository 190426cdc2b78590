#include "profile/formats.h"

static const char *quote(const Evidence *column, SmoteValue example)
{
    return smote_quote(column->table->job, example.bytes, example.size);
}

static const char *name_of(const Evidence *column)
{
    return table_quote_column(column->table, column->index);
}

static const char *set_role(const Evidence *column, Role role)
{
    return roles_override(column->table, column->index, role);
}

/* Strays */

/* `fitting` has a bit for each spelling that is no stray. */
static Doubt doubt_stray(const Evidence *column, const char *expected, unsigned fitting)
{
    SmoteJob *job = column->table->job;
    const Survey *survey = column->survey;
    SmoteValue stray = smote_null();
    for (Spelling spelling = SPELLS_NUMBER; spelling < SPELLING_COUNT; spelling++)
        if (survey->texts[spelling] && !(fitting >> spelling & 1))
            stray = survey->examples[spelling];
    const char *cause =
        smote_format(job, "column %s should hold %s, but has %s", name_of(column), expected,
                     exists(stray)   ? quote(column, stray)
                     : survey->blobs ? "a blob"
                                     : "a number");
    if (!exists(stray))
        return (Doubt){
            cause,
            smote_format(
                job, "Correct the value or make it NULL; or, if the column holds codes, set %s.",
                set_role(column, ROLE_CATEGORY))};
    if (spells_total(stray))
        return (Doubt){cause,
                       "That looks like a row of totals. Delete it, or leave it out with filter."};
    if (value_folded_hash(stray) ==
        value_folded_hash(trimmed(smote_string(column->declared->name))))
        return (Doubt){cause, "That looks like the header, imported as a row. Delete it, or leave "
                              "it out with filter."};
    bool knows_all =
        survey->stray_count > 1 && survey->stray_count <= FEW_STRAYS && !column->word_is_unit;
    Setting missing = {.missing = knows_all ? missing_list(job, survey->strays, survey->stray_count)
                                            : missing_list(job, &stray, 1)};
    return (Doubt){
        cause,
        smote_format(
            job,
            "Correct the value or make it NULL, or delete its row if that holds no data. If it "
            "stands for a missing value, set %s; if the column holds codes, set %s.",
            roles_setting(column->table, column->index, &missing),
            set_role(column, ROLE_CATEGORY))};
}

/* Numbers */

static const char *set_decimal(const Evidence *column, DecimalMark mark)
{
    Setting setting = {.has_decimal = true, .format.number.decimal = mark};
    return roles_setting(column->table, column->index, &setting);
}

static Doubt doubt_decimal(const Evidence *column)
{
    SmoteJob *job = column->table->job;
    const NumeralFacts *numerals = &column->survey->numerals;
    SmoteValue misfit = numerals->needs[other_mark(column->decimal)];
    if (!exists(misfit))
        return (Doubt){
            smote_format(job,
                         "column %s is ambiguous: in values such as %s, the comma may part "
                         "thousands or decimals",
                         name_of(column), quote(column, numerals->doubtful[DECIMAL_COMMA])),
            smote_format(job, "For thousands, set %s; for decimals, set %s.",
                         set_decimal(column, DECIMAL_POINT), set_decimal(column, DECIMAL_COMMA))};
    SmoteValue fit = numerals->needs[column->decimal];
    return (Doubt){
        smote_format(job, "column %s is ambiguous: it has a decimal %s%s%s, but not in %s",
                     name_of(column), column->decimal == DECIMAL_POINT ? "point" : "comma",
                     exists(fit) ? " in " : "", exists(fit) ? quote(column, fit) : "",
                     quote(column, misfit)),
        smote_format(job,
                     "Write its numbers alike, with replace() in an UPDATE or a view; or, if they "
                     "are codes, set %s.",
                     set_role(column, ROLE_CATEGORY))};
}

static Doubt doubt_units(const Evidence *column)
{
    SmoteJob *job = column->table->job;
    const NumeralFacts *numerals = &column->survey->numerals;
    bool has_word = exists(numerals->with_word[0]);
    SmoteValue first = has_word ? numerals->with_word[0] : numerals->with_unit[0];
    SmoteValue second = numerals->with_unit[!has_word];
    if (exists(second))
        return (Doubt){
            smote_format(job,
                         "column %s is ambiguous: it mixes units or currencies, as in %s and %s",
                         name_of(column), quote(column, first), quote(column, second)),
            smote_format(
                job, "Convert them to one, in an UPDATE or a view; or, if they are names, set %s.",
                set_role(column, ROLE_CATEGORY))};

    /* People leave out a currency that is plain to see; but 0.12 beside 12% is in another unit. */
    bool vouched_for = column->hint->given.has_role || column->hint->reference;
    bool has_bare = exists(numerals->without_unit) || column->stored_numbers > 0;
    if (!has_bare || vouched_for || !(has_word || numerals->has_measure))
        return (Doubt){0};
    return (Doubt){smote_format(job, "column %s is ambiguous: %s has a unit, but %s has none",
                                name_of(column), quote(column, first),
                                exists(numerals->without_unit)
                                    ? quote(column, numerals->without_unit)
                                    : "another number"),
                   smote_format(job, "If all are in that unit, set %s; if they are names, set %s.",
                                set_role(column, ROLE_NUMBER), set_role(column, ROLE_CATEGORY))};
}

/* The lowest bit that is set from `first` on, or 0. */
static int lowest_from(unsigned bits, int first)
{
    return bits >> first ? first + __builtin_ctz(bits >> first) : 0;
}

Doubt find_number_format(const Evidence *column, Format *format)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    DecimalMark mark = column->decimal;
    format->reading = READ_AS_QUANTITY;
    format->number = (NumberFormat){
        .decimal = mark,
        .grouping = (DigitGrouping)lowest_from(numerals->groupings[mark], GROUPING_NONE + 1),
        .negative = (Sign)lowest_from(numerals->signs, SIGN_MINUS),
        /* A decimal type pads its own values, and a narrowed read does not see them all. */
        .least_decimals = column->declared->kind == SMOTE_KIND_DECIMAL && !has_units(column)
                              ? 0
                              : numerals->least_decimals[mark],
    };
    if (column->declared->packed)
        return (Doubt){0};
    if (column->numbers < column->values)
        return doubt_stray(column, "numbers",
                           1U << SPELLS_NUMBER | 1U << SPELLS_INFINITY |
                               (unsigned)column->word_is_unit << SPELLS_NUMBER_AND_WORD);
    return column->decimal_in_doubt ? doubt_decimal(column) : doubt_units(column);
}

/* Times */

static const char *set_order(const Evidence *column, DateOrder order)
{
    Setting setting = {
        .has_role = true, .role = ROLE_TIME, .has_order = true, .format.time.order = order};
    return roles_setting(column->table, column->index, &setting);
}

/* A bit for each order in which the column's dates can be read. */
static unsigned possible_orders(const Evidence *column)
{
    const TimeFacts *times = &column->survey->times;
    const Hint *hint = column->hint;
    unsigned orders = 0;
    for (DateOrder order = 0; order < ORDER_COUNT; order++)
        orders |= (unsigned)!exists(times->rules_out[order]) << order;
    if (hint->given.has_order)
        return orders & 1U << hint->given.format.time.order;
    if (hint->reference && hint->reference->order_chosen &&
        orders >> hint->reference->format.time.order & 1)
        return 1U << hint->reference->format.time.order;

    /* In 17/01/24 the year is the end that takes fewer values. */
    int first = __builtin_popcount(times->first_fields),
        last = __builtin_popcount(times->last_fields);
    if (orders != 1U << ORDER_YMD && first > last)
        orders &= ~(1U << ORDER_YMD);
    /* Those who write dates with dots put the day before the month. */
    if (orders >> ORDER_DMY & 1 && !times->has_other_than_dots)
        orders &= ~(1U << ORDER_MDY);
    return orders;
}

static Doubt doubt_order(const Evidence *column, unsigned orders)
{
    SmoteJob *job = column->table->job;
    const TimeFacts *times = &column->survey->times;
    const Setting *given = &column->hint->given;
    if (orders != 0) {
        SmoteText remedy = smote_text(job);
        static const char *const FIRST[ORDER_COUNT] = {"year", "day", "month"};
        for (DateOrder order = 0; order < ORDER_COUNT; order++)
            if (orders >> order & 1)
                smote_append_format(&remedy, "%sIf the %s comes first, set %s.",
                                    remedy.size ? " " : "", FIRST[order], set_order(column, order));
        return (Doubt){smote_format(job,
                                    "column %s is ambiguous: no value shows the order of day, "
                                    "month and year in dates such as %s",
                                    name_of(column), quote(column, times->example)),
                       remedy.bytes};
    }
    const char *remedy =
        smote_format(job, "Write its dates alike, in an UPDATE or a view; or set %s.",
                     set_role(column, ROLE_CARRIED));
    if (given->has_order)
        return (Doubt){smote_format(job,
                                    "column %s has %s, which is no date in the format given for it",
                                    name_of(column),
                                    quote(column, times->rules_out[given->format.time.order])),
                       smote_format(job, "Check the format. %s", remedy)};
    return (Doubt){
        smote_format(job,
                     "column %s is ambiguous: its dates are in different orders, as in %s and %s",
                     name_of(column), quote(column, times->rules_out[ORDER_MDY]),
                     quote(column, times->rules_out[ORDER_DMY])),
        remedy};
}

Doubt find_time_format(const Evidence *column, Format *format)
{
    if (column->declared->kind == SMOTE_KIND_TIME)
        return (Doubt){0};
    if (column->numbers > 0 && holds_date_numbers(column)) {
        Doubt doubt = find_number_format(column, format);
        format->reading = READ_AS_DATE_NUMBER;
        return doubt;
    }
    format->reading = READ_AS_TIME;
    format->time = column->survey->times.format;
    if (column->times < column->values)
        return doubt_stray(column, "dates or times", 1U << column->time_spelling);
    if (!exists(column->survey->times.example))
        return (Doubt){0};
    unsigned orders = possible_orders(column);
    if (__builtin_popcount(orders) != 1)
        return doubt_order(column, orders);
    format->time.order = (DateOrder)__builtin_ctz(orders);
    return (Doubt){0};
}

Setting setting_for(const Evidence *column, const Format *format)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    Setting setting = column->hint->given;
    if (format->reading == READ_AS_TIME && exists(column->survey->times.example)) {
        setting.has_order = true;
        setting.format.time.order = format->time.order;
    }
    bool may_mislead = format->number.decimal == DECIMAL_COMMA ||
                       format->number.grouping != GROUPING_NONE ||
                       (exists(numerals->doubtful[DECIMAL_POINT]) && holds_any_text(column));
    if (format->reading == READ_AS_QUANTITY && may_mislead) {
        setting.has_decimal = true;
        setting.format.number.decimal = format->number.decimal;
    }
    return setting;
}
