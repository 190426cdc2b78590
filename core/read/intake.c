#include "read/intake.h"

#include "profile/columns.h"
#include "read/failed_import.h"

enum {
    ROWS_BETWEEN_REPORTS = 1024,
    /* Dropping the majority is a guess, which saves too little on a small table. */
    VALUES_BEFORE_DROPPING = 1 << 19
};

static void prepare_for_more_rows(Intake *intake)
{
    Table *table = intake->table;
    if (intake->rows_read >= MAX_ROWS_READ)
        smote_fail(table->job, SMOTE_OVER_LIMIT,
                   "the source has more than the limit of %d rows" SMOTE_REMEDY
                   "Resample a part of it, with filter.",
                   MAX_ROWS_READ);
    SMOTE_RESERVE(table->job, table->row_classes, table->row_count + ROWS_BETWEEN_REPORTS);
    smote_advance(table->job, (int64_t)intake->rows_read);
}

/* Returns the index of the row's label. */
static inline ClassId count_row(Intake *intake)
{
    const Table *table = intake->table;
    if (intake->rows_read % ROWS_BETWEEN_REPORTS == 0)
        prepare_for_more_rows(intake);
    intake->rows_read++;
    return table->label == NO_COLUMN
               ? 0
               : labels_add(&intake->labels, table, intake->scan.row[table->label], 1);
}

static inline void survey_row(Intake *intake)
{
    const Table *table = intake->table;
    const SmoteValue *row = intake->scan.row;
    Survey *surveys = intake->surveys;
#pragma GCC unroll 4
    for (size_t i = 0, count = table->column_count; i < count; i++)
        survey_add(table->job, &surveys[i], row[i], 1);
}

static void accept_to_count(SmoteScan *scan)
{
    count_row((Intake *)scan);
}

static void accept_to_describe(SmoteScan *scan)
{
    count_row((Intake *)scan);
    survey_row((Intake *)scan);
}

static void accept_to_keep(SmoteScan *scan)
{
    Intake *intake = (Intake *)scan;
    Table *table = intake->table;
    ClassId index = count_row(intake);
    survey_row(intake);
    if (intake->drops_majority) {
        Label *label = &intake->labels.labels[index];
        /* While there is one label, the source may be sorted by it, so the guess waits longer. */
        size_t enough = VALUES_BEFORE_DROPPING / (intake->labels.count > 1 ? 16 : 1);
        if (label->rows * table->column_count > enough && label->rows * 2 > intake->rows_read) {
            label->partial = table->partial = true;
            return;
        }
    }
    table->row_classes[table->row_count++] = index;
    spool_append(table->spool, scan->row);
}

Intake *intake_open(SmoteJob *job, const char *name, const ReadOptions *options)
{
    SmoteSource *source = smote_host(job)->open_source(job, name, options->filter);
    Table *table = SMOTE_NEW(job, Table, 1);
    *table = (Table){.job = job,
                     .source = source,
                     .columns = SMOTE_NEW(job, Column, source->column_count),
                     .column_count = source->column_count};
    for (size_t i = 0; i < table->column_count; i++)
        table->columns[i].declared = &source->columns[i];
    table->label =
        options->label_column ? import_find_label(table, options->label_column) : NO_COLUMN;
    table->continuous = options->label_is_continuous;

    bool may_be_continuous = options->label_may_be_continuous || table->continuous;
    Intake *intake = SMOTE_NEW(job, Intake, 1);
    *intake = (Intake){
        .scan = {.row = SMOTE_NEW(job, SmoteValue, table->column_count + 1),
                 .accept = accept_to_keep},
        .table = table,
        .hints = hints_gather(table, options->roles, may_be_continuous),
        .label_may_be_continuous = may_be_continuous,
        .surveys = SMOTE_NEW(job, Survey, table->column_count),
    };
    return intake;
}

Survey intake_survey(const Intake *intake, size_t column)
{
    Survey survey = roles_survey(intake->table, column, &intake->hints[column]);
    survey.counts_missing = intake->describes;
    if (column == intake->table->label && !intake->label_may_be_continuous)
        survey.settled_types = ~0U;
    return survey;
}

void intake_scan(Intake *intake)
{
    Table *table = intake->table;
    table->spool = spool_new(table->job, table->column_count + table->source->has_rowid);
    table->row_count = intake->rows_read = 0;
    intake->labels = (Labels){.may_be_continuous = intake->label_may_be_continuous,
                              .tolerant = intake->describes};
    for (size_t i = 0; i < table->column_count; i++)
        intake->surveys[i] = intake_survey(intake, i);

    smote_phase(table->job, "reading rows", 0);
    table->source->scan(table->source, &intake->scan);
    for (size_t i = 0; i < table->column_count; i++)
        intake->surveys[i].rows = intake->surveys[i].source_rows = intake->rows_read;
}

