#include "sample/json.h"

#include "value/json_string.h"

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

static size_t print_number(const SmoteSource *source, size_t column, SmoteValue number,
                           char text[SMOTE_NUMBER_CAPACITY])
{
    if (!smote_is_number(number))
        return 0;
    if (source->printing)
        return source->printing->print_number(source, column, number, text);
    if (number.type == SMOTE_INTEGER)
        return smote_print_integer(number.integer, text);
    if (!isfinite(number.real))
        return 0;
    if (!is_whole(number) || fabs(number.real) >= 1e17)
        return smote_print_real(number.real, text);
    /* A whole number needs a point to be read back as a float, short of those with an exponent. */
    size_t size = signbit(number.real) != 0;
    *text = '-';
    size += smote_print_integer((int64_t)fabs(number.real), text + size);
    memcpy(text + size, ".0", sizeof ".0");
    return size + strlen(".0");
}

void json_print_numbers(const Table *table, PrintedRow row, PrintedRow earlier)
{
    for (size_t i = 0; i < table->column_count; i++) {
        SmoteValue value = row.values[i];
        if (earlier.values && value.integer == earlier.values[i].integer &&
            value.type == earlier.values[i].type)
            row.digits[i] = earlier.digits[i];
        else /* No number is long enough to reach `size`, the last byte of the printer's buffer. */
            row.digits[i].size =
                (uint8_t)print_number(table->source, i, value, (char *)&row.digits[i]);
    }
}

static void append_unprinted(SmoteSource *source, size_t column, SmoteValue value, SmoteText *json)
{
    if (value.type != SMOTE_NULL && source->printing &&
        source->printing->append_json(source, column, value, json))
        return;
    if (value.type == SMOTE_TEXT)
        json_append_string(json, value);
    else if (value.type == SMOTE_BLOB)
        append_blob(json, value);
    else if (value.type == SMOTE_REAL && isinf(value.real))
        smote_append(json, value.real > 0 ? "9e999" : "-9e999");
    else
        smote_append(json, "null");
}

JsonWriter json_writer(const Table *table)
{
    SmoteJob *job = table->job;
    JsonWriter writer = {table, smote_text(job), SMOTE_NEW(job, SmoteValue, table->column_count),
                         SMOTE_NEW(job, Digits, table->column_count)};
    SmoteArena arena = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        SmoteText *prefix = &writer.json;
        prefix->size = 0;
        smote_append(prefix, i ? "," : "{");
        json_append_string(prefix, smote_string(table->columns[i].declared->name));
        smote_append(prefix, ":");
        writer.prefixes[i] =
            value_keep(job, &arena, smote_bytes(SMOTE_TEXT, prefix->bytes, prefix->size));
    }
    return writer;
}

SmoteValue json_join_row(JsonWriter *writer, const SmoteValue *values, const Digits *digits)
{
    SmoteSource *source = writer->table->source;
    SmoteText *json = &writer->json;
    json->size = 0;
    for (size_t i = 0; i < source->column_count; i++) {
        SmoteValue prefix = writer->prefixes[i];
        smote_append_bytes(json, prefix.bytes, prefix.size);
        if (digits[i].size)
            smote_append_bytes(json, digits[i].text, digits[i].size);
        else
            append_unprinted(source, i, values[i], json);
    }
    smote_append_bytes(json, "}", 1);
    if (json->size > INT32_MAX)
        smote_fail(json->job, SMOTE_OVER_LIMIT,
                   "a row's JSON is larger than the limit of 2 GB" SMOTE_REMEDY
                   "Use smote_into, which returns no JSON.");
    return smote_bytes(SMOTE_TEXT, json->bytes, json->size);
}

SmoteValue json_write_row(JsonWriter *writer, const SmoteValue *values)
{
    json_print_numbers(writer->table, (PrintedRow){values, writer->digits}, (PrintedRow){0});
    return json_join_row(writer, values, writer->digits);
}
