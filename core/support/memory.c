#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

#include "support/job_state.h"

enum {
    CACHE_LINE = 64,
    MEGABYTE = 1 << 20,
    FIRST_ARENA_CHUNK = 4096,
};

/* Stands just before the memory that it describes. */
typedef struct Allocation {
    struct Allocation *older, *newer;
    void *block;
    size_t size;
    uint64_t age;
} Allocation;

static Allocation *header_of(void *memory)
{
    return (Allocation *)memory - 1;
}

static char *align_up(char *address, size_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

size_t smote_memory_limit(const SmoteJob *job)
{
    return job->runtime.memory_limit ? job->runtime.memory_limit : SIZE_MAX / 2;
}

static void check_limit(SmoteJob *job, size_t size)
{
    size_t limit = smote_memory_limit(job);
    size_t in_use = job->runtime.memory_in_use ? *job->runtime.memory_in_use : job->bytes_held;
    if (size <= limit && in_use <= limit - size)
        return;
    size_t held_by_others = (in_use - job->bytes_held) / MEGABYTE;
    if (held_by_others > 0)
        smote_fail(job, SMOTE_OVER_MEMORY_LIMIT,
                   "the call needs more than the memory limit of %zu MB while %s, since other open "
                   "calls on this connection hold %zu MB" SMOTE_REMEDY
                   "Finish those first, or raise smote's memory_limit setting.",
                   limit / MEGABYTE, job->progress.phase, held_by_others);
    smote_fail(job, SMOTE_OVER_MEMORY_LIMIT,
               "the call needs more than the memory limit of %zu MB while %s" SMOTE_REMEDY
               "Use fewer rows or columns, or raise smote's memory_limit setting.",
               limit / MEGABYTE, job->progress.phase);
}

static Allocation *obtain(SmoteJob *job, size_t count, size_t item_size, bool zeroed)
{
    size_t size;
    check_limit(job, __builtin_mul_overflow(count, item_size, &size) ? SIZE_MAX : size);
    size_t gross = sizeof(Allocation) + CACHE_LINE + size;
    char *block = zeroed ? calloc(1, gross) : malloc(gross);
    if (!block)
        smote_fail(job, SMOTE_NO_MEMORY, "out of memory" SMOTE_REMEDY "Use fewer rows or columns.");

    char *memory = align_up(block + sizeof(Allocation), CACHE_LINE);
    /* Faulting in small pages costs more than most passes over a large array. */
    platform_prefer_huge_pages(memory, size);
    job->bytes_held += size;
    if (job->runtime.memory_in_use)
        *job->runtime.memory_in_use += size;
    *header_of(memory) = (Allocation){.block = block, .size = size};
    return header_of(memory);
}

static void link_between(SmoteJob *job, Allocation *allocation, Allocation *older,
                         Allocation *newer)
{
    allocation->older = older;
    allocation->newer = newer;
    if (older)
        older->newer = allocation;
    *(newer ? &newer->older : &job->newest) = allocation;
}

static void *adopt(SmoteJob *job, Allocation *allocation)
{
    allocation->age = ++job->allocations_made;
    link_between(job, allocation, job->newest, NULL);
    return allocation + 1;
}

void *smote_alloc(SmoteJob *job, size_t count, size_t size)
{
    return adopt(job, obtain(job, count, size, true));
}

void *smote_alloc_unzeroed(SmoteJob *job, size_t count, size_t size)
{
    return adopt(job, obtain(job, count, size, false));
}

void smote_free(SmoteJob *job, void *memory)
{
    if (!memory)
        return;
    Allocation *allocation = header_of(memory);
    if (allocation->older)
        allocation->older->newer = allocation->newer;
    *(allocation == job->newest ? &job->newest : &allocation->newer->older) = allocation->older;
    job->bytes_held -= allocation->size;
    if (job->runtime.memory_in_use)
        *job->runtime.memory_in_use -= allocation->size;
    free(allocation->block);
}

void *smote_reserve(SmoteJob *job, void *array, size_t count, size_t size)
{
    if (!array)
        return smote_alloc(job, count, size);
    Allocation *old = header_of(array);
    size_t needed;
    if (!__builtin_mul_overflow(count, size, &needed) && needed <= old->size)
        return array;

    Allocation *grown = obtain(job, SMOTE_MAX(count, old->size / size * 2), size, true);
    grown->age = old->age;
    link_between(job, grown, old, old->newer);
    memcpy(grown + 1, array, old->size);
    smote_free(job, array);
    return grown + 1;
}

SmoteMark smote_mark(const SmoteJob *job)
{
    return job->allocations_made;
}

void smote_release(SmoteJob *job, SmoteMark mark)
{
    while (job->newest && job->newest->age > mark)
        smote_free(job, job->newest + 1);
}

char *smote_arena_copy(SmoteJob *job, SmoteArena *arena, const void *bytes, size_t size)
{
    if (size >= arena->room) {
        arena->chunk_size = SMOTE_MIN(arena->chunk_size * 2 + FIRST_ARENA_CHUNK, (size_t)MEGABYTE);
        arena->room = SMOTE_MAX(arena->chunk_size, size + 1);
        arena->next = smote_alloc(job, arena->room, 1);
    }
    char *copy = memcpy(arena->next, bytes, size);
    arena->next += size + 1;
    arena->room -= size + 1;
    return copy;
}

size_t smote_default_memory_limit(void)
{
    return platform_memory_size() / 2;
}
