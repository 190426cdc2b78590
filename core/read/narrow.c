/*
 * Reading only the classes that are to grow, for a source whose rows are costly to fetch. Of the
 * rest we ask for counts: of the labels, and of each column whose role the fetched rows leave open.
 */
#include "profile/targets.h"
#include "read/intake.h"

/* Each open column costs a local table another scan. */
enum {
    MAX_LOCAL_OPEN_COLUMNS = 2
};

typedef struct Counter {
    SmoteScan scan;
    SmoteValue value_and_count[2];
    const Table *table;
    Labels *labels;
    Survey *survey;
} Counter;

static void accept_count(SmoteScan *scan)
{
    Counter *counter = (Counter *)scan;
    size_t rows = (size_t)scan->row[1].integer;
    smote_check(counter->table->job);
    if (counter->labels) {
        labels_add(counter->labels, counter->table, scan->row[0], rows);
    } else {
        survey_add(counter->table->job, counter->survey, scan->row[0], rows);
        counter->survey->rows += rows;
    }
}

static void count_values(const Table *table, size_t column, Labels *labels, Survey *survey)
{
    Counter counter = {.table = table, .labels = labels, .survey = survey};
    counter.scan = (SmoteScan){.row = counter.value_and_count, .accept = accept_count};
    smote_phase(table->job, "counting values", 0);
    table->source->narrowing->count_values(table->source, column, &counter.scan);
}

/* Returns false unless the rows that came are those that were counted. */
static bool fetch_grown(Intake *intake, const Labels *all, const size_t *targets)
{
    const Table *table = intake->table;
    SmoteValue *wanted = SMOTE_NEW(table->job, SmoteValue, all->count);
    size_t count = 0, wanted_rows = 0, all_rows = 0;
    for (const Label *label = all->labels; label < all->labels + all->count; label++) {
        all_rows += label->rows;
        if (label_is_grown(label, table, targets)) {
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
        if (!label_is_grown(label, table, targets))
            labels_add(&intake->labels, table, label->stored, label->rows);
    return table->row_count == wanted_rows;
}

static bool spells_only_booleans(const Survey *survey)
{
    return survey->texts[SPELLS_BOOLEAN] == survey_values(survey);
}

static bool may_be_key(const Survey *survey)
{
    return survey->may_be_key && !survey->has_repeat;
}

/* A role that was given stands, but the values still say how to read it. */
static bool reading_is_open(const SmoteColumn *declared, Role role, const Survey *survey)
{
    if (role == ROLE_KEY || role == ROLE_CARRIED || declared->kind == SMOTE_KIND_OTHER)
        return false;
    if (role == ROLE_CATEGORY)
        return declared->kind == SMOTE_KIND_DECIMAL ? !survey->texts[SPELLS_REAL]
                                                    : spells_only_booleans(survey);
    return survey_values(survey) == 0 || declared->kind == SMOTE_KIND_TEXT;
}

/* Whether rows that the survey has not seen could change what roles.c decides. */
static bool is_open(const Intake *intake, size_t column)
{
    const SmoteColumn *declared = intake->table->columns[column].declared;
    const Hint *hint = &intake->hints[column];
    const Survey *survey = &intake->surveys[column];
    bool foreign_key = hint->constraint == SMOTE_FOREIGN_KEY;
    bool few_levels = !survey_has_many_levels(survey);
    if (column == intake->table->label)
        return false;
    if (hint->has_role)
        return reading_is_open(declared, hint->role, survey);
    if (hint->provenance || hint->constraint >= SMOTE_KEY_PART ||
        (declared->kind == SMOTE_KIND_OTHER && !foreign_key))
        return false;
    if (survey_values(survey) == 0)
        return true;
    if (declared->enum_size > 0 && declared->enum_size <= MAX_CATEGORY_LEVELS)
        return spells_only_booleans(survey);
    if (foreign_key || declared->kind == SMOTE_KIND_ENUM)
        return few_levels;
    if (declared->packed)
        return false;

    bool id_is_open = hint->named_like_id && (few_levels || may_be_key(survey));
    switch (declared->kind) {
    case SMOTE_KIND_INTEGER:
        return hint->named_like_id ? id_is_open : !survey->has_other_than_0_and_1;
    case SMOTE_KIND_FLOAT:
        return !survey->has_fraction;
    case SMOTE_KIND_DECIMAL: /* the survey takes an overlong integer for a fraction */
        return !survey->has_fraction || !survey->texts[SPELLS_REAL];
    case SMOTE_KIND_UUID:
        return id_is_open;
    case SMOTE_KIND_TEXT:
        return few_levels || id_is_open || survey->texts[SPELLS_DATE] ||
               survey->texts[SPELLS_CLOCK];
    default:
        return false;
    }
}

/* Counting under a collation would hide spellings that a scan shows. */
static bool can_count(SmoteSource *source, size_t column)
{
    return source->columns[column].kind != SMOTE_KIND_TEXT ||
           !source->compares_loosely(source, column);
}

static void settle(Intake *intake, size_t column)
{
    SmoteSource *source = intake->table->source;
    Survey *survey = &intake->surveys[column];
    SmoteKind kind = source->columns[column].kind;
    /* Counting a key would fetch all of it. Text is left out, as '7' repeats ' 7' here. */
    if (may_be_key(survey) && survey_values(survey) > 0 &&
        (kind == SMOTE_KIND_INTEGER || kind == SMOTE_KIND_UUID)) {
        survey->has_repeat = source->narrowing->has_repeat(source, column);
        if (!survey->has_repeat || !is_open(intake, column))
            return;
    }
    *survey = roles_survey(intake->table, column, &intake->hints[column]);
    count_values(intake->table, column, NULL, survey);
}

static bool settle_open_columns(Intake *intake)
{
    const Table *table = intake->table;
    size_t open = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!is_open(intake, i))
            continue;
        /* Grouping a local table by a key costs more than reading it. */
        bool too_dear = ++open > MAX_LOCAL_OPEN_COLUMNS || may_be_key(&intake->surveys[i]);
        if (!can_count(table->source, i) || (too_dear && !table->source->remote))
            return false;
    }
    for (size_t i = 0; i < table->column_count; i++)
        if (is_open(intake, i))
            settle(intake, i);
    return true;
}

static bool read_narrowly(Intake *intake, const Balance *balance)
{
    Table *table = intake->table;
    SmoteSource *source = table->source;
    /* In what may be an import, every row bears on how text is read, labels included. */
    if (!source->narrowing || table->label == NO_COLUMN || intake->label_may_be_continuous ||
        roles_find_import(table, intake->hints, intake->surveys) ||
        !can_count(source, table->label) || !source->narrowing->can_narrow(source, table->label))
        return false;
    Labels all = {0};
    count_values(table, table->label, &all, NULL);
    labels_form_classes(&all, table, false, true);
    if (table->class_count < 2)
        return false;
    const size_t *targets = targets_for_growth(table, table_class_sizes(table), balance);
    return fetch_grown(intake, &all, targets) && settle_open_columns(intake);
}

Table *intake_read_narrowed(Intake *intake, const Balance *balance)
{
    return read_narrowly(intake, balance) ? intake_finish(intake) : NULL;
}
