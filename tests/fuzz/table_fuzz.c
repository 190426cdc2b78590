/*
 * Builds a small odd table from the input, and runs a function of the catalogue on it. It must give
 * rows or an error with a remedy. A sampler must give the same rows in a table and in a
 * virtual table, though the source is reversed between.
 */
#include <stdio.h>

#include "support.h"
#include "support/random.h"

enum {
    MOST_COLUMNS = 4,
    MOST_ROWS = 40,
    MOST_OPTIONS = 3
};

typedef struct Input {
    const uint8_t *at, *end;
    uint64_t draw;
    bool has_strays;
} Input;

/* Past its end the input goes on at random, so that a short one still fills a table. */
static size_t take(Input *input, size_t choices)
{
    input->draw = random_draw(input->draw, 0);
    return (input->at < input->end ? *input->at++ : input->draw) % choices;
}

#define PICK(input, array) ((array)[take(input, SMOTE_COUNT_OF(array))])

/* A column keeps mostly to one style. `#` stands for a byte of the input. */
static const char *const STYLES[] = {
    "# * 0.37",
    "#",
    "# % 2",
    "char(97 + # % 3)",
    "CAST(# * 0.25 AS TEXT)",
    "'0' || #",
    "date('2024-02-01', # || ' days')",
    "strftime('%H:%M:%f', 2460000 + # / 256.0)",
    "strftime('%Y-%m-%dT%H:%MZ', 5373484 - # / 7.0)",
    "(# - 128) * 1.4e306",
    "# * 5e-324",
    "(# - 128) << 56",
    "9007199254740993 + #",
    "1e9 + # * 1e-6",
    "iif(# % 2, 'true', 'false')",
    "zeroblob(# % 3)",
};
static const char *const STRAYS[] = {
    "NULL",    "''",
    "'NA'",    "9e999",
    "-9e999",  "-0.0",
    "1",       "1.0",
    "'1'",     "'A'",
    "' a'",    "x'00'",
    "'1,5'",   "'{}'",
    "'<\"&'",  "9223372036854775807",
    "char(0)", "CAST(x'ff' AS TEXT)",
};

static void append_cell(Input *input, sqlite3_str *sql, const char *style)
{
    size_t byte = take(input, 256);
    const char *hole = strchr(style, '#');
    bool stray = byte >= 252;
    input->has_strays |= stray;
    if (stray)
        sqlite3_str_appendall(sql, PICK(input, STRAYS));
    else
        sqlite3_str_appendf(sql, "%.*s%d%s", (int)(hole - style), style, (int)byte, hole + 1);
}

