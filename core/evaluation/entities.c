/*
 * Pairs of rows with one value of a column are set against pairs with different values. Those are
 * chosen so that two ordinary kinds of likeness do not count: the rows are of one class, and in a
 * column of numbers they hold neighbouring values, as rows with ages of 41 and 42 do.
 */
#include "evaluation/entities.h"

#include "evaluation/likeness.h"
#include "sample/groups.h"
#include "support/sort.h"

enum {
    LEAST_EXAMINED_ROWS = 2000,
    /* The pairs among the examined rows grow with the square of their number. */
    EXAMINED_ROWS_PER_ROOT = 30,
    MOST_PAIRS = 300,
    MOST_COLUMNS = 6,
    STANDARD_ERRORS = 4
};

/* A feature's likeness is 1 if the column fixes it, and 0 if it has no bearing on it. */
static const double LEAST_FEATURE_LIKENESS = 0.25;
/* In sum, nearly as much as fixing two features. */
static const double LEAST_LIKENESS = 1.7;

typedef struct Examined {
    const Frame *frame;
    uint64_t **hashes; /* by column that is not numeric, then point; 0 for a missing value */
    const Difference *in_class; /* over pairs of one class */
} Examined;

/* Points in order of their value in a column. Those with equal features lie side by side. */
typedef struct SortedPoints {
    uint64_t *keys;
    uint32_t *points;
    size_t count;
} SortedPoints;

static bool may_be_entity(const Table *table, size_t column)
{
    const Column *described = &table->columns[column];
    return column != table->label && column != table->key && described->role != ROLE_GROUP &&
           !described->declared->packed;
}

static const Frame *load_first_rows(const Sample *sample, const uint32_t *shuffled, size_t count)
{
    size_t wanted = SMOTE_MAX((size_t)LEAST_EXAMINED_ROWS,
                              EXAMINED_ROWS_PER_ROOT * (size_t)sqrt((double)count));
    Sample *first = sample_new(sample->table);
    bool *kept = SMOTE_NEW(sample->table->job, bool, sample->row_count);
    for (size_t i = 0; i < SMOTE_MIN(wanted, count); i++)
        kept[shuffled[i]] = true;
    for (size_t row = 0; row < sample->row_count; row++)
        if (!kept[row])
            sample_drop(first, row);
    return frame_load(first, NULL);
}

static uint64_t **hash_columns(const Frame *frame)
{
    const Table *table = frame->sample->table;
    uint64_t **hashes = SMOTE_NEW(table->job, uint64_t *, table->column_count);
    ColumnList list = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        if (may_be_entity(table, column) && !role_is_numeric(table->columns[column].role)) {
            hashes[column] = SMOTE_NEW(table->job, uint64_t, frame->count);
            column_list_add(&list, table, column);
        }
    }
    RowReader *reader = row_reader_new(frame->sample);
    for (size_t point = 0; list.count > 0 && point < frame->count; point++) {
        const SmoteValue *values = row_read(reader, frame_row(frame, point))->values;
        for (const size_t *column = list.columns; column < list.columns + list.count; column++)
            hashes[*column][point] = group_hash(table, *column, values[*column]);
    }
    return hashes;
}

static SortedPoints sort_points(const Frame *frame, const Column *column, const uint64_t *hashes)
{
    const Table *table = frame->sample->table;
    SortedPoints sorted = {SMOTE_NEW(table->job, uint64_t, frame->count),
                           SMOTE_NEW(table->job, uint32_t, frame->count), 0};
    for (size_t i = 0; i < frame->count; i++) {
        uint32_t point = sorted.points[sorted.count] = frame->order[i];
        double number = hashes ? 0 : frame->numbers[point * table->numbers + column->feature];
        sorted.keys[sorted.count] = hashes ? hashes[point] : sort_key_of(number);
        sorted.count += hashes ? hashes[point] != 0 : !isnan(number);
    }
    sort_by_key(table->job, sorted.keys, sorted.points, sorted.count);
    return sorted;
}

/* Outside their keys and label. */
static bool are_equal(const Examined *examined, size_t a, size_t b)
{
    const Table *table = examined->frame->sample->table;
    const double *numbers = examined->frame->numbers;
    for (size_t j = 0; j < table->numbers; j++)
        if (sort_key_of(numbers[a * table->numbers + j]) !=
            sort_key_of(numbers[b * table->numbers + j]))
            return false;
    for (size_t i = 0; i < table->column_count; i++)
        if (examined->hashes[i] && table->columns[i].role != ROLE_KEY &&
            examined->hashes[i][a] != examined->hashes[i][b])
            return false;
    return true;
}

/* Pairs points from the two ends of the order, since those side by side may be copies. */
static const Difference *differences_in_classes(const Frame *frame)
{
    const Table *table = frame->sample->table;
    Difference *differences = differences_new(table);
    const Points *classes = frame_points_by_class(frame, NULL);
    for (const Points *points = classes; points < classes + table->class_count; points++) {
        smote_check(table->job);
        for (size_t i = 0; i < points->count / 2; i++)
            differences_add(differences, frame, points->rows[i],
                            points->rows[points->count - 1 - i]);
    }
    return differences;
}

