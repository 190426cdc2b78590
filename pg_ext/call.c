#include "call.h"

#include "access/detoast.h"
#include "access/xact.h"
#include "commands/tablespace.h"
#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "pgstat.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "into.h"
#include "source.h"

enum {
    MAX_NESTED_CALLS = 16
};

static const double SECONDS_BETWEEN_REPORTS = 1;

static int nested_calls;
static size_t memory_in_use; /* by all of the connection's calls */

char *valid_text(const char *bytes, size_t size)
{
    char *text = pnstrdup(bytes, size);
    for (size_t at = 0; at < size;) {
        at += pg_encoding_verifymbstr(GetDatabaseEncoding(), text + at, (int)(size - at));
        if (at < size)
            text[at] = '?';
    }
    return text;
}

static char *valid_message(const char *message)
{
    return valid_text(message, strlen(message));
}

static void raise_error(SmoteJob *job, const SmoteError *error)
{
    static const int SQLSTATES[] = {
        [SMOTE_BAD_ARGUMENT] = ERRCODE_INVALID_PARAMETER_VALUE,
        [SMOTE_NO_SUCH_COLUMN] = ERRCODE_UNDEFINED_COLUMN,
        [SMOTE_AMBIGUOUS_COLUMN] = ERRCODE_AMBIGUOUS_COLUMN,
        [SMOTE_BAD_DATA] = ERRCODE_DATA_EXCEPTION,
        [SMOTE_OVER_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
        [SMOTE_OVER_MEMORY_LIMIT] = ERRCODE_CONFIGURATION_LIMIT_EXCEEDED,
        [SMOTE_NO_MEMORY] = ERRCODE_OUT_OF_MEMORY,
        [SMOTE_INTERRUPTED] = ERRCODE_QUERY_CANCELED,
        [SMOTE_HOST_ERROR] = ERRCODE_SYSTEM_ERROR,
    };
    if (call_of(job)->error_pending)
        PG_RE_THROW();
    ereport(ERROR, errcode(SQLSTATES[error->status]), errmsg("%s", valid_message(error->message)),
            error->remedy ? errhint("%s", valid_message(error->remedy)) : 0);
}

static void raise_notice(SmoteJob *job, const char *message)
{
    ereport(NOTICE, errmsg("%s", valid_message(message)));
}

static void show_activity(const char *activity)
{
    uint64 query_id = pgstat_get_my_query_id();
    pgstat_report_activity(STATE_RUNNING, activity);
    pgstat_report_query_id(query_id, true);
}

/* pg_stat_activity has no column for progress, so it goes before the query, as a comment. */
static void show_progress(Call *call, const SmoteProgress *progress)
{
    char text[SMOTE_PROGRESS_CAPACITY];
    if (!call->query)
        call->query = MemoryContextAlloc(call->context, pgstat_track_activity_query_size);
    strlcpy(call->query, debug_query_string ? debug_query_string : "",
            pgstat_track_activity_query_size);
    char *activity = psprintf("/* %s */ %s", smote_progress_text(progress, text), call->query);
    show_activity(activity);
    pfree(activity);
    call->next_progress_report = progress->seconds + SECONDS_BETWEEN_REPORTS;
}

/* Tells someone who set a timeout how far the call got. */
static void explain_cancel(void *argument)
{
    const Call *call = argument;
    char text[SMOTE_PROGRESS_CAPACITY];
    if (geterrcode() == ERRCODE_QUERY_CANCELED && call->progress)
        errcontext("%s", smote_progress_text(call->progress, text));
}

/* Workers may be running, so an error waits until the core has stopped them and failed. */
static bool poll_backend(SmoteJob *job, const SmoteProgress *progress)
{
    Call *call = call_of(job);
    call->progress = progress;
    PG_TRY();
    {
        CHECK_FOR_INTERRUPTS();
        if (progress->seconds >= call->next_progress_report)
            show_progress(call, progress);
    }
    PG_CATCH();
    {
        call->error_pending = true;
    }
    PG_END_TRY();
    return call->error_pending;
}

static void check_transfer(ssize_t done, size_t size)
{
    if (done == (ssize_t)size)
        return;
    if (done >= 0 && errno == 0)
        errno = ENOSPC;
    ereport(ERROR, errcode_for_file_access(), errmsg("could not use a temporary file: %m"),
            errhint("Free some space, or set temp_tablespaces."));
}

static void write_spill(SmoteJob *job, const char *bytes, size_t size, int64_t offset)
{
    Call *call = call_of(job);
    if (!call->spill) {
        /* It must outlive the subtransaction in which a filter runs. */
        ResourceOwner current = CurrentResourceOwner;
        CurrentResourceOwner = call->owner;
        PrepareTempTablespaces();
        call->spill = OpenTemporaryFile(false);
        CurrentResourceOwner = current;
    }
    errno = 0;
    check_transfer(FileWrite(call->spill, (char *)bytes, size, offset, WAIT_EVENT_BUFFILE_WRITE),
                   size);
}

static void read_spill(SmoteJob *job, char *bytes, size_t size, int64_t offset)
{
    check_transfer(FileRead(call_of(job)->spill, bytes, size, offset, WAIT_EVENT_BUFFILE_READ),
                   size);
}

static void expand_stored_form(SmoteJob *job, const char *stored_form, char *bytes, size_t size)
{
    varattrib_4b header; /* the stored form may be unaligned */
    memcpy(&header, stored_form, VARHDRSZ);
    struct varlena *compressed = memcpy(palloc(VARSIZE(&header)), stored_form, VARSIZE(&header));
    struct varlena *whole = detoast_attr(compressed);
    memcpy(bytes, VARDATA(whole), size);
    pfree(whole);
    pfree(compressed);
}

static const SmoteSpill SPILL = {write_spill, read_spill, expand_stored_form};

static void end_job(void *argument)
{
    Call *call = argument;
    into_end(call);
    smote_job_free(call->job);
    call->job = NULL;
    call->progress = NULL;
    if (call->query)
        show_activity(debug_query_string ? debug_query_string : call->query);
    call->query = NULL;
}

static SmoteRuntime runtime(void)
{
    return (SmoteRuntime){
        .threads = smote_threads
                       ? smote_threads
                       : Min(smote_available_cores(), max_parallel_workers_per_gather + 1),
        .memory_limit = smote_memory_limit_kb ? (size_t)smote_memory_limit_kb * 1024
                                              : platform_memory_size() / 4,
        .memory_in_use = &memory_in_use,
        .poll = poll_backend,
        .notice = raise_notice,
        .raise = raise_error,
    };
}

Call *call_begin(void)
{
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "smote", ALLOCSET_DEFAULT_SIZES);
    Call *call = MemoryContextAlloc(context, sizeof *call);
    *call = (Call){.host = {.open_source = source_open,
                            .writer = &INTO_WRITER,
                            .read_json = json_read,
                            .spill = &SPILL},
                   .context = context,
                   .on_delete = {.func = end_job, .arg = call},
                   .owner = CurrentResourceOwner,
                   .next_progress_report = SECONDS_BETWEEN_REPORTS};
    MemoryContextRegisterResetCallback(call->context, &call->on_delete);
    SmoteRuntime settings = runtime();
    call->job = smote_job_new(&settings, call);
    if (!call->job)
        ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
    return call;
}