static void create_source(sqlite3 *db, Input *input)
{
    static const char *const NAMES[MOST_COLUMNS] = {"a", "b", "shop_id", "d"};
    static const char *const TYPES[] = {"",     "REAL",         "INT",    "TEXT", "BOOLEAN",
                                        "DATE", "DECIMAL(5,1)", "UNIQUE", "JSON", "COLLATE NOCASE"};
    static const char *const LABELS[] = {"# % 4 = 0", "char(97 + # % 7 % 3)", "'' || (# % 5 % 2)",
                                         "# % 5 * 0.5"};
    const char *styles[MOST_COLUMNS], *label = PICK(input, LABELS);
    size_t width = take(input, MOST_COLUMNS + 1), rows = take(input, MOST_ROWS + 1);
    sqlite3_str *sql = sqlite3_str_new(db);
    sqlite3_str_appendall(sql, "CREATE TABLE t (label");
    for (size_t i = 0; i < width; i++) {
        styles[i] = PICK(input, STYLES);
        sqlite3_str_appendf(sql, ", %s %s", NAMES[i], PICK(input, TYPES));
    }
    sqlite3_str_appendall(sql, ");");
    for (size_t row = 0; row < rows; row++) {
        sqlite3_str_appendall(sql, row ? ", (" : "INSERT OR IGNORE INTO t VALUES (");
        append_cell(input, sql, label);
        for (size_t i = 0; i < width; i++) {
            sqlite3_str_appendall(sql, ", ");
            append_cell(input, sql, styles[i]);
        }
        sqlite3_str_appendall(sql, ")");
    }
    REQUIRE(sqlite3_exec(db, sqlite3_str_value(sql), NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_free(sqlite3_str_finish(sql));
}

static Option pick_option(Input *input)
{
    static const Option OPTIONS[] = {
        {"k", "1"},
        {"k", "50"},
        {"m", "2"},
        {"ratio", "0.6"},
        {"beta", "0.5"},
        {"kind", "2"},
        {"version", "2"},
        {"version", "3"},
        {"vote", "mode"},
        {"classes", "all"},
        {"part", "test"},
        {"group_by", "a"},
        {"scale", "none"},
        {"emit", "synthetic"},
        {"emit", "removed"},
        {"counts", "{\"1\": 30}"},
        {"counts", "{\"a\": 0}"},
        {"generator", "smote"},
        {"size", "2.5"},
        {"avoid", "t"},
        {"holdout", "t"},
        {"model", "forest"},
        {"model", "boosting"},
        {"folds", "2"},
        {"order_by", "a"},
        {"partition_by", "b"},
        {"small_classes", "copy"},
        {"rules", "none"},
        {"shrinkage", "0.5"},
        {"clusters", "2"},
        {"voting", "hard"},
        {"label_column", "a"},
        {"x", "a"},
        {"y", "b"},
        {"positive", "0"},
        {"methods", "[\"smote_enn\", \"synthesize\"]"},
        {"filter", "label IS NOT 1"},
        {"roles", "{\"a\": \"number\"}"},
        {"roles", "{\"a\": \"integer\"}"},
        {"roles", "{\"a\": \"time\"}"},
        {"roles", "{\"a\": \"category\", \"b\": \"carried\"}"},
        {"roles", "{\"a\": \"key\"}"},
        {"roles", "{\"label\": \"label\"}"},
    };
    return PICK(input, OPTIONS);
}

static bool runs(sqlite3 *db, const SmoteFunction *function, Form form, const Option *options)
{
    char *sql = call_sql(function, form, options);
    int code = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    bool explained =
        code == SQLITE_OK || (code == SQLITE_ERROR && strstr(sqlite3_errmsg(db), ". "));
    if (!explained)
        fprintf(stderr, "%s\n", sqlite3_errmsg(db));
    REQUIRE(explained);
    return code == SQLITE_OK;
}

static bool same_rows(sqlite3 *db, const char *one, const char *other)
{
    return holds(db,
                 "SELECT (SELECT count(*) FROM %s) = (SELECT count(*) FROM %s) AND NOT EXISTS "
                 "(SELECT * FROM %s EXCEPT SELECT * FROM %s)",
                 one, other, one, other);
}

static void check_sampler(sqlite3 *db, const SmoteFunction *function, const Option *options,
                          bool reverses)
{
    bool made = runs(db, function, INTO_TABLE, options);
    REQUIRE(made == holds(db, "SELECT 1 FROM sqlite_master WHERE name = 'made'"));
    execute(db, "ALTER TABLE made RENAME TO first");
    REQUIRE(!reverses || execute(db, "UPDATE t SET rowid = -rowid") == SQLITE_OK);
    REQUIRE(runs(db, function, AS_VIRTUAL_TABLE, options) == made);
    REQUIRE(!made || same_rows(db, "first", "made"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size, hash_bytes(0, data, size), false};
    size_t functions = 0;
    while (smote_function_at(++functions))
        continue;
    const SmoteFunction *function = smote_function_at(take(&input, functions));
    Option options[MOST_OPTIONS + 2] = {{"seed", "7"}};
    for (size_t count = take(&input, MOST_OPTIONS + 1); count > 0; count--)
        options[count] = pick_option(&input);

    sqlite3 *db = open_database();
    create_source(db, &input);
    execute(db, "CREATE VIEW held_out AS SELECT * FROM t");
    runs(db, function, BY_NAME, options);
    /* Rows that differ only in spelling, as 1 and '1' do, tie, and then their order shows. */
    if (function->shape == SMOTE_SAMPLER)
        check_sampler(db, function, options, !input.has_strays);
    close_database(db);
    return 0;
}
