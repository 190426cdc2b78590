/* What the fuzzers share. */
#ifndef SMOTE_FUZZ_SUPPORT_H
#define SMOTE_FUZZ_SUPPORT_H

#include "tests/sqlite/calls.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(property) ((property) ? (void)0 : report_broken(#property, __FILE__, __LINE__))
_Noreturn void report_broken(const char *property, const char *file, int line);

/* Runs `check` on the input up to its first zero byte. An error from the job is a finding. */
void check_text(const uint8_t *data, size_t size, void (*check)(SmoteJob *job, void *text));

/* In memory, with the extension. It interrupts a statement that runs long. */
sqlite3 *open_database(void);
/* Finds nothing left behind. */
void close_database(sqlite3 *db);
/* These format by the rules of sqlite3_mprintf(). */
int execute(sqlite3 *db, const char *format, ...);
/* Whether the query succeeds, and its first value is true. */
bool holds(sqlite3 *db, const char *format, ...);

#endif
