/* Rows as JSON objects. */
#ifndef SMOTE_JSON_H
#define SMOTE_JSON_H

#include "table/table.h"

void json_append_string(SmoteText *json, SmoteValue text);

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

/* The two steps of that. The first takes most of the time, and a worker may do it. */
void json_print_numbers(const Table *table, const SmoteValue *values, Digits *digits);
SmoteValue json_join_row(JsonWriter *writer, const SmoteValue *values, const Digits *digits);

#endif
