#include "samplers/blendable.h"

#include "rules/rules.h"

/* The frame's origin keeps the low digits of integers that are too long for a double. */
static double from_origin(SmoteValue number, int64_t origin)
{
    int64_t difference;
    if (number.type == SMOTE_INTEGER &&
        !__builtin_sub_overflow(number.integer, origin, &difference))
        return (double)difference;
    return smote_as_real(number) - (double)origin;
}

double *blendable_numbers(const Frame *frame)
{
    const Sample *sample = frame->sample;
    const Table *table = sample->table;
    double *matrix = SMOTE_NEW(table->job, double, frame->count * table->numbers + 1),
           *next = matrix;
    RowReader *reader = row_reader_new(sample);
    for (size_t point = 0; point < frame->count; point++) {
        const SmoteValue *values = row_read(reader, frame_row(frame, point))->values;
        for (size_t i = 0; i < table->column_count; i++) {
            const Column *column = &table->columns[i];
            if (column->width > 0)
                table_numbers(table, i, values[i], reader->numbers);
            for (size_t j = 0; j < column->width; j++) {
                SmoteValue number = reader->numbers[j];
                bool blends =
                    is_finite_number(number) && !rules_is_special(sample->rules, i, number);
                *next++ =
                    blends ? from_origin(number, frame->shifts[column->feature + j].origin) : NAN;
            }
        }
    }
    return matrix;
}
