/*
 * Reading only the classes that are to grow, for a source whose rows are costly to fetch. Of the
 * rest we ask for counts of the labels, and for whatever the role rules need beyond the fetched
 * rows.
 */
#include "profile/targets.h"
#include "read/intake.h"

enum {
    MAX_LOCAL_QUESTIONS = 2, /* each costs a local table another scan */
    SAMPLED_VALUES = 600,
};

/* Takes the rows that answer a question. */
typedef struct Answer {
    SmoteScan scan;
    SmoteValue row[3];
    const Table *table;
    Labels *labels;
    Survey *survey;
} Answer;

static void accept_count(SmoteScan *scan)
{
    Answer *answer = (Answer *)scan;
    size_t rows = (size_t)scan->row[1].integer;
    smote_check(answer->table->job);
    if (answer->labels) {
        labels_add(answer->labels, answer->table, scan->row[0], rows);
    } else {
        survey_add(answer->table->job, answer->survey, scan->row[0], rows);
        answer->survey->rows += rows;
    }
}

static void accept_range(SmoteScan *scan)
{
    Survey *survey = ((Answer *)scan)->survey;
    int64_t least = scan->row[0].integer, most = scan->row[1].integer;
    if (scan->row[2].integer == 0)
        return;
    survey->range_least = survey->range_count ? SMOTE_MIN(survey->range_least, least) : least;
    survey->range_most = survey->range_count ? SMOTE_MAX(survey->range_most, most) : most;
    survey->range_count += (size_t)scan->row[2].integer;
}

static SmoteScan *answer_scan(Answer *answer, void (*accept)(SmoteScan *))
{
    smote_phase(answer->table->job, "counting values", 0);
    answer->scan = (SmoteScan){.row = answer->row, .accept = accept};
    return &answer->scan;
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
    for (size_t i = 0; i < table->column_count; i++)
        intake->surveys[i].source_rows = all_rows;

    for (const Label *label = all->labels; label < all->labels + all->count; label++)
        if (!label_is_grown(label, table, targets))
            labels_add(&intake->labels, table, label->stored, label->rows);
    return table->row_count == wanted_rows;
}

/* Counting under a collation would hide spellings that a scan shows. */
static bool can_count(SmoteSource *source, size_t column)
{
    return source->columns[column].kind != SMOTE_KIND_TEXT ||
           !source->compares_loosely(source, column);
}

/* What the rules would like to know, or counts where the source's answer could differ from ours. */
static Question next_question(const Intake *intake, size_t column)
{
    const Table *table = intake->table;
    const SmoteNarrowing *narrowing = table->source->narrowing;
    const Survey *survey = &intake->surveys[column];
    SmoteKind kind = table->columns[column].declared->kind;
    Evidence evidence = evidence_for(table, column, &intake->hints[column], survey);
    Question question = roles_decide(&evidence).open;
    if (question == ASK_NOTHING)
        return question;
    /* To us '7' repeats ' 7', and a value that the user calls missing repeats nothing. */
    bool answerable = question == ASK_REPEAT ? kind == SMOTE_KIND_INTEGER || kind == SMOTE_KIND_UUID
                      : question == ASK_SAMPLE
                          ? narrowing->sample_values && survey->source_rows > SAMPLED_VALUES
                          : narrowing->measure_range != NULL;
    return answerable && survey->given->missing_count == 0 ? question : ASK_COUNTS;
}

static void ask(Intake *intake, size_t column, Question question)
{
    SmoteSource *source = intake->table->source;
    Survey *survey = &intake->surveys[column];
    Answer answer = {.table = intake->table, .survey = survey};
    if (question == ASK_RANGE) {
        source->narrowing->measure_range(source, column, answer_scan(&answer, accept_range));
        survey->range_known = true;
        return;
    }
    if (question == ASK_REPEAT) {
        survey->has_repeat = source->narrowing->has_repeat(source, column);
        survey->repeat_known = true;
        return;
    }
    size_t source_rows = survey->source_rows;
    survey_finish(intake->table->job, survey);
    *survey = intake_survey(intake, column);
    survey->source_rows = source_rows;
    if (question == ASK_SAMPLE) {
        survey->sampled_one_in = source_rows / SAMPLED_VALUES;
        source->narrowing->sample_values(source, column, survey->sampled_one_in,
                                         answer_scan(&answer, accept_count));
    } else {
        source->narrowing->count_values(source, column, answer_scan(&answer, accept_count));
    }
}

static bool is_worth_asking(const Intake *intake)
{
    const Table *table = intake->table;
    size_t questions = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        Question question = next_question(intake, i);
        if (question == ASK_NOTHING)
            continue;
        /* Grouping a local table by a key costs more than reading it. */
        const Survey *survey = &intake->surveys[i];
        bool too_costly = ++questions > MAX_LOCAL_QUESTIONS || question == ASK_REPEAT ||
                          (survey->may_be_key && !survey->has_repeat);
        if (!can_count(table->source, i) || (too_costly && !table->source->remote))
            return false;
    }
    return true;
}

static void settle(Intake *intake, size_t column)
{
    for (Question question; (question = next_question(intake, column)) != ASK_NOTHING;) {
        ask(intake, column, question);
        if (question == ASK_COUNTS)
            return;
    }
}

/* Every number in text would have to be counted, which is to fetch it. */
static bool has_typed_column(const Table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (i != table->label && table->columns[i].declared->kind != SMOTE_KIND_TEXT)
            return true;
    return false;
}

static bool read_narrowly(Intake *intake, const Balance *balance)
{
    Table *table = intake->table;
    SmoteSource *source = table->source;
    if (!source->narrowing || table->label == NO_COLUMN || intake->label_may_be_continuous ||
        !has_typed_column(table) || !can_count(source, table->label) ||
        !source->narrowing->can_narrow(source, table->label))
        return false;
    Labels all = {0};
    source->narrowing->count_values(
        source, table->label, answer_scan(&(Answer){.table = table, .labels = &all}, accept_count));
    labels_form_classes(&all, table, &intake->hints[table->label]);
    if (table->class_count < 2)
        return false;
    const size_t *targets = targets_for_growth(table, table_class_sizes(table), balance);
    if (!fetch_grown(intake, &all, targets) || !is_worth_asking(intake))
        return false;
    for (size_t i = 0; i < table->column_count; i++)
        settle(intake, i);
    return true;
}

Table *intake_read_narrowed(Intake *intake, const Balance *balance)
{
    return read_narrowly(intake, balance) ? intake_finish(intake) : NULL;
}