static bool label_is_continuous(const Intake *intake)
{
    const Table *table = intake->table;
    if (table->label == NO_COLUMN || !intake->label_may_be_continuous || table->continuous)
        return table->continuous && table->label != NO_COLUMN;
    const Hint *hint = &intake->hints[table->label];
    if (hint->given.has_role)
        return role_is_numeric(hint->given.role);
    Evidence label = evidence_for(table, table->label, hint, &intake->surveys[table->label]);
    return (label.numbers + label.times) * 2 > label.values &&
           labels_look_continuous(&intake->labels, table, hint);
}

/* For a table without a label, or with a continuous one. */
static void form_one_class(Table *table)
{
    table->classes = SMOTE_NEW(table->job, Class, 1);
    table->classes->name = "";
    SpoolReader reader = spool_reader(table->spool);
    SmoteValue *values = SMOTE_NEW(table->job, SmoteValue, table->column_count + 1);
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->continuous)
            spool_read(&reader, row, values);
        bool counts = !table->continuous ||
                      is_finite_number(table_meaning(table, table->label, values[table->label]));
        table->row_classes[row] = counts ? 0 : NO_CLASS;
        table->classes->rows += counts;
    }
    table->class_count = table->classes->rows > 0;
}

static void form_classes(Intake *intake)
{
    Table *table = intake->table;
    labels_form_classes(&intake->labels, table, &intake->hints[table->label]);
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        table->row_classes[row] = intake->labels.labels[table->row_classes[row]].class_id;
    }
}

/* Names the first ambiguous column. A stray row spoils the label too, but a feature shows why. */
static void refuse_doubts(const Table *table)
{
    const Column *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].role != ROLE_AMBIGUOUS)
            continue;
        if (count++ == 0 || (size_t)(first - table->columns) == table->label)
            first = &table->columns[i];
    }
    if (first)
        smote_fail(
            table->job, SMOTE_BAD_DATA, "%s" SMOTE_REMEDY "%s%s", first->reason, first->remedy,
            count > 1
                ? smote_format(table->job, " smote_columns lists all %zu ambiguous columns.", count)
                : "");
}

Table *intake_finish(Intake *intake)
{
    Table *table = intake->table;
    table->continuous = label_is_continuous(intake);
    columns_describe(table, intake->hints, intake->surveys);
    for (size_t i = 0; i < table->column_count; i++)
        survey_finish(table->job, &intake->surveys[i]);
    if (table_has_classes(table))
        form_classes(intake);
    import_check_header(table, intake->rows_read);
    if (intake->describes)
        return table;
    refuse_doubts(table);
    table_number_features(table);
    if (!table_has_classes(table))
        form_one_class(table);
    return table;
}

SmoteSource *intake_source(const Intake *intake)
{
    return intake->table->source;
}

bool intake_declares_key(const Intake *intake)
{
    for (size_t i = 0; i < intake->table->column_count; i++) {
        const Hint *hint = &intake->hints[i];
        bool is_key =
            hint->given.has_role ? hint->given.role == ROLE_KEY : hint->constraint >= SMOTE_UNIQUE;
        if (is_key && hint->constraint != SMOTE_KEY_PART && i != intake->table->label)
            return true;
    }
    return false;
}

Table *intake_read_all(Intake *intake)
{
    intake_scan(intake);
    return intake_finish(intake);
}

Table *intake_read_without_majority(Intake *intake, const Balance *balance)
{
    intake->drops_majority = intake->table->label != NO_COLUMN && !intake->label_may_be_continuous;
    Table *table = intake_read_all(intake);
    if (!table->partial)
        return table;
    const size_t *targets = targets_for_growth(table, table_class_sizes(table), balance);
    const Labels *labels = &intake->labels;
    for (const Label *label = labels->labels; label < labels->labels + labels->count; label++)
        if (label->partial && label_is_grown(label, table, targets))
            return NULL;
    return table;
}

Table *table_read(SmoteJob *job, const char *name, const ReadOptions *options)
{
    return intake_read_all(intake_open(job, name, options));
}

Table *table_describe(SmoteJob *job, const char *name, const ReadOptions *options)
{
    ReadOptions any_label = *options;
    any_label.label_may_be_continuous = true;
    Intake *intake = intake_open(job, name, &any_label);
    intake->describes = true;
    intake->scan.accept = accept_to_describe;
    return intake_read_all(intake);
}

Table *table_count_classes(SmoteJob *job, const char *name, const ReadOptions *options)
{
    Intake *intake = intake_open(job, name, options);
    intake->scan.accept = accept_to_count;
    intake_scan(intake);
    form_classes(intake);
    import_check_header(intake->table, intake->rows_read);
    refuse_doubts(intake->table);
    return intake->table;
}
