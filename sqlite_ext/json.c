/* Options given as JSON, read by SQLite's parser. */
#include "values.h"

/* json_valid() keeps out JSON5. Alone, it would take a lack of memory for bad JSON. */
static SmoteJsonShape shape_of(Call *call, const char *json)
{
    sqlite3_stmt *type = call_prepare(call, "SELECT json_type(?1), json_valid(?1)");
    call_bind_text(call, type, 1, smote_string(json));
    int code = sqlite3_step(type);
    if (code != SQLITE_ROW && code != SQLITE_ERROR)
        call_fail(call, code);
    bool valid = code == SQLITE_ROW && sqlite3_column_int(type, 1);
    const char *name = valid ? call_column_text(call, type, 0) : "";
    SmoteJsonShape shape = strcmp(name, "object") == 0  ? SMOTE_JSON_OBJECT
                           : strcmp(name, "array") == 0 ? SMOTE_JSON_ARRAY
                                                        : SMOTE_JSON_OTHER;
    call_finalize(call, type);
    return shape;
}

/* SQLite 3.40 reads JSON's numbers in the application's locale, where 0.5 may come out as 0. */
static bool step_in_c_locale(Call *call, sqlite3_stmt *statement)
{
    PlatformLocale *previous = platform_use_locale(smote_c_locale(call->job));
    int code = sqlite3_step(statement);
    platform_use_locale(previous);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        call_fail(call, code);
    return code == SQLITE_ROW;
}

SmoteJsonShape json_read(SmoteJob *job, const char *json, SmoteJsonVisitor *visit, void *context)
{
    Call *call = call_of(job);
    SmoteJsonShape shape = shape_of(call, json);
    if (shape == SMOTE_JSON_OTHER)
        return shape;

    /* A database file may have a json_each of its own, but not in temp. */
    sqlite3_stmt *members = call_prepare(
        call, "SELECT key, CASE WHEN type IN ('true', 'false') THEN type ELSE value END "
              "FROM temp.json_each(?1)");
    call_bind_text(call, members, 1, smote_string(json));
    while (step_in_c_locale(call, members))
        visit(context, shape == SMOTE_JSON_OBJECT ? call_column_text(call, members, 0) : NULL,
              value_from_sqlite(call, sqlite3_column_value(members, 1)));
    call_finalize(call, members);
    return shape;
}
