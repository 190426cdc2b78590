/* Rows as JSON objects. */
#ifndef SMOTE_JSON_H
#define SMOTE_JSON_H

#include "table/table.h"

void json_append_string(SmoteText *json, SmoteValue text);

typedef struct JsonWriter {
    const Table *table;
    SmoteText json;
    SmoteValue *prefixes; /* for each column, all that comes before its value */
} JsonWriter;

JsonWriter json_writer(const Table *table);
/* The text lasts until the next row. */
SmoteValue json_write_row(JsonWriter *writer, const SmoteValue *values);

#endif
