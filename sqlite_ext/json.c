/*
 * Options given as JSON, read by SQLite's parser. That runs in the private database, since a file
 * may hold a table of its own named json_each.
 */
#include "values.h"

static sqlite3_stmt *prepare_for(Call *call, const char *sql, const char *json)
{
    sqlite3_stmt *statement = call_prepare_private(call, sql);
    if (!statement)
        smote_fail(call->job, SMOTE_HOST_ERROR,
                   "this SQLite was built without JSON, which options need" SMOTE_REMEDY
                   "Use one that has it.");
    call_bind(call, statement, 1, smote_string(json));
    return statement;
}

/* json_valid() keeps out JSON5. Alone, it would take a lack of memory for bad JSON. */
static SmoteJsonShape shape_of(Call *call, const char *json)
{
    sqlite3_stmt *type = prepare_for(call, "SELECT json_type(?1), json_valid(?1)", json);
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

    sqlite3_stmt *members =
        prepare_for(call,
                    "SELECT key, CASE WHEN type IN ('true', 'false') THEN type ELSE value END "
                    "FROM json_each(?1)",
                    json);
    while (step_in_c_locale(call, members))
        visit(context, shape == SMOTE_JSON_OBJECT ? call_column_text(call, members, 0) : NULL,
              value_from_sqlite(call, sqlite3_column_value(members, 1)));
    call_finalize(call, members);
    return shape;
}
