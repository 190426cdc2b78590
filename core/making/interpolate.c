#include "making/interpolate.h"

#include "table/spell.h"

/* Exact for any two 64-bit integers, and rounded to the nearest multiple of `step` from `from`. */
static inline int64_t between_integers(int64_t from, int64_t to, double gap, uint64_t step)
{
    uint64_t span = from < to ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    if (step > 1)
        span /= step;
    unsigned __int128 scaled = (unsigned __int128)span * (uint64_t)(int64_t)(gap * 0x1p63);
    uint64_t offset = (uint64_t)((scaled + (UINT64_C(1) << 62)) >> 63) * SMOTE_MAX(step, 1);
    return (int64_t)(from < to ? (uint64_t)from + offset : (uint64_t)from - offset);
}

static inline double between_reals(double from, double to, double gap)
{
    double span = to - from;
    double real = isfinite(span) ? from + gap * span : from * (1 - gap) + to * gap;
    double least = SMOTE_MIN(from, to), most = SMOTE_MAX(from, to);
    return SMOTE_MAX(least, SMOTE_MIN(real, most));
}

static SmoteValue between(const Column *column, SmoteValue from, SmoteValue to, double gap)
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

static SmoteValue round_for(const Column *column, SmoteValue number)
{
    const SmoteColumn *declared = column->declared;
    if (declared->has_scale && (number.type == SMOTE_REAL || declared->scale < 0))
        number = smote_real(round_to_scale(smote_as_real(number), declared->scale) + 0.0);
    if (column->whole && number.type == SMOTE_REAL) {
        double step = (double)SMOTE_MAX(declared->step, 1);
        number = canonical(smote_real(rint(number.real / step) * step));
    }
    if (declared->single_precision)
        number = smote_real((float)smote_as_real(number));
    return number;
}

/* `like` is the parent's value for a column of single numbers, and an element's for an array. */
static SmoteValue release_number(RowReader *reader, const Column *column, size_t feature,
                                 SmoteValue like)
{
    SmoteValue number = round_for(column, reader->numbers[feature]);
    if (like.type == SMOTE_TEXT)
        return spell_number(column, number, like, reader->spellings[feature]);
    return like.type == SMOTE_REAL ? smote_real(smote_as_real(number)) : number;
}

void release_numbers(RowReader *reader, const Parents *parents, size_t index, size_t like)
{
    const Table *table = parents->table;
    const Column *column = &table->columns[index];
    SmoteValue *value = &reader->row.values[index];
    SmoteValue *numbers = reader->numbers + column->feature;
    const SmoteValue *like_numbers = parent_numbers(parents, like, index);
    *value = parent_values(parents, like)[index];
    if (!column->declared->packed) {
        if (is_finite_number(*like_numbers))
            *value = release_number(reader, column, column->feature, *value);
    } else if (value->type != SMOTE_NULL) {
        for (size_t i = 0; i < column->width; i++)
            numbers[i] = is_finite_number(like_numbers[i])
                             ? release_number(reader, column, column->feature + i, like_numbers[i])
                             : like_numbers[i];
        *value = table->source->arrays->pack(table->source, index, numbers, *value);
    }
}

void copy_parent(RowReader *reader, const Parents *parents, size_t parent)
{
    const Table *table = parents->table;
    const SmoteValue *values = parent_values(parents, parent);
    for (size_t i = 0; i < table->column_count; i++)
        reader->row.values[i] = table->columns[i].role == ROLE_KEY ? smote_null() : values[i];
    reader->row.base = parent_base(parents, parent);
}

/* A long decimal may round, as a double, to something past its type's range; so parents stand. */
static bool is_parents_text(const Column *column, SmoteValue number, SmoteValue parent)
{
    return column->has_text && number.type == SMOTE_REAL && number.real == smote_as_real(parent) &&
           (!column->whole || rint(number.real) == number.real);
}

static void interpolate_column(RowReader *reader, const Parents *parents, size_t index, size_t base,
                               size_t neighbor, double gap)
{
    const Column *column = &parents->table->columns[index];
    const SmoteValue *from = parent_numbers(parents, base, index);
    const SmoteValue *to = parent_numbers(parents, neighbor, index);
    SmoteValue *numbers = reader->numbers + column->feature;
    size_t nearer = gap < 0.5 ? base : neighbor, interpolated = 0;
    for (size_t i = 0; i < column->width; i++) {
        bool present = is_finite_number(from[i]) && is_finite_number(to[i]);
        numbers[i] = present ? between(column, from[i], to[i], gap) : gap < 0.5 ? from[i] : to[i];
        interpolated += present;
    }
    if (!interpolated)
        return;
    if (is_parents_text(column, *numbers, *from))
        reader->row.values[index] = parent_values(parents, base)[index];
    else if (is_parents_text(column, *numbers, *to))
        reader->row.values[index] = parent_values(parents, neighbor)[index];
    else
        release_numbers(reader, parents, index, nearer);
}

void interpolate_parents(RowReader *reader, const Parents *parents, size_t base, size_t neighbor,
                         double gap)
{
    const Table *table = parents->table;
    const SmoteValue *from = parent_values(parents, base), *to = parent_values(parents, neighbor);
    const SmoteValue *nearer = gap < 0.5 ? from : to;
    Row *row = &reader->row;
    SmoteValue *values = row->values;
    const Column *column = table->columns;
    for (size_t i = 0, count = table->column_count; i < count; i++, column++) {
        if (column->plain_double && from[i].type == SMOTE_REAL && to[i].type == SMOTE_REAL &&
            isfinite(to[i].real - from[i].real)) {
            double real = between_reals(from[i].real, to[i].real, gap);
            values[i] = smote_real(column->declared->single_precision ? (float)real : real);
            continue;
        }
        if (column->plain_whole && !column->has_text && is_whole(from[i]) && is_whole(to[i])) {
            int64_t whole =
                between_integers(canonical(from[i]).integer, canonical(to[i]).integer, gap, 1);
            values[i] =
                nearer[i].type == SMOTE_REAL ? smote_real((double)whole) : smote_integer(whole);
            continue;
        }
        values[i] = column->role == ROLE_KEY ? smote_null() : nearer[i];
        if (column->width > 0)
            interpolate_column(reader, parents, i, base, neighbor, gap);
    }
    row->values[table->label] = from[table->label];
    row->base = parent_base(parents, base);
    row->neighbor = parent_base(parents, neighbor);
    row->gap = smote_real(gap);
}
