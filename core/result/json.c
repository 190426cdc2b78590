#include "result/json.h"

void json_append_string(SmoteText *json, SmoteValue text)
{
    smote_append_bytes(json, "\"", 1);
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        smote_append_bytes(json, text.bytes + start, i - start);
        if (byte < ' ')
            smote_append_format(json, "\\u%04x", byte);
        else
            smote_append_bytes(json, "\\", 1);
        start = i + (byte < ' ');
    }
    smote_append_bytes(json, text.bytes + start, text.size - start);
    smote_append_bytes(json, "\"", 1);
}

/* JSON has no blobs; this is how PostgreSQL writes them. */
static void append_blob(SmoteText *json, SmoteValue blob)
{
    static const char DIGITS[] = "0123456789abcdef";
    smote_append(json, "\"\\\\x");
    for (size_t i = 0; i < blob.size; i++) {
        unsigned char byte = (unsigned char)blob.bytes[i];
        smote_append_bytes(json, (char[]){DIGITS[byte >> 4], DIGITS[byte & 15]}, 2);
    }
    smote_append(json, "\"");
}

static void append_real(SmoteText *json, double real)
{
    char digits[SMOTE_NUMBER_CAPACITY];
    if (!isfinite(real)) {
        smote_append(json, isnan(real) ? "null" : real > 0 ? "9e999" : "-9e999");
        return;
    }
    smote_append_bytes(json, digits, smote_print_real(real, digits));
    if (rint(real) == real && !strchr(digits, 'e'))
        smote_append(json, ".0"); /* so that it is read back as a float */
}

static void append_value(SmoteText *json, SmoteValue value)
{
    char digits[SMOTE_NUMBER_CAPACITY];
    switch (value.type) {
    case SMOTE_NULL:
        smote_append(json, "null");
        break;
    case SMOTE_INTEGER:
        smote_append_bytes(json, digits, smote_print_integer(value.integer, digits));
        break;
    case SMOTE_REAL:
        append_real(json, value.real);
        break;
    case SMOTE_TEXT:
        json_append_string(json, value);
        break;
    case SMOTE_BLOB:
        append_blob(json, value);
        break;
    }
}

JsonWriter json_writer(const Table *table)
{
    SmoteJob *job = table->job;
    JsonWriter writer = {table, smote_text(job), SMOTE_NEW(job, SmoteValue, table->column_count)};
    SmoteArena arena = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        SmoteText *prefix = &writer.json;
        prefix->size = 0;
        smote_append(prefix, i ? "," : "{");
        json_append_string(prefix, smote_string(table->columns[i].declared->name));
        smote_append(prefix, ":");
        writer.prefixes[i] = value_keep(job, &arena, smote_string(prefix->bytes));
    }
    return writer;
}

SmoteValue json_write_row(JsonWriter *writer, const SmoteValue *values)
{
    SmoteSource *source = writer->table->source;
    SmoteText *json = &writer->json;
    json->size = 0;
    for (size_t i = 0; i < source->column_count; i++) {
        smote_append_bytes(json, writer->prefixes[i].bytes, writer->prefixes[i].size);
        if (values[i].type == SMOTE_NULL || !source->append_json ||
            !source->append_json(source, i, values[i], json))
            append_value(json, values[i]);
    }
    smote_append_bytes(json, "}", 1);
    if (json->size > INT32_MAX)
        smote_fail(json->job, SMOTE_OVER_LIMIT,
                   "a row's JSON is larger than the limit of 2 GB" SMOTE_REMEDY
                   "Use smote_into, which returns no JSON.");
    return smote_bytes(SMOTE_TEXT, json->bytes, json->size);
}
