#include "making/making.h"

#include "making/numbers.h"
#include "making/writing.h"
#include "rules/draft.h"

static const ColumnRules NO_RULES = {0};

static const ColumnRules *rules_of(const Rules *rules, size_t column)
{
    return rules ? &rules->columns[column] : &NO_RULES;
}

static Draft draft_in(RowReader *reader, const Table *table, const Rules *rules)
{
    return (Draft){table, rules, reader->row.values, reader->numbers, reader->inherited};
}

/* `like` is a real value, and `like_number` its first number. */
static void write_column(RowReader *reader, const Table *table, size_t index, SmoteValue like,
                         SmoteValue like_number)
{
    const Column *column = &table->columns[index];
    SmoteValue number = reader->numbers[column->feature];
    /* A long decimal has more digits than its double, so the parent's own text is the better. */
    if (column->spelled && column->width == 1 && number.type == SMOTE_REAL &&
        like_number.type == SMOTE_REAL && number.real == like_number.real &&
        (!column->whole || rint(number.real) == number.real))
        reader->row.values[index] = like;
    else
        write_numbers(reader, table, index, like);
}

/* Spelling may round a number, and the rules must hold for what is written. */
static void read_back(RowReader *reader, const Table *table, size_t index)
{
    const Column *column = &table->columns[index];
    if (column->spelled && !column->declared->packed)
        reader->numbers[column->feature] = table_meaning(table, index, reader->row.values[index]);
}

static void inherit(RowReader *reader, const Parents *parents, size_t parent, size_t index)
{
    const Column *column = &parents->table->columns[index];
    reader->inherited[index] = true;
    reader->row.values[index] =
        column->role == ROLE_KEY ? smote_null() : parent_values(parents, parent)[index];
    for (size_t i = 0; i < column->width; i++)
        reader->numbers[column->feature + i] = parent_numbers(parents, parent, index)[i];
}

/* Returns whether it changed anything. */
static bool inherit_broken_rules(RowReader *reader, const Parents *parents, size_t parent)
{
    const Rules *rules = parents->rules;
    Draft draft = draft_in(reader, parents->table, rules);
    bool changed = false;
    for (size_t i = 0; i < rules->row_rule_count; i++) {
        const Rule *rule = rules->row_rules[i];
        /* The host is asked only about a row that has settled. */
        if (changed && rule_is_declared(rule))
            break;
        if (draft_keeps(&draft, rule))
            continue;
        for (size_t j = 0; j < rule->column_count; j++) {
            changed |= !reader->inherited[rule->columns[j]];
            if (!reader->inherited[rule->columns[j]])
                inherit(reader, parents, parent, rule->columns[j]);
        }
    }
    return changed;
}

/*
 * Repairs the row, and gives the parent's values to the columns of any rule that is still broken.
 * That may break another rule, so it goes round again; at worst it ends with the parent itself.
 */
static void keep_row_rules(RowReader *reader, const Parents *parents, size_t parent)
{
    const Table *table = parents->table;
    const Rules *rules = parents->rules;
    if (!rules || rules->row_rule_count == 0)
        return;
    Draft draft = draft_in(reader, table, rules);
    do {
        draft_repair(&draft);
        for (size_t i = 0; i < table->column_count; i++) {
            if (!rules->columns[i].linked || reader->inherited[i] || rules->columns[i].generated)
                continue;
            write_column(reader, table, i, parent_values(parents, parent)[i],
                         *parent_numbers(parents, parent, i));
            read_back(reader, table, i);
        }
    } while (inherit_broken_rules(reader, parents, parent));
}

/* Returns false, and gives it the parent's value, if the column is not to have new numbers. */
static bool open_column(RowReader *reader, const Parents *parents, size_t parent, size_t index)
{
    const ColumnRules *rules = rules_of(parents->rules, index);
    if (parents->table->columns[index].width > 0 && !rules->inherited && !rules->generated)
        return true;
    inherit(reader, parents, parent, index);
    reader->inherited[index] = rules->inherited || !rules->generated;
    return false;
}

/* The column's new numbers are in place, with NULL wherever the parent's must stand. */
static void close_column(RowReader *reader, const Parents *parents, size_t parent, size_t index)
{
    const Table *table = parents->table;
    const Column *column = &table->columns[index];
    const ColumnRules *rules = rules_of(parents->rules, index);
    const SmoteValue *own = parent_numbers(parents, parent, index);
    SmoteValue *numbers = reader->numbers + column->feature;
    bool inherited = true;
    for (size_t i = 0; i < column->width; i++) {
        inherited &= numbers[i].type == SMOTE_NULL;
        numbers[i] = numbers[i].type == SMOTE_NULL ? own[i] : numbers[i];
    }
    /* A parent's ordinary number merely stands in for a blend, so a repair may change it. */
    if (inherited && rules->linked && column->width == 1)
        inherited = rules->computed ? !is_finite_number(*own) : !number_is_ordinary(rules, *own);
    reader->inherited[index] = inherited;
    reader->row.values[index] = parent_values(parents, parent)[index];
    if (!inherited && !rules->linked)
        write_column(reader, table, index, reader->row.values[index], *own);
}