/* For each value that repeats: two of its points, and a point of a neighbouring value. */
typedef struct Triple {
    uint32_t point, same, neighbour;
} Triple;

/* One pair to a value, so that a common one such as 0 counts once. Equal rows may be copies, which
 * are judged elsewhere. */
static size_t list_triples(const Examined *examined, const SortedPoints *sorted, Triple *triples)
{
    size_t count = 0;
    for (size_t start = 0, end; start < sorted->count; start = end) {
        end = start + sorted_run_length(sorted->keys, start, sorted->count);
        uint32_t first = sorted->points[start], last = sorted->points[end - 1];
        size_t beside = start > 0 ? start - 1 : end % sorted->count;
        if (first != last && !are_equal(examined, first, last))
            triples[count++] = (Triple){first, last, sorted->points[beside]};
    }
    return count;
}

/* 0 unless pairs `within` a value differ clearly less than the mean of `apart`. */
static double feature_likeness(const Difference *within, double apart, const Difference *in_class)
{
    double usual = mean_difference(in_class);
    double variance = in_class->squares / in_class->pairs - usual * usual;
    double gap = fmin(apart, usual) - mean_difference(within);
    bool is_clear = gap >= LEAST_FEATURE_LIKENESS * usual &&
                    gap > STANDARD_ERRORS * sqrt(variance / within->pairs);
    return is_clear ? gap / usual : 0;
}

/* Categories count as one at most, or its state and country would make a city an entity. */
static double likeness_of_features(const Examined *examined, const Column *column,
                                   const Triple *triples, size_t count)
{
    const Frame *frame = examined->frame;
    const Table *table = frame->sample->table;
    bool is_numeric = role_is_numeric(column->role);
    Difference *within = differences_new(table), *between_neighbours = differences_new(table);
    for (size_t i = 0, pairs = SMOTE_MIN(count, (size_t)MOST_PAIRS); i < pairs; i++) {
        Triple triple = triples[i * count / pairs];
        differences_add(within, frame, triple.point, triple.same);
        if (is_numeric)
            differences_add(between_neighbours, frame, triple.point, triple.neighbour);
    }
    size_t own = !role_is_feature(column->role)
                     ? SIZE_MAX
                     : column->feature + (is_numeric ? 0 : table->numbers);
    double numbers = 0, categories = 0;
    for (size_t j = 0; j < table->numbers + table->categories; j++) {
        double apart = is_numeric ? mean_difference(&between_neighbours[j]) : INFINITY;
        if (j != own)
            *(j < table->numbers ? &numbers : &categories) +=
                feature_likeness(&within[j], apart, &examined->in_class[j]);
    }
    return numbers + fmin(categories, 1);
}

/* A number is an entity only if its rows mostly agree on the label. That is quick to rule out. */
static bool labels_differ_as_by_chance(const Frame *frame, const Triple *triples, size_t count)
{
    double within = 0, between_neighbours = 0;
    for (const Triple *triple = triples; triple < triples + count; triple++) {
        within += frame->classes[triple->point] != frame->classes[triple->same];
        between_neighbours += frame->classes[triple->point] != frame->classes[triple->neighbour];
    }
    return within > 2 + between_neighbours / 2;
}

static bool is_entity(const Examined *examined, size_t number)
{
    const Table *table = examined->frame->sample->table;
    const Column *column = &table->columns[number];
    SmoteJob *job = table->job;
    smote_check(job);
    SmoteMark mark = smote_mark(job);
    SortedPoints sorted = sort_points(examined->frame, column, examined->hashes[number]);
    Triple *triples = SMOTE_NEW(job, Triple, sorted.count / 2);
    size_t count = list_triples(examined, &sorted, triples);
    bool found = count >= FEWEST_GROUPS;
    if (found && role_is_numeric(column->role))
        found = !labels_differ_as_by_chance(examined->frame, triples, count);
    if (found && column->role != ROLE_KEY)
        found = likeness_of_features(examined, column, triples, count) >= LEAST_LIKENESS;
    smote_release(job, mark);
    return found;
}

ColumnList find_entity_columns(const Sample *sample, const uint32_t *shuffled, size_t count)
{
    const Table *table = sample->table;
    ColumnList found = {.columns = SMOTE_NEW(table->job, size_t, MOST_COLUMNS)};
    SmoteMark mark = smote_mark(table->job);
    const Frame *frame = load_first_rows(sample, shuffled, count);
    Examined examined = {frame, hash_columns(frame), differences_in_classes(frame)};
    for (int numeric = 0; numeric <= 1; numeric++)
        for (size_t i = 0; i < table->column_count && found.count < MOST_COLUMNS; i++)
            if (may_be_entity(table, i) && role_is_numeric(table->columns[i].role) == numeric &&
                is_entity(&examined, i))
                found.columns[found.count++] = i;
    smote_release(table->job, mark);
    return found;
}
