#include "making/writing.h"

#include "rules/precision.h"

SmoteValue round_for_type(const Column *column, SmoteValue number)
{
    const SmoteColumn *declared = column->declared;
    if (declared->has_scale && (number.type == SMOTE_REAL || declared->scale < 0))
        number = smote_real(round_to_scale(smote_as_real(number), declared->scale) + 0.0);
    if (column->whole && number.type == SMOTE_REAL)
        number = canonical(smote_real(rint(number.real)));
    /* In integers, since a double cannot hold every whole second of a distant year. */
    if (column->whole && number.type == SMOTE_INTEGER && declared->step > 1)
        number = smote_integer(round_to_step(number.integer, 0, declared->step));
    if (declared->single_precision)
        number = smote_real((float)smote_as_real(number));
    return number;
}

void write_numbers(RowReader *reader, const Table *table, size_t index, SmoteValue like)
{
    const Column *column = &table->columns[index];
    SmoteValue *value = &reader->row.values[index], *numbers = reader->numbers + column->feature;
    for (size_t i = 0; i < column->width; i++) {
        if (!is_finite_number(numbers[i]))
            continue;
        numbers[i] = round_for_type(column, numbers[i]);
        if (!fits_type(column, numbers[i])) {
            *value = like;
            table_numbers(table, index, like, numbers);
            return;
        }
    }
    if (column->declared->packed)
        *value = table->source->arrays->pack(table->source, index, numbers, like);
    else
        *value = spell_number(column, *numbers, like, reader->spellings[column->feature]);
}
