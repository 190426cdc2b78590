#include "function/json_options.h"

#include "value/meaning.h"

/* Above the number of classes and of columns; the lists are matched pair by pair. */
enum {
    MAX_MEMBERS = 4 * MAX_CLASSES
};

typedef struct Collector {
    SmoteJob *job;
    const char *option;
    SmoteArena arena;
    JsonMembers found;
} Collector;

static void collect(void *context, const char *key, SmoteValue value)
{
    Collector *collector = context;
    SmoteJob *job = collector->job;
    JsonMembers *found = &collector->found;
    if (found->count == MAX_MEMBERS)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "%s has more than the limit of %d entries" SMOTE_REMEDY "Give fewer.",
                   collector->option, MAX_MEMBERS);
    SMOTE_RESERVE(job, found->members, found->count + 1);
    found->members[found->count++] =
        (JsonMember){key ? smote_arena_copy(job, &collector->arena, key, strlen(key)) : NULL,
                     value_keep(job, &collector->arena, value)};
}

static JsonMembers read_members(SmoteJob *job, const char *json, SmoteJsonShape shape,
                                const char *option, const char *example)
{
    Collector collector = {
        .job = job, .option = option, .found.members = SMOTE_NEW(job, JsonMember, 1)};
    if (smote_host(job)->read_json(job, json, collect, &collector) != shape)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "%s is not a JSON %s: %s" SMOTE_REMEDY "Write it like '%s'.", option,
                   shape == SMOTE_JSON_ARRAY ? "array" : "object",
                   smote_quote(job, json, strlen(json)), example);
    return collector.found;
}

JsonMembers json_read_object(SmoteJob *job, const char *json, const char *option,
                             const char *example)
{
    return read_members(job, json, SMOTE_JSON_OBJECT, option, example);
}

JsonMembers json_read_array(SmoteJob *job, const char *json, const char *option,
                            const char *example)
{
    return read_members(job, json, SMOTE_JSON_ARRAY, option, example);
}
