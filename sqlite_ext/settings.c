#include "settings.h"

#include <stdlib.h>

enum {
    LEAST_MEMORY_LIMIT = 1 << 20
};

/* A whole number, perhaps followed by one of PostgreSQL's units of memory. -1 if it is neither. */
static int64_t parse_amount(const char *text, bool takes_units)
{
    static const char *const UNITS[] = {"", "kB", "MB", "GB", "TB"};
    char *unit;
    int64_t amount = strtoll(text, &unit, 10);
    if (unit == text)
        return -1;
    if (*unit == '.') /* JavaScript has only doubles, so Node binds 4 as 4.0 */
        unit += 1 + strspn(unit + 1, "0");
    unit += strspn(unit, " ");
    for (size_t i = 0; i < (takes_units ? SMOTE_COUNT_OF(UNITS) : 1); i++)
        if (sqlite3_stricmp(unit, UNITS[i]) == 0 && amount >= 0 &&
            amount < INT64_MAX >> (10 * i + 1))
            return amount << (10 * i);
    return -1;
}

static const char *argument_as_text(const Invocation *invocation, size_t index)
{
    const unsigned char *text =
        index < invocation->count ? sqlite3_value_text(invocation->values[index]) : NULL;
    return text ? (const char *)text : "";
}

void settings_run(SmoteJob *job, void *argument)
{
    const Invocation *invocation = argument;
    Connection *connection = call_of(job)->connection;
    const char *name = argument_as_text(invocation, 0), *text = argument_as_text(invocation, 1);
    name += sqlite3_strnicmp(name, "smote.", 6) == 0 ? 6 : 0;
    bool threads = sqlite3_stricmp(name, "threads") == 0;
    if ((!threads && sqlite3_stricmp(name, "memory_limit") != 0) || invocation->count > 2)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "unknown setting %s" SMOTE_REMEDY
                   "Call smote_config(name, value) with 'threads' or 'memory_limit'.",
                   smote_quote(job, name, strlen(name)));

    if (invocation->count == 2 && connection->nesting > 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "a filter or a source cannot change %s" SMOTE_REMEDY
                   "Set it with a statement of its own.",
                   name);
    if (invocation->count == 2) {
        int64_t amount = parse_amount(text, !threads);
        bool resets = sqlite3_value_type(invocation->values[1]) == SQLITE_NULL || amount == 0;
        if (!resets && (amount < (threads ? 1 : LEAST_MEMORY_LIMIT) ||
                        (threads && amount > SMOTE_MAX_THREADS)))
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "%s cannot be %s" SMOTE_REMEDY "%s, or 0 for the default.", name,
                       smote_quote(job, text, strlen(text)),
                       threads ? "Give a number from 1 to 256"
                               : "Give at least 1 MB, in bytes or with a unit as in '512MB'");
        if (threads)
            connection->threads = resets ? smote_available_cores() : (int)amount;
        else
            connection->memory_limit = resets ? smote_default_memory_limit() : (size_t)amount;
    }
    sqlite3_result_int64(invocation->context,
                         threads ? connection->threads : (int64_t)connection->memory_limit);
}
