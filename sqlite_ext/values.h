/* Values, from SQLite to the core and back. Every cell passes through here, hence inline. */
#ifndef SMOTE_SQLITE_VALUES_H
#define SMOTE_SQLITE_VALUES_H

#include "call.h"

static inline SmoteValue value_from_sqlite(Call *call, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    if (__builtin_expect(type == SQLITE_FLOAT, 1))
        return smote_real(sqlite3_value_double(value));
    if (type == SQLITE_INTEGER)
        return smote_integer(sqlite3_value_int64(value));
    if (type == SQLITE_NULL)
        return smote_null();

    const void *bytes = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    int size = sqlite3_value_bytes(value);
    if (!bytes && (type == SQLITE_TEXT || size > 0))
        call_fail(call, SQLITE_NOMEM);
    return smote_bytes(type == SQLITE_TEXT ? SMOTE_TEXT : SMOTE_BLOB, bytes ? bytes : "",
                       (size_t)size);
}

/* `lifetime` is SQLITE_STATIC if SQLite will be done with the bytes before the next row. */
static inline void value_to_sqlite(sqlite3_context *context, const SmoteValue *value,
                                   sqlite3_destructor_type lifetime)
{
    if (value->type == SMOTE_REAL)
        sqlite3_result_double(context, value->real);
    else if (value->type == SMOTE_INTEGER)
        sqlite3_result_int64(context, value->integer);
    else if (value->type == SMOTE_NULL)
        sqlite3_result_null(context);
    else if (value->type == SMOTE_TEXT)
        sqlite3_result_text64(context, value->bytes, value->size, lifetime, SQLITE_UTF8);
    else
        sqlite3_result_blob64(context, value->bytes, value->size, lifetime);
}

/* A cell has no declared type, so that it keeps the one that it is stored with. */
static inline const char *field_type_name(SmoteFieldType type)
{
    static const char *const NAMES[] = {
        [SMOTE_GIVES_TEXT] = "TEXT",       [SMOTE_GIVES_JSON] = "TEXT",
        [SMOTE_GIVES_BOOLEAN] = "INTEGER", [SMOTE_GIVES_INTEGER] = "INTEGER",
        [SMOTE_GIVES_REAL] = "REAL",       [SMOTE_GIVES_CELL] = "",
    };
    return NAMES[type];
}

#endif
