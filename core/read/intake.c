#include "read/intake.h"

enum {
    ROWS_BETWEEN_REPORTS = 1024,
    /* Dropping the majority is a guess, which saves too little on a small table to be worth making.
     */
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

static void accept_row(SmoteScan *scan)
{
    Intake *intake = (Intake *)scan;
    Table *table = intake->table;
    if (intake->rows_read % ROWS_BETWEEN_REPORTS == 0)
        prepare_for_more_rows(intake);
    intake->rows_read++;
    const SmoteValue *row = scan->row;
    Survey *surveys = intake->surveys;
#pragma GCC unroll 4
    for (size_t i = 0, count = table->column_count; i < count; i++)
        survey_add(table->job, &surveys[i], row[i], 1);

    SmoteValue stored = table->label == NO_COLUMN ? smote_null() : row[table->label];
    ClassId index = labels_add(&intake->labels, table, stored, 1);
    Label *label = &intake->labels.labels[index];
    if (intake->drops_majority && label->rows * table->column_count > VALUES_BEFORE_DROPPING &&
        label->rows * 2 > intake->rows_read) {
        label->partial = table->partial = true;
        return;
    }
    table->row_classes[table->row_count++] = index;
    spool_append(table->spool, row);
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
    table->label = options->label_column
                       ? table_find_column(table, options->label_column, "label_column")
                       : NO_COLUMN;
    table->continuous = options->label_is_continuous;

    bool may_be_continuous = options->label_may_be_continuous || table->continuous;
    Intake *intake = SMOTE_NEW(job, Intake, 1);
    *intake = (Intake){
        .scan = {.row = SMOTE_NEW(job, SmoteValue, table->column_count + 1), .accept = accept_row},
        .table = table,
        .hints = hints_gather(table, options->roles, may_be_continuous),
        .label_may_be_continuous = may_be_continuous,
        .surveys = SMOTE_NEW(job, Survey, table->column_count),
    };
    return intake;
}

void intake_scan(Intake *intake)
{
    Table *table = intake->table;
    table->spool = spool_new(table->job, table->column_count + table->source->has_rowid);
    table->row_count = intake->rows_read = 0;
    intake->labels = (Labels){.may_be_continuous = intake->label_may_be_continuous};
    for (size_t i = 0; i < table->column_count; i++)
        intake->surveys[i] = roles_survey(table, i, &intake->hints[i]);
    if (table->label != NO_COLUMN && !intake->label_may_be_continuous)
        intake->surveys[table->label].settled_types = ~0U;

    smote_phase(table->job, "reading rows", 0);
    table->source->scan(table->source, &intake->scan);
    for (size_t i = 0; i < table->column_count; i++)
        intake->surveys[i].rows = intake->rows_read;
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

Table *intake_finish(Intake *intake)
{
    Table *table = intake->table;
    bool import = roles_find_import(table, intake->hints, intake->surveys);
    if (table->label != NO_COLUMN && intake->label_may_be_continuous &&
        !intake->hints[table->label].has_role)
        table->continuous |= labels_look_continuous(&intake->labels, table);
    roles_assign(table, intake->hints, intake->surveys, import);
    table_number_features(table);
    for (size_t i = 0; i < table->column_count; i++)
        hash_index_clear(table->job, &intake->surveys[i].distinct);

    if (!table_has_classes(table)) {
        form_one_class(table);
        return table;
    }
    labels_form_classes(&intake->labels, table, import, intake->hints[table->label].has_role);
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        table->row_classes[row] = intake->labels.labels[table->row_classes[row]].class_id;
    }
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
        bool is_key = hint->has_role ? hint->role == ROLE_KEY : hint->constraint >= SMOTE_UNIQUE;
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
