/* The temporary file, through the connection's VFS so that it goes where SQLite's own do. */
#include "call.h"

/* A VFS need not take more than the largest page at once. */
enum {
    LARGEST_TRANSFER = 65536
};

static void check(Call *call, int code)
{
    if (code == SQLITE_OK)
        return;
    call->host_error_code = code;
    smote_fail(call->job, SMOTE_HOST_ERROR,
               "cannot use a temporary file: %s" SMOTE_REMEDY
               "Free some space, or set SQLITE_TMPDIR to a directory that has it.",
               sqlite3_errstr(code));
}

static void open_file(Call *call)
{
    sqlite3_vfs *vfs = NULL;
    check(call, sqlite3_file_control(call->connection->db, "main", SQLITE_FCNTL_VFS_POINTER, &vfs));
    call->spill = sqlite3_malloc(vfs->szOsFile);
    if (!call->spill)
        call_fail(call, SQLITE_NOMEM);
    memset(call->spill, 0, (size_t)vfs->szOsFile);
    int flags = SQLITE_OPEN_TEMP_JOURNAL | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE;
    check(call, vfs->xOpen(vfs, NULL, call->spill, flags, &flags));
}

static bool built_with(const char *option)
{
    return sqlite3_api->compileoption_used && sqlite3_compileoption_used(option);
}

/* An encrypted database keeps temporary data in memory, so that no file holds it in the clear. */
void spill_obey_temp_store(Call *call)
{
    enum {
        PRAGMA_DEFAULT = 0,
        PRAGMA_MEMORY = 2
    };
    int64_t pragma = call_read_pragma(call, "main", "temp_store");
    if (pragma == PRAGMA_MEMORY || built_with("TEMP_STORE=3") ||
        (pragma == PRAGMA_DEFAULT && built_with("TEMP_STORE=2")))
        call->host.spill = NULL;
}

static void spill_write(SmoteJob *job, const char *bytes, size_t size, int64_t offset)
{
    Call *call = call_of(job);
    if (!call->spill)
        open_file(call);
    for (size_t done = 0; done < size; done += LARGEST_TRANSFER)
        check(call, call->spill->pMethods->xWrite(call->spill, bytes + done,
                                                  (int)SMOTE_MIN(size - done, LARGEST_TRANSFER),
                                                  offset + (int64_t)done));
}

static void spill_read(SmoteJob *job, char *bytes, size_t size, int64_t offset)
{
    Call *call = call_of(job);
    for (size_t done = 0; done < size; done += LARGEST_TRANSFER)
        check(call, call->spill->pMethods->xRead(call->spill, bytes + done,
                                                 (int)SMOTE_MIN(size - done, LARGEST_TRANSFER),
                                                 offset + (int64_t)done));
}

void spill_close(Call *call)
{
    if (call->spill && call->spill->pMethods)
        call->spill->pMethods->xClose(call->spill);
    sqlite3_free(call->spill);
}

const SmoteSpill SPILL = {.write = spill_write, .read = spill_read};
