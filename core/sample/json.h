/* Rows as JSON objects. */
#ifndef SMOTE_JSON_H
#define SMOTE_JSON_H

#include "table/table.h"

/* A number that has been printed; or, with a size of 0, a value that has not. */
typedef struct Digits {
    char text[SMOTE_NUMBER_CAPACITY - 1];
    uint8_t size;
} Digits;

typedef struct JsonWriter {
    const Table *table;
    SmoteText json;
    SmoteValue *prefixes; /* for each column, all that comes before its value */
    Digits *digits;
} JsonWriter;

JsonWriter json_writer(const Table *table);
/* The text lasts until the next row. */
SmoteValue json_write_row(JsonWriter *writer, const SmoteValue *values);

typedef struct PrintedRow {
    const SmoteValue *values;
    Digits *digits;
} PrintedRow;

/* The two steps of that. The first takes most of the time, and a worker may do it. It reuses the
 * digits of numbers that an `earlier` row, or {0}, has too. */
void json_print_numbers(const Table *table, PrintedRow row, PrintedRow earlier);
SmoteValue json_join_row(JsonWriter *writer, const SmoteValue *values, const Digits *digits);

#endif
