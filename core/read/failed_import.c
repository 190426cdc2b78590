#include "read/failed_import.h"

#include "profile/names.h"
#include "value/spelling.h"

enum {
    ROWS_ABOVE_HEADER = 30 /* at most */
};

static const char *column_name(const Table *table, size_t column)
{
    return table->columns[column].declared->name;
}

static Doubt doubt_line_ends(const Table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *line_end = strchr(column_name(table, i), '\r');
        if (line_end && line_end[1] != '\n' && line_end[1] != '\0')
            return (Doubt){"the whole file was imported as the header, because its line ends are "
                           "carriage returns (CR)",
                           "Convert the line ends, as with tr '\\r' '\\n', and import it again."};
    }
    return (Doubt){0};
}

static Doubt doubt_separator(const Table *table)
{
    static const struct {
        char mark;
        const char *name, *written;
    } SEPARATORS[] = {
        {';', "semicolons", ";"}, {'\t', "tabs", "\\t"}, {'|', "bars", "|"}, {',', "commas", ","}};
    const char *name = column_name(table, 0);
    if (strncmp(name, "sep=", strlen("sep=")) == 0)
        return (Doubt){
            "the file's first line, which tells Excel the separator, was imported as the header",
            "Import it again with that separator, and skip the line."};
    for (size_t i = 0; i < SMOTE_COUNT_OF(SEPARATORS) && table->column_count == 1; i++)
        if (strchr(name, SEPARATORS[i].mark))
            return (Doubt){smote_format(table->job,
                                        "the source has one column, %s, so it seems to be a file "
                                        "with %s that was imported with another separator",
                                        table_quote_column(table, 0), SEPARATORS[i].name),
                           smote_format(table->job,
                                        "If it is an import, check the separator: use .mode csv "
                                        "and .separator \"%s\" in sqlite3, or DELIMITER E'%s' in "
                                        "psql. If that name is a title, skip its line.",
                                        SEPARATORS[i].written, SEPARATORS[i].written)};
    return (Doubt){0};
}

static Doubt doubt_title(const Table *table)
{
    size_t blanks = 0;
    for (size_t i = 0; i < table->column_count; i++)
        blanks += name_is_blank(column_name(table, i));
    if (blanks < 2 || blanks * 2 <= table->column_count)
        return (Doubt){0};
    return (Doubt){"most columns have no name, so a title row above the header seems to have been "
                   "imported as the header",
                   "Import the file again without the lines above its header, as with .import "
                   "--skip in sqlite3."};
}

/* Looks for the label's name among the first rows. */
typedef struct HeaderSearch {
    SmoteScan scan;
    const Table *table;
    const char *name;
    size_t rows;
} HeaderSearch;

static _Noreturn void refuse_label(const Table *table, const char *name, Doubt doubt)
{
    if (!doubt.cause && table->column_count == 1)
        doubt = (Doubt){
            smote_format(table->job, "it has one column, %s", table_quote_column(table, 0)),
            "If it is an import, check the separator, and skip any title row above the header."};
    if (!doubt.cause)
        table_refuse_column(table, name, "label_column");
    smote_fail(table->job, SMOTE_NO_SUCH_COLUMN,
               "label_column names column %s, which %s does not have: %s" SMOTE_REMEDY "%s",
               smote_quote(table->job, name, strlen(name)),
               smote_quote(table->job, table->source->name, strlen(table->source->name)),
               doubt.cause, doubt.remedy);
}

/* Only a failure ends a scan early, and this one is bound to fail. */
static void look_for_header(SmoteScan *scan)
{
    HeaderSearch *search = (HeaderSearch *)scan;
    const Table *table = search->table;
    search->rows++;
    size_t words = 0;
    bool found = false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (scan->row[i].type != SMOTE_TEXT)
            continue;
        SmoteValue text = trimmed(scan->row[i]);
        Parsed parsed;
        words += spelling_of(text, &parsed) == SPELLS_WORDS;
        found |= smote_same_word(text.bytes, text.size, search->name);
    }
    /* A row of data may hold that name as a class, but hardly among words alone. */
    if (found && words > 1 && words * 5 >= table->column_count * 4)
        refuse_label(table, search->name,
                     (Doubt){smote_format(table->job,
                                          "row %zu looks like the header, so a title row above it "
                                          "seems to have been imported as the header",
                                          search->rows),
                             smote_format(table->job,
                                          "Import the file again without the lines above its "
                                          "header, as with .import --skip %zu in sqlite3.",
                                          search->rows)});
    if (search->rows == ROWS_ABOVE_HEADER)
        refuse_label(table, search->name, doubt_title(table));
}

static bool is_all_text(const Table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].declared->kind != SMOTE_KIND_TEXT)
            return false;
    return true;
}

size_t import_find_label(const Table *table, const char *name)
{
    size_t found = table_match_column(table, name);
    if (found != NO_COLUMN)
        return found;
    Doubt doubt = doubt_line_ends(table);
    if (!doubt.cause)
        doubt = doubt_separator(table);
    if (!doubt.cause && table->source->rereadable && is_all_text(table)) {
        SmoteValue *row = SMOTE_NEW(table->job, SmoteValue, table->column_count + 1);
        HeaderSearch search = {{.row = row, .accept = look_for_header}, table, name, 0};
        table->source->scan(table->source, &search.scan);
    }
    refuse_label(table, name, doubt.cause ? doubt : doubt_title(table));
}

void import_check_header(Table *table, size_t rows)
{
    bool in_doubt = false;
    for (size_t i = 0; i < table->column_count; i++)
        in_doubt |= table->columns[i].role == ROLE_AMBIGUOUS;
    Doubt doubt = rows == 0 ? doubt_line_ends(table) : (Doubt){0};
    if (!doubt.cause && table->label == NO_COLUMN)
        doubt = in_doubt ? doubt_title(table) : doubt_separator(table);
    if (doubt.cause)
        column_set_doubt(&table->columns[table->label == 0 && table->column_count > 1], doubt);
}