void make_copy(RowReader *reader, const Parents *parents, size_t parent)
{
    const Table *table = parents->table;
    const SmoteValue *values = parent_values(parents, parent);
    for (size_t i = 0; i < table->column_count; i++)
        reader->row.values[i] = table->columns[i].role == ROLE_KEY ? smote_null() : values[i];
    reader->row.base = parent_base(parents, parent);
}

/* The common cases: a plain double or integer that no rule binds. Returns false for any other. */
static inline bool interpolate_plainly(const Column *column, SmoteValue from, SmoteValue to,
                                       double gap, SmoteValue *value)
{
    if (column->plain_double && from.type == SMOTE_REAL && to.type == SMOTE_REAL &&
        isfinite(to.real - from.real)) {
        double real = between_reals(from.real, to.real, gap);
        *value = smote_real(column->declared->single_precision ? (float)real : real);
        return true;
    }
    if (column->plain_whole && !column->spelled && is_whole(from) && is_whole(to)) {
        int64_t whole = between_integers(canonical(from).integer, canonical(to).integer, gap, 1);
        SmoteValue nearer = gap < 0.5 ? from : to;
        *value = nearer.type == SMOTE_REAL ? smote_real((double)whole) : smote_integer(whole);
        return true;
    }
    return false;
}

static void interpolate_column(RowReader *reader, const Parents *parents, size_t index, size_t base,
                               size_t neighbor, double gap)
{
    const Column *column = &parents->table->columns[index];
    size_t nearer = gap < 0.5 ? base : neighbor;
    if (!open_column(reader, parents, nearer, index))
        return;
    const SmoteValue *from = parent_numbers(parents, base, index);
    const SmoteValue *to = parent_numbers(parents, neighbor, index);
    for (size_t i = 0; i < column->width; i++)
        reader->numbers[column->feature + i] =
            number_between(column, rules_of(parents->rules, index), from[i], to[i], gap);
    close_column(reader, parents, nearer, index);
}

void make_between(RowReader *reader, const Parents *parents, size_t base, size_t neighbor,
                  double gap)
{
    const Table *table = parents->table;
    const SmoteValue *from = parent_values(parents, base), *to = parent_values(parents, neighbor);
    const SmoteValue *nearer = gap < 0.5 ? from : to;
    const ColumnRules *rules = parents->rules ? parents->rules->columns : NULL;
    Row *row = &reader->row;
    SmoteValue *values = row->values;
    const Column *column = table->columns;
    bool inside = gap >= 0 && gap < 1;
    for (size_t i = 0, count = table->column_count; i < count; i++, column++) {
        bool bound = rules && rules[i].binds_interpolation;
        if (!bound && inside && interpolate_plainly(column, from[i], to[i], gap, &values[i]))
            continue;
        if (bound || column->width > 0)
            interpolate_column(reader, parents, i, base, neighbor, gap);
        else
            values[i] = column->role == ROLE_KEY ? smote_null() : nearer[i];
    }
    if (table_has_classes(table))
        values[table->label] = from[table->label];
    keep_row_rules(reader, parents, gap < 0.5 ? base : neighbor);
    row->base = parent_base(parents, base);
    row->neighbor = parent_base(parents, neighbor);
    row->gap = smote_real(gap);
}

void make_offset(RowReader *reader, const Parents *parents, size_t parent)
{
    const Table *table = parents->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!open_column(reader, parents, parent, i))
            continue;
        const SmoteValue *from = parent_numbers(parents, parent, i);
        for (size_t j = 0; j < column->width; j++)
            reader->numbers[column->feature + j] = number_moved(
                column, rules_of(parents->rules, i), from[j], reader->offsets[column->feature + j]);
        close_column(reader, parents, parent, i);
    }
    keep_row_rules(reader, parents, parent);
    reader->row.base = parent_base(parents, parent);
}

/* Returns whether the column's value is to stay as it is. */
static bool settle_draft_column(RowReader *reader, const ColumnRules *rules, size_t index)
{
    const Table *table = reader->sample->table;
    const Column *column = &table->columns[index];
    SmoteValue value = reader->row.values[index], *numbers = reader->numbers + column->feature;
    if (rules->generated || column->width == 0)
        return rules->inherited || !rules->generated;
    bool missing = column->declared->packed ? value.type == SMOTE_NULL
                                            : !is_finite_number(table_meaning(table, index, value));
    if (missing || rules->inherited || (column->width == 1 && !is_finite_number(*numbers))) {
        table_numbers(table, index, value, numbers);
        return true;
    }
    for (size_t i = 0; i < column->width; i++)
        if (is_finite_number(numbers[i]))
            numbers[i] = number_nearest(rules, numbers[i]);
    return false;
}

bool make_from_draft(RowReader *reader, const Rules *rules)
{
    const Table *table = reader->sample->table;
    Draft draft = draft_in(reader, table, rules);
    for (size_t i = 0; i < table->column_count; i++)
        reader->inherited[i] = settle_draft_column(reader, rules_of(rules, i), i);
    if (rules)
        draft_repair(&draft);
    for (size_t i = 0; i < table->column_count; i++) {
        if (reader->inherited[i] || rules_of(rules, i)->generated)
            continue;
        write_numbers(reader, table, i, draft.values[i]);
        if (rules_of(rules, i)->linked)
            read_back(reader, table, i);
    }
    for (size_t i = 0; rules && i < rules->row_rule_count; i++)
        if (!draft_keeps(&draft, rules->row_rules[i]))
            return false;
    return true;
}