int64 execute_sql(const char *sql, EphemeralNamedRelation rows)
{
    SPI_connect();
    if (rows)
        SPI_register_relation(rows);
    int code = SPI_execute(sql, false, 0);
    if (code < 0)
        elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(code));
    int64 count = (int64)SPI_processed;
    SPI_finish();
    CommandCounterIncrement();
    return count;
}

void set_for_now(const char *name, const char *value)
{
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

Snapshot call_keep_snapshot(Call *call, Snapshot snapshot)
{
    MemoryContext caller = MemoryContextSwitchTo(call->context);
    call->snapshots = lappend(call->snapshots, RegisterSnapshotOnOwner(snapshot, call->owner));
    MemoryContextSwitchTo(caller);
    return llast(call->snapshots);
}

void call_enter(Call *call, void (*body)(Call *call, void *argument), void *argument)
{
    if (nested_calls == MAX_NESTED_CALLS)
        ereport(ERROR, errcode(ERRCODE_INVALID_RECURSION),
                errmsg("the source refers to itself, or is nested over %d deep", MAX_NESTED_CALLS),
                errhint("Store the inner result with smote_into, and read that."));
    MemoryContext caller = MemoryContextSwitchTo(call->context);
    int settings = NewGUCNestLevel();
    set_for_now("synchronize_seqscans", "off"); /* so that positions follow the table */
    set_for_now("extra_float_digits", "1");     /* so that floats round-trip */
    set_for_now("jit", "off");                  /* compiling a query cannot be cancelled */

    nested_calls++;
    PG_TRY();
    {
        ErrorContextCallback explanation = {error_context_stack, explain_cancel, call};
        error_context_stack = &explanation; /* the end of the block takes it off */
        body(call, argument);
    }
    PG_CATCH();
    {
        nested_calls--;
        end_job(call); /* a failed transaction can keep its contexts for a long time */
        PG_RE_THROW();
    }
    PG_END_TRY();
    nested_calls--;
    AtEOXact_GUC(true, settings);
    MemoryContextSwitchTo(caller);
}

bool call_may_stay_open(const Call *call)
{
    return memory_in_use <= smote_memory_limit(call->job) / 2;
}

/* After an error, the transaction's abort does this. */
void call_end(Call *call)
{
    if (call->spill)
        FileClose(call->spill);
    for (int i = 0; i < list_length(call->snapshots); i++)
        UnregisterSnapshotFromOwner(list_nth(call->snapshots, i), call->owner);
    MemoryContextDelete(call->context);
}
