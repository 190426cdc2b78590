/* Memory that a job owns and counts against its limit. A request is met, or the job fails. */
#ifndef SMOTE_MEMORY_H
#define SMOTE_MEMORY_H

#include "support/job.h"

/* Zeroed, and aligned to a cache line. */
void *smote_alloc(SmoteJob *job, size_t count, size_t size);
/* For large buffers that are written before they are read, and perhaps only in part. */
void *smote_alloc_unzeroed(SmoteJob *job, size_t count, size_t size);
#define SMOTE_NEW(job, Type, count) ((Type *)smote_alloc(job, count, sizeof(Type)))

/* Accepts NULL. Only large or repeated allocations are worth freeing before the job ends. */
void smote_free(SmoteJob *job, void *memory);

/*
 * Returns `array`, moved and zero-extended if need be, with room for `count` items. It keeps its
 * age for smote_release(); NULL starts a new one.
 */
void *smote_reserve(SmoteJob *job, void *array, size_t count, size_t size);
#define SMOTE_RESERVE(job, array, count) \
    ((array) = smote_reserve(job, array, count, sizeof *(array)))

/* smote_release() frees all that was allocated after smote_mark(). */
typedef uint64_t SmoteMark;
SmoteMark smote_mark(const SmoteJob *job);
void smote_release(SmoteJob *job, SmoteMark mark);

/* Packs many small copies, which never move, into a few allocations. Start it zeroed. */
typedef struct SmoteArena {
    char *next;
    size_t room, chunk_size;
} SmoteArena;

/* The copy is followed by a zero byte. */
char *smote_arena_copy(SmoteJob *job, SmoteArena *arena, const void *bytes, size_t size);

/* In bytes. */
size_t smote_memory_limit(const SmoteJob *job);

/* Half of the memory that the machine, or the process's control group, has. */
size_t smote_default_memory_limit(void);

#endif
