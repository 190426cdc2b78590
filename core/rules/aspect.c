#include "rules/aspect.h"

#include "support/hash_index.h"
#include "value/calendar.h"

/* By its double, which is all that the excerpt knows of a level. */
static uint64_t hash_of_number(double number)
{
    return value_hash(smote_real(number));
}

Aspect aspect_of_level(const Excerpt *excerpt, size_t column, uint32_t level)
{
    const ExcerptColumn *held = &excerpt->columns[column];
    return (Aspect){column, ASPECT_IS_ONE_VALUE, level,
                    .one_value =
                        held->hashes ? held->hashes[level] : hash_of_number(held->values[level])};
}

/* Returns false for a missing time, or one that is too far off to be counted in microseconds. */
static bool calendar_part(AspectKind kind, double microseconds, uint64_t *part)
{
    if (!(fabs(microseconds) < 0x1p62))
        return false;
    int64_t instant = (int64_t)microseconds, in_day = floor_remainder(instant, DAY_TICKS);
    if (kind == ASPECT_HOUR) {
        *part = (uint64_t)(in_day / (3600 * SECOND_TICKS));
    } else if (kind == ASPECT_WEEKDAY) {
        *part = (uint64_t)floor_remainder((instant - in_day) / DAY_TICKS, 7);
    } else {
        Date date = date_at(instant);
        *part = (uint64_t)(kind == ASPECT_DAY     ? date.day
                           : kind == ASPECT_MONTH ? date.month
                                                  : date.year);
    }
    return true;
}

ExcerptColumn aspect_in_excerpt(const Aspect *aspect, const Excerpt *excerpt, uint32_t *levels,
                                uint32_t *level_rows)
{
    const ExcerptColumn *held = &excerpt->columns[aspect->column];
    if (aspect->kind == ASPECT_VALUE)
        return *held;
    SmoteJob *job = excerpt->table->job;
    double unit = column_unit(&excerpt->table->columns[aspect->column]);
    ExcerptColumn view = {.levels = levels, .level_rows = level_rows};
    HashIndex parts = {0};
    memset(level_rows, 0, (excerpt->row_count + 1) * sizeof *level_rows);
    for (size_t row = 0; row < excerpt->row_count; row++) {
        bool missing = held->levels[row] == MISSING_LEVEL;
        uint64_t part;
        levels[row] = MISSING_LEVEL;
        if (aspect->kind == ASPECT_IS_MISSING)
            levels[row] = missing;
        else if (!missing && aspect->kind == ASPECT_IS_ONE_VALUE)
            levels[row] = held->levels[row] == aspect->level;
        else if (!missing && calendar_part(aspect->kind, held->numbers[row] * unit, &part))
            levels[row] = hash_index_add(job, &parts, part);
        else
            continue;
        view.level_count += level_rows[levels[row]]++ == 0;
        view.present++;
    }
    hash_index_clear(job, &parts);
    return view;
}

bool aspect_in_draft(const Aspect *aspect, const Draft *draft, uint64_t *state)
{
    const Table *table = draft->table;
    const Column *column = &table->columns[aspect->column];
    SmoteValue value = draft->values[aspect->column];
    double number = column->width > 0 ? draft_number(draft, aspect->column) : 0;
    bool missing = column->width > 0
                       ? isnan(number)
                       : table_meaning(table, aspect->column, value).type == SMOTE_NULL;
    *state = missing;
    if (aspect->kind == ASPECT_IS_MISSING || missing)
        return aspect->kind == ASPECT_IS_MISSING;
    if (aspect->kind >= ASPECT_HOUR)
        return calendar_part(aspect->kind, number * column_unit(column), state);
    *state = column->width > 0 ? hash_of_number(number) : table_hash(table, aspect->column, value);
    if (aspect->kind == ASPECT_IS_ONE_VALUE)
        *state = *state == aspect->one_value;
    return true;
}

/* Of several spellings the lowest is kept, so that the order of the rows does not show. */
bool aspect_in_real_row(Aspect *aspect, const Draft *draft, SmoteArena *arena, uint64_t *state)
{
    if (!aspect_in_draft(aspect, draft, state))
        return false;
    SmoteValue value = draft->values[aspect->column];
    if (aspect_is_true_or_false(aspect) && *state &&
        (!aspect->has_example || value_compare(value, aspect->example) < 0)) {
        aspect->example = value_keep(draft->table->job, arena, value);
        aspect->has_example = true;
    }
    return true;
}

void aspect_describe(const Aspect *aspect, const Table *table, SmoteText *words)
{
    static const char *const PARTS[] = {"hour", "weekday", "day", "month", "year"};
    if (aspect->kind >= ASPECT_HOUR)
        smote_append_format(words, "the %s of ", PARTS[aspect->kind - ASPECT_HOUR]);
    smote_append(words, table->columns[aspect->column].declared->name);
    if (aspect->kind == ASPECT_IS_MISSING) {
        smote_append(words, " is missing");
    } else if (aspect->kind == ASPECT_IS_ONE_VALUE) {
        smote_append(words, " is ");
        append_value(words, table, aspect->column, aspect->example);
    }
}

void aspect_describe_as_decided(const Aspect *aspect, const Table *table, SmoteText *words)
{
    smote_append(words, aspect_is_true_or_false(aspect) ? " says whether " : " gives ");
    aspect_describe(aspect, table, words);
}
