#include "target.h"

#include "values.h"

static const char *quoted_name(const Target *target)
{
    return smote_quote(target->call->job, target->request->name, strlen(target->request->name));
}

void target_find(Target *target, Call *call, SmoteTarget *request)
{
    SmoteJob *job = call->job;
    sqlite3 *db = call->connection->db;
    *target = (Target){call, request, parse_table_name(job, request->name), false};
    TableName *name = &target->name;
    const char *quoted = quoted_name(target);
    if (call->connection->nesting > 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "smote_into cannot run inside a filter or a source" SMOTE_REMEDY
                   "Write %s with a statement of its own.",
                   quoted);
    if (!*name->table || (name->schema && sqlite3_txn_state(db, name->schema) < 0))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s is not the name of a table in an open database" SMOTE_REMEDY
                   "Write it as table or schema.table; a name with a dot needs double quotes.",
                   quoted);
    request->exists = schema_has_name(call, name);
    name->schema = name->schema ? name->schema : "main";
    if (request->exists && request->if_exists == SMOTE_IF_EXISTS_ERROR)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s already exists" SMOTE_REMEDY
                   "Drop it first, choose another name, or set if_exists to 'replace' or 'append'.",
                   quoted);
    if (request->exists && schema_kind_of(call, *name) != ORDINARY_TABLE)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s exists and is not an ordinary table" SMOTE_REMEDY
                   "Name a table, or a name that is free.",
                   quoted);
    if (sqlite3_db_readonly(db, name->schema) == 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s is in a read-only database" SMOTE_REMEDY
                   "Write to temp instead, as in 'temp.balanced', or attach another file.",
                   quoted);
}

void target_note_source(Target *target, const Source *source)
{
    if (!target->request->exists)
        return;
    target->read_by_source |= schema_query_reads(source->call, source->name, target->name);
    /* Refuse before the work is done. A nested call would keep the error as its own. */
    if (source->call == target->call)
        target_protect_rows(target);
}

void target_protect_rows(const Target *target)
{
    SmoteJob *job = target->call->job;
    const SmoteTarget *request = target->request;
    bool replaces = request->if_exists == SMOTE_IF_EXISTS_REPLACE;
    if (target->read_by_source && replaces)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "cannot replace target %s, because the source reads it" SMOTE_REMEDY
                   "Write to another table, or add new rows to this one with "
                   "{\"if_exists\": \"append\", \"emit\": \"synthetic\"}.",
                   quoted_name(target));
    if (target->read_by_source && !request->new_rows_only)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "the source reads target %s, which takes only synthetic rows" SMOTE_REMEDY
                   "Add \"emit\": \"synthetic\" to the options, so that no row is there twice.",
                   quoted_name(target));
    const char *child = replaces ? schema_find_referencing_table(target->call, target->name) : NULL;
    if (child)
        smote_fail(
            job, SMOTE_BAD_ARGUMENT,
            "cannot replace target %s, because a foreign key of %s references it" SMOTE_REMEDY
            "Write to another table, or set if_exists to 'append'.",
            quoted_name(target), smote_quote(job, child, strlen(child)));
}

const char *target_create_statement(const Target *target, bool with_comments)
{
    const SmoteTarget *request = target->request;
    const Source *source = (const Source *)request->source;
    size_t width = source->base.column_count;
    SmoteText sql = smote_text(target->call->job);
    append_sql(&sql, "CREATE TABLE \"%w\".\"%w\" %s(", target->name.schema, target->name.table,
               request->oversampled ? "/* " SMOTE_OVERSAMPLED_MARK " */ " : "");
    for (size_t i = 0; i < smote_target_width(request); i++) {
        smote_append(&sql, i ? ",\n  " : "\n  ");
        if (i < width) {
            source_declare_column(source, i, !source->declarations[i].would_convert, &sql);
        } else {
            const SmoteField *field = &request->extra_fields[i - width];
            bool any = field->type == SMOTE_GIVES_CELL && source->strict;
            append_sql(&sql, "%s %s", field->name, any ? "ANY" : field_type_name(field->type));
        }
        if (with_comments && request->comments[i])
            append_sql(&sql, " /* %s */", request->comments[i]); /* the core escapes any asterisk */
    }
    /* Outside a STRICT table, the type ANY would turn '007' into 7. */
    smote_append(&sql, source->strict ? "\n) STRICT" : "\n)");
    return sql.bytes;
}

static const char *name_in_row(const SmoteTarget *request, size_t place)
{
    size_t width = request->source->column_count;
    return place < width ? request->source->columns[place].name
                         : request->extra_fields[place - width].name;
}

/* For each value of a row, whether an existing table computes that column itself. */
static const bool *find_generated(const Target *target)
{
    Call *call = target->call;
    size_t width = smote_target_width(target->request);
    bool *generated = SMOTE_NEW(call->job, bool, width);
    if (!target->request->exists)
        return generated;
    bool *found = SMOTE_NEW(call->job, bool, width);
    sqlite3_stmt *columns = schema_list_columns(call, target->name);
    while (call_step(call, columns)) {
        const char *name = call_column_text(call, columns, COLUMN_LIST_NAME);
        for (size_t i = 0; i < width; i++) {
            if (sqlite3_stricmp(name, name_in_row(target->request, i)) == 0) {
                found[i] = true;
                generated[i] = sqlite3_column_int(columns, COLUMN_LIST_HIDDEN) != 0;
            }
        }
    }
    call_finalize(call, columns);
    for (size_t i = 0; i < width; i++) {
        const char *name = name_in_row(target->request, i);
        if (!found[i])
            smote_fail(call->job, SMOTE_NO_SUCH_COLUMN,
                       "target %s has no column %s" SMOTE_REMEDY
                       "Add that column, or drop the target so that it is made anew.",
                       quoted_name(target), smote_quote(call->job, name, strlen(name)));
    }
    return generated;
}

static bool replaces_on_conflict(const Target *target)
{
    TableName name = target->name;
    sqlite3_stmt *entry = target->request->exists ? schema_find_entry(target->call, &name) : NULL;
    bool replaces =
        entry && parse_replaces_on_conflict(call_column_text(target->call, entry, ENTRY_SQL));
    call_finalize(target->call, entry);
    return replaces;
}

void target_list_columns(const Target *target, InsertColumns columns[2])
{
    SmoteJob *job = target->call->job;
    const SmoteTarget *request = target->request;
    size_t width = smote_target_width(request);
    const bool *generated = find_generated(target);
    for (int synthetic = 0; synthetic < 2; synthetic++) {
        InsertColumns *list = &columns[synthetic];
        *list = (InsertColumns){smote_text(job), SMOTE_NEW(job, size_t, width), 0, false};
        for (size_t i = 0; i < width; i++) {
            bool is_key = i < request->source->column_count && request->keys[i];
            if (generated[i] || (synthetic && is_key))
                continue;
            append_sql(&list->names, "%s\"%w\"", list->count ? ", " : "", name_in_row(request, i));
            list->places[list->count++] = i;
        }
    }
    /*
     * A synthetic row must not delete the real one that it collides with. Other tables get a plain
     * INSERT, since OR ABORT also overrides the conflict clauses inside their triggers.
     */
    columns[1].aborts_on_conflict = replaces_on_conflict(target);
}
