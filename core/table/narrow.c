/*
 * Reading only the classes that are to grow, for a source whose rows are dear to fetch. Of the
 * rest we ask for counts: of the labels, and of each column whose role the fetched rows leave
 * open. Wherever that does not pay or add up, the whole source is read after all.
 */
#include "table/intake.h"
#include "table/targets.h"

/* Each open column costs a local table another scan. */
enum {
    MAX_LOCAL_OPEN_COLUMNS = 2
};

typedef struct Tally {
    SmoteScan scan;
    SmoteValue value_and_count[2];
    const Table *table;
    Labels *labels;
    Survey *survey;
} Tally;

static void accept_count(SmoteScan *scan)
{
    Tally *tally = (Tally *)scan;
    size_t rows = (size_t)scan->row[1].integer;
    smote_check(tally->table->job);
    if (tally->labels) {
        labels_add(tally->labels, tally->table, scan->row[0], rows);
    } else {
        survey_add(tally->table->job, tally->survey, scan->row[0], rows);
        tally->survey->rows += rows;
    }
}

static void count_values(const Table *table, size_t column, Labels *labels, Survey *survey)
{
    Tally tally = {.table = table, .labels = labels, .survey = survey};
    tally.scan = (SmoteScan){.row = tally.value_and_count, .accept = accept_count};
    smote_phase(table->job, "counting values", 0);
    table->source->count_values(table->source, column, &tally.scan);
}

static bool is_grown(const Label *label, const Table *table, const size_t *targets)
{
    ClassId class_id = label->class_id;
    return class_id != NO_CLASS && targets[class_id] > table->classes[class_id].rows;
}

/* Returns false unless the rows that came are those that were counted. */
static bool fetch_grown(Intake *intake, const Labels *all, const size_t *targets)
{
    const Table *table = intake->table;
    SmoteValue *wanted = SMOTE_NEW(table->job, SmoteValue, all->count);
    size_t count = 0, wanted_rows = 0, all_rows = 0;
    for (const Label *label = all->labels; label < all->labels + all->count; label++) {
        all_rows += label->rows;
        if (is_grown(label, table, targets)) {
            wanted[count++] = label->stored;
            wanted_rows += label->rows;
        }
    }
    if (!table->source->remote && wanted_rows > all_rows / 2)
        return false;

    intake->scan.label = table->label;
    intake->scan.labels = wanted;
    intake->scan.label_count = count;
    intake_scan(intake);
    intake->scan.labels = NULL;

    for (const Label *label = all->labels; label < all->labels + all->count; label++)
        if (!is_grown(label, table, targets))
            labels_add(&intake->labels, table, label->stored, label->rows);
    return table->row_count == wanted_rows;
}

static bool survey_open_columns(Intake *intake)
{
    const Table *table = intake->table;
    bool *open = SMOTE_NEW(table->job, bool, table->column_count);
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        open[i] = role_is_open(table, i, &intake->hints[i], &intake->surveys[i]);
        count += open[i];
    }
    if (!table->source->remote && count > MAX_LOCAL_OPEN_COLUMNS)
        return false;

    for (size_t i = 0; i < table->column_count; i++) {
        if (open[i]) {
            intake->surveys[i] = roles_survey(table, i, &intake->hints[i]);
            count_values(table, i, NULL, &intake->surveys[i]);
        }
    }
    return true;
}

static bool read_narrowly(Intake *intake, const SmoteOptions *options)
{
    Table *table = intake->table;
    Labels all = {0};
    count_values(table, table->label, &all, NULL);
    /* The labels of an import read differently, but an import is never read narrowly. */
    labels_form_classes(&all, table, false, true);
    if (table->class_count < 2)
        return false;
    const size_t *targets = targets_for_growth(table, table_class_sizes(table), options);
    return fetch_grown(intake, &all, targets) && survey_open_columns(intake) &&
           !roles_find_import(table, intake->hints, intake->surveys);
}

static bool declares_identity(const Intake *intake)
{
    for (size_t i = 0; i < intake->table->column_count; i++) {
        const Hint *hint = &intake->hints[i];
        if (hint->has_role ? hint->role == ROLE_KEY : hint->constraint >= SMOTE_UNIQUE)
            return true;
    }
    return false;
}

Table *table_read_grown(SmoteJob *job, const SmoteOptions *options, bool positions_matter)
{
    Intake *intake = intake_open(job, options->source, options);
    SmoteSource *source = intake->table->source;
    /* A row's position is known only from a whole scan; but remote rows come in no fixed order. */
    bool needs_whole_scan = positions_matter && !source->remote && !declares_identity(intake);
    if (needs_whole_scan || !source->can_narrow ||
        !source->can_narrow(source, intake->table->label) || !read_narrowly(intake, options))
        intake_scan(intake);
    return intake_finish(intake);
}
