/* Connections and checks for the C tests of the SQLite host. */
#ifndef SMOTE_TESTS_FIXTURE_H
#define SMOTE_TESTS_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "calls.h"

typedef struct Outcome {
    int code;
    uint64_t digest; /* of the rows */
    char message[256];
} Outcome;

/* With the extension in it. */
sqlite3 *open_database(const char *path);
/* Into another connection, once open_database() has been called. */
int load_smote(sqlite3 *db);
void close_database(sqlite3 *db);

/* Runs statements until one fails. Allocates nothing of its own. */
Outcome attempt(sqlite3 *db, const char *sql);
/* The same, but they must succeed. Returns the digest. */
uint64_t run(sqlite3 *db, const char *sql);
int64_t integer_of(sqlite3 *db, const char *sql);

/* Makes t, with a key, numbers, a category and a label. A third of it is the small class.
 * The view held_out has other rows of the same kind. */
void create_source(sqlite3 *db, int rows);

/* Whether main or temp has a table called made. */
bool target_exists(sqlite3 *db);
/* No statement, lock or transaction is left. */
void assert_idle(sqlite3 *db);
size_t open_file_count(void);

#endif
