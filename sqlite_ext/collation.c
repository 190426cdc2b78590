/*
 * Labels compare under their column's collation. The core compares classes pair by pair, and a
 * query for each pair is slow, so SQLite's own collations are recognised and applied here.
 */
#include "source.h"

/* A UNION keeps one of two values that its first column's collation finds equal, in a view too. */
static bool equal_by_query(Source *source, size_t column, SmoteValue a, SmoteValue b)
{
    Call *call = source->call;
    const SmoteColumn *compared = &source->base.columns[column];
    if (!call->comparison || call->compared != compared) {
        call_finalize(call, call->comparison);
        call->compared = compared;
        call->comparison =
            call_prepare(call,
                         "SELECT count(*) FROM (SELECT source.\"%w\" FROM \"%w\".\"%w\" AS source "
                         "WHERE 0 UNION SELECT ?1 UNION SELECT ?2)",
                         compared->name, source->name.schema, source->name.table);
    }
    call_bind_text(call, call->comparison, 1, a);
    call_bind_text(call, call->comparison, 2, b);
    call_step(call, call->comparison);
    bool equal = sqlite3_column_int(call->comparison, 0) == 1;
    sqlite3_reset(call->comparison);
    return equal;
}

static Collation collation_named(const char *name)
{
    if (!name)
        return COLLATION_BINARY;
    if (sqlite3_stricmp(name, "NOCASE") == 0)
        return COLLATION_NOCASE;
    return sqlite3_stricmp(name, "RTRIM") == 0 ? COLLATION_RTRIM : COLLATION_CUSTOM;
}

/* SQLite does not name the collation of a view's column, so we watch what it does. */
static Collation collation_observed(Source *source, size_t column)
{
    bool cases = equal_by_query(source, column, smote_string("a"), smote_string("A"));
    bool spaces = equal_by_query(source, column, smote_string("a"), smote_string("a "));
    if ((cases && spaces) || equal_by_query(source, column, smote_string("é"), smote_string("É")))
        return COLLATION_CUSTOM;
    if (cases)
        return COLLATION_NOCASE;
    return spaces ? COLLATION_RTRIM : COLLATION_BINARY;
}

bool source_compares_loosely(SmoteSource *base, size_t column)
{
    Source *source = (Source *)base;
    Declaration *declaration = &source->declarations[column];
    declaration->compared_by = source->is_table ? collation_named(declaration->collation)
                                                : collation_observed(source, column);
    return declaration->compared_by != COLLATION_BINARY;
}

static size_t size_without_spaces(SmoteValue text)
{
    while (text.size > 0 && text.bytes[text.size - 1] == ' ')
        text.size--;
    return text.size;
}

bool source_values_equal(SmoteSource *base, size_t column, SmoteValue a, SmoteValue b)
{
    Source *source = (Source *)base;
    if (a.type != SMOTE_TEXT || b.type != SMOTE_TEXT)
        return false;
    switch (source->declarations[column].compared_by) {
    case COLLATION_NOCASE:
        return a.size == b.size && sqlite3_strnicmp(a.bytes, b.bytes, (int)a.size) == 0;
    case COLLATION_RTRIM:
        return size_without_spaces(a) == size_without_spaces(b) &&
               memcmp(a.bytes, b.bytes, size_without_spaces(a)) == 0;
    default:
        return equal_by_query(source, column, a, b);
    }
}
