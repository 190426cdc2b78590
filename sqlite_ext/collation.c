/*
 * Labels compare under their column's collation. An application may replace any collation, NOCASE
 * too, so only SQLite can compare. The core asks about every pair of classes, and a query for each
 * pair would be slow. So each spelling is placed once, by a binary search among the distinct ones.
 */
#include "row_pipe.h"
#include "source.h"

/* A set of spellings that the collation finds equal. */
typedef struct Equivalence {
    SmoteValue example;
    uint32_t number;
} Equivalence;

struct Collation {
    const char *name;
    HashIndex spellings;
    uint32_t *equivalence_of; /* by a spelling's number */
    Equivalence *sorted;
    uint32_t count;
    SmoteArena arena;
};

static int compare(Call *call, const Collation *collation, SmoteValue a, SmoteValue b)
{
    if (!call->comparison || call->compared_by != collation) {
        call_finalize(call, call->comparison);
        call->compared_by = collation;
        call->comparison =
            call_prepare(call, "SELECT (?1 > ?2 COLLATE \"%w\") - (?1 < ?2 COLLATE \"%w\")",
                         collation->name, collation->name);
    }
    call_bind(call, call->comparison, 1, a);
    call_bind(call, call->comparison, 2, b);
    call_step(call, call->comparison);
    int order = sqlite3_column_int(call->comparison, 0);
    sqlite3_reset(call->comparison);
    return order;
}

static uint32_t find_or_add_equivalence(Call *call, Collation *collation, SmoteValue text)
{
    size_t low = 0, high = collation->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare(call, collation, text, collation->sorted[middle].example);
        if (order == 0)
            return collation->sorted[middle].number;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    Equivalence *place = SMOTE_RESERVE(call->job, collation->sorted, collation->count + 1) + low;
    memmove(place + 1, place, (collation->count - low) * sizeof *place);
    text.bytes = smote_arena_copy(call->job, &collation->arena, text.bytes, text.size);
    *place = (Equivalence){text, collation->count};
    return collation->count++;
}

static uint32_t equivalence_of(Call *call, Collation *collation, SmoteValue text)
{
    size_t known = collation->spellings.count;
    uint32_t spelling =
        hash_index_add(call->job, &collation->spellings, hash_bytes(0, text.bytes, text.size));
    if (spelling == known) {
        SMOTE_RESERVE(call->job, collation->equivalence_of, known + 1);
        collation->equivalence_of[spelling] = find_or_add_equivalence(call, collation, text);
    }
    return collation->equivalence_of[spelling];
}

bool source_compares_loosely(SmoteSource *base, size_t column)
{
    Source *source = (Source *)base;
    Declaration *declaration = &source->declarations[column];
    const char *name =
        source->is_table ? declaration->collation
                         : probe_collation(source->call, source->name, base->columns[column].name);
    if (!name || sqlite3_stricmp(name, "BINARY") == 0)
        return false;
    declaration->compared_by = SMOTE_NEW(source->call->job, Collation, 1);
    declaration->compared_by->name = name;
    return true;
}

bool source_values_equal(SmoteSource *base, size_t column, SmoteValue a, SmoteValue b)
{
    Source *source = (Source *)base;
    Collation *collation = source->declarations[column].compared_by;
    return a.type == SMOTE_TEXT && b.type == SMOTE_TEXT &&
           equivalence_of(source->call, collation, a) == equivalence_of(source->call, collation, b);
}
