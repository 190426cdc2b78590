/* One call of one function: the core's job, and PostgreSQL's side of it. */
#ifndef SMOTE_PG_CALL_H
#define SMOTE_PG_CALL_H

#include "postgres.h"

#include "nodes/pg_list.h"
#include "storage/fd.h"
#include "utils/queryenvironment.h"
#include "utils/resowner.h"
#include "utils/snapshot.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "smote.h"

typedef struct Call {
    SmoteHost host;
    SmoteJob *job;
    MemoryContext context; /* deleting it ends the job, however the call ends */
    MemoryContextCallback on_delete;
    ResourceOwner owner;

    struct Target *target; /* of smote_into */
    List *snapshots;
    File spill; /* 0 until needed */
    bool error_pending;
    const SmoteProgress *progress; /* the job's own; NULL until it first polls */
    double next_progress_report;
    char *query; /* set while pg_stat_activity shows progress before it */
} Call;

/* The settings; 0 chooses a default. */
extern int smote_threads, smote_memory_limit_kb;

/* It lasts until call_end(), an error inside it, or the end of the current memory context. */
Call *call_begin(void);
/* Runs `body` in the call's own memory context and settings. */
void call_enter(Call *call, void (*body)(Call *call, void *argument), void *argument);
void call_end(Call *call);
/* Whether it would leave the connection's later calls at least half of the memory limit. */
bool call_may_stay_open(const Call *call);

static inline Call *call_of(const SmoteJob *job)
{
    return smote_job_owner(job);
}

/* Keeps it until the call ends, past any subtransaction. */
Snapshot call_keep_snapshot(Call *call, Snapshot snapshot);

/* Runs a statement of our own, which may read `rows` if that is given. Returns its row count. */
int64 execute_sql(const char *sql, EphemeralNamedRelation rows);

/* Lasts until the current level of settings ends. */
void set_for_now(const char *name, const char *value);

/* The core cuts long text short without knowing the encoding. This copy has ? for what broke. */
char *valid_text(const char *bytes, size_t size);

/* json.c */
SmoteJsonShape json_read(SmoteJob *job, const char *json, SmoteJsonVisitor *visit, void *context);

#endif
