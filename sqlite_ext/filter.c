/* The filter is the one argument that is SQL. It must be one expression, and only read. */
#include "source.h"

/* It must stay inside the brackets that we put around it. */
static void refuse_escape(SmoteJob *job, const char *filter)
{
    int depth = 0;
    for (Token token = token_first(filter); token.kind != TOKEN_END;
         token = token_first(token.end)) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth < 0 || token_is(token, ";"))
            smote_fail(job, SMOTE_BAD_ARGUMENT, "it goes on past a \"%c\"", *token.start);
    }
}

static void refuse_name(SmoteJob *job, const char *filter, const char *name, bool only_if_called)
{
    for (Token token = token_first_in_code(filter), next; token.kind != TOKEN_END; token = next) {
        next = token_first_in_code(token.end);
        if (token_names(token, name) && (!only_if_called || token_is(next, "(")))
            smote_fail(job, SMOTE_BAD_ARGUMENT, "it uses %s, which does more than read", name);
    }
}

/* Functions with side effects, such as load_extension, are marked; SQLite's optimizers are not. */
static void refuse_writers(Call *call, const char *filter)
{
    refuse_name(call->job, filter, "pragma_optimize", false);
    refuse_name(call->job, filter, "optimize", true);
    sqlite3_stmt *functions = call_prepare(call, "PRAGMA function_list");
    while (call_step(call, functions))
        if (sqlite3_column_int(functions, FUNCTION_LIST_FLAGS) & SQLITE_DIRECTONLY)
            refuse_name(call->job, filter, call_column_text(call, functions, FUNCTION_LIST_NAME),
                        true);
    call_finalize(call, functions);
}

static void examine(SmoteJob *job, void *argument)
{
    const Source *source = argument;
    refuse_escape(job, source->filter);
    refuse_writers(source->call, source->filter);
    /* Brackets alone would admit a query. */
    sqlite3_stmt *trial =
        call_prepare(source->call, "SELECT 1 FROM \"%w\".\"%w\" WHERE (CASE WHEN\n%s\nTHEN 1 END)",
                     source->name.schema, source->name.table, source->filter);
    if (sqlite3_bind_parameter_count(trial) > 0)
        smote_fail(job, SMOTE_BAD_ARGUMENT, "it has a parameter");
    call_finalize(source->call, trial);
}

void filter_check(Source *source)
{
    SmoteJob *job = source->call->job;
    const SmoteError *error = smote_try(job, examine, source);
    if (!error)
        return;
    if (call_error_may_pass(source->call, error))
        smote_reraise(job);
    smote_fail(job, SMOTE_BAD_ARGUMENT,
               "filter is not a valid condition: %s" SMOTE_REMEDY
               "Write one expression on the source's columns, such as 'part = ''train'''.",
               error->message);
}
