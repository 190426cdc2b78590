#include "synthesis/exemplars.h"

#include "sample/parents.h"
#include "support/random.h"
#include "support/sort.h"

/* From here on a double may round a number to just outside its type's range. */
static const double INEXACT = 1e15;

#define NO_PARENT UINT32_MAX

/* A form is what a value must share with its exemplar: its code, its class or its gaps. */
typedef struct Forms {
    HashIndex gaps; /* numbers an array's patterns of them */
    uint32_t *parents;
    uint32_t *rows; /* that have each form */
    size_t count;
} Forms;

/* The forms of a single number. To the features, all but the first are simply missing. */
enum {
    FORM_PRESENT,
    FORM_MISSING,
    FORM_INFINITY,
    FORM_MINUS_INFINITY,
};

struct Exemplars {
    const Population *population;
    Forms *columns;
    uint32_t (*bounds)[2]; /* by number: a parent with the least and the most, where inexact */
    const Parents *parents;
};

static uint32_t form_of(const Forms *forms, const Column *column, Features row, ClassId class_id)
{
    if (column->width == 0)
        return column->role == ROLE_LABEL ? class_id : row.codes[column->feature];
    if (column->width == 1)
        return isnan(row.numbers[column->feature]) ? FORM_MISSING : FORM_PRESENT;
    return hash_index_find(&forms->gaps, gaps_hash(row.numbers + column->feature, column->width));
}

static uint32_t form_of_real_value(const Table *table, size_t index, uint32_t form,
                                   SmoteValue value)
{
    const Column *column = &table->columns[index];
    if (column->width != 1 || column->declared->packed || form == FORM_PRESENT)
        return form;
    SmoteValue meaning = table_meaning(table, index, value);
    return meaning.type != SMOTE_REAL ? FORM_MISSING
           : meaning.real > 0         ? FORM_INFINITY
                                      : FORM_MINUS_INFINITY;
}

/* One of the ways to be missing, each in its real share. */
static uint32_t draw_missing_form(const Forms *forms, uint64_t draw)
{
    uint32_t chosen = FORM_MISSING, rows = 0;
    for (uint32_t form = FORM_MISSING; form < forms->count; form++) {
        rows += forms->rows[form] >= CROWD ? forms->rows[form] : 0;
        if (forms->rows[form] >= CROWD &&
            random_below(random_draw(draw, form), rows) < forms->rows[form])
            chosen = form;
    }
    return chosen;
}

/* The ways in which one column's values are written. */
typedef struct Spellings {
    HashIndex index;
    struct SpellingUse {
        uint32_t form, rows, first_position;
    } * uses;
} Spellings;

/* A number is printed afresh, so its spelling is how any one number would be written like it. */
static uint64_t spelling_hash(const Table *table, size_t index, SmoteValue value)
{
    const Column *column = &table->columns[index];
    if (column->width == 0)
        return value_hash(value);
    if (column->declared->packed)
        return value.type;
    SmoteValue meaning = table_meaning(table, index, value);
    if (!is_finite_number(meaning))
        return value_hash(value);
    char text[SPELLING_CAPACITY];
    return column->spelled ? value_hash(spell_number(column, smote_integer(0), value, text)) : 0;
}

static void note_spelling(SmoteJob *job, Spellings *spellings, uint64_t hash, uint32_t form,
                          uint32_t position)
{
    uint32_t number = hash_index_add(job, &spellings->index, random_draw(hash, form));
    SMOTE_RESERVE(job, spellings->uses, spellings->index.count);
    struct SpellingUse *use = &spellings->uses[number];
    use->form = form;
    use->first_position = use->rows++ ? SMOTE_MIN(use->first_position, position) : position;
}

/* The spool is read in rising order of rows. */
static Spellings *count_spellings(Exemplars *exemplars, const Training *training)
{
    const Table *table = training->population->table;
    Spellings *spellings = SMOTE_NEW(table->job, Spellings, table->column_count);
    uint64_t *rows = SMOTE_NEW(table->job, uint64_t, training->count);
    uint32_t *positions = SMOTE_NEW(table->job, uint32_t, training->count);
    for (uint32_t i = 0; i < training->count; i++)
        rows[positions[i] = i] = training->rows[i];
    sort_by_key(table->job, rows, positions, training->count);

    RowReader *reader = row_reader_new(training->population->frame->sample);
    for (size_t i = 0; i < training->count; i++) {
        const SmoteValue *values = row_read(reader, rows[i])->values;
        Features features = training_features(training, positions[i]);
        for (size_t index = 0; index < table->column_count; index++) {
            const Column *column = &table->columns[index];
            Forms *forms = &exemplars->columns[index];
            if (column->width > 1)
                hash_index_add(table->job, &forms->gaps,
                               gaps_hash(features.numbers + column->feature, column->width));
            if (!is_released(column))
                continue;
            uint32_t form = form_of(forms, column, features, table->row_classes[rows[i]]);
            note_spelling(table->job, &spellings[index], spelling_hash(table, index, values[index]),
                          form_of_real_value(table, index, form, values[index]), positions[i]);
        }
    }
    smote_free(table->job, positions);
    smote_free(table->job, rows);
    return spellings;
}

/* Leaves a training position for each form. */
static void choose_commonest(SmoteJob *job, const Spellings *spellings, Forms *forms)
{
    for (size_t i = 0; i < spellings->index.count; i++)
        forms->count = SMOTE_MAX(forms->count, (size_t)spellings->uses[i].form + 1);
    forms->parents = SMOTE_NEW(job, uint32_t, forms->count);
    memset(forms->parents, 0xff, forms->count * sizeof *forms->parents);
    forms->rows = SMOTE_NEW(job, uint32_t, forms->count);
    uint32_t *most = SMOTE_NEW(job, uint32_t, forms->count);
    for (size_t i = 0; i < spellings->index.count; i++) {
        const struct SpellingUse *use = &spellings->uses[i];
        uint32_t *best = &forms->parents[use->form];
        forms->rows[use->form] += use->rows;
        if (use->rows > most[use->form] ||
            (use->rows == most[use->form] && use->first_position < *best)) {
            most[use->form] = use->rows;
            *best = use->first_position;
        }
    }
    smote_free(job, most);
}

static uint32_t position_with(const Training *training, size_t feature, double bound)
{
    for (uint32_t i = 0; i < training->count && fabs(bound) >= INEXACT; i++)
        if (training_features(training, i).numbers[feature] == bound)
            return i;
    return NO_PARENT;
}

/* Replaces the training positions in `slots` by parents, which it loads. */
static const Parents *load_parents(const Training *training, uint32_t **slots, size_t count)
{
    SmoteJob *job = training->population->table->job;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *order = SMOTE_NEW(job, uint32_t, count), *rows = SMOTE_NEW(job, uint32_t, count);
    size_t used = 0, parents = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (*slots[i] != NO_PARENT) {
            keys[used] = training->rows[*slots[i]];
            order[used++] = i;
        }
    }
    sort_by_key(job, keys, order, used);
    for (size_t i = 0; i < used; i++) {
        if (i == 0 || keys[i] != keys[i - 1])
            rows[parents++] = (uint32_t)keys[i];
        *slots[order[i]] = (uint32_t)parents - 1;
    }
    return parents_load(training->population->frame->sample, rows, parents);
}

Exemplars *exemplars_find(const Training *training)
{
    const Population *population = training->population;
    const Table *table = population->table;
    SmoteJob *job = table->job;
    Exemplars *exemplars = SMOTE_NEW(job, Exemplars, 1);
    exemplars->population = population;
    exemplars->columns = SMOTE_NEW(job, Forms, table->column_count);
    exemplars->bounds = smote_alloc(job, table->numbers, sizeof *exemplars->bounds);

    const Spellings *spellings = count_spellings(exemplars, training);
    size_t count = 2 * table->numbers;
    for (size_t i = 0; i < table->column_count; i++) {
        choose_commonest(job, &spellings[i], &exemplars->columns[i]);
        count += exemplars->columns[i].count;
    }
    uint32_t **slots = SMOTE_NEW(job, uint32_t *, count), **slot = slots;
    for (size_t i = 0; i < table->column_count; i++)
        for (size_t form = 0; form < exemplars->columns[i].count; form++)
            *slot++ = &exemplars->columns[i].parents[form];
    for (size_t i = 0; i < table->numbers; i++) {
        smote_check(job);
        exemplars->bounds[i][0] = position_with(training, i, population->spreads[i].least);
        exemplars->bounds[i][1] = position_with(training, i, population->spreads[i].most);
        *slot++ = &exemplars->bounds[i][0];
        *slot++ = &exemplars->bounds[i][1];
    }
    exemplars->parents = load_parents(training, slots, count);
    return exemplars;
}

/* Undoes what the frame did to a number of this column. */
static SmoteValue decode(const Column *column, Shift shift, double number)
{
    double unit = column->declared->unit > 0 ? column->declared->unit : 1;
    number /= shift.quartered ? unit / 4 : unit;
    int64_t exact;
    if (shift.origin && column->whole && column->declared->step <= 1 && fabs(number) < 0x1p63 &&
        !__builtin_add_overflow(shift.origin, (int64_t)rint(number), &exact))
        return smote_integer(exact);
    return smote_real(number + (double)shift.origin);
}

static void draft_numbers(const Exemplars *exemplars, const double *numbers, size_t index,
                          uint32_t like, RowReader *reader)
{
    const Population *population = exemplars->population;
    const Column *column = &population->table->columns[index];
    uint32_t bound = NO_PARENT;
    for (size_t element = 0, i = column->feature; element < column->width; element++, i++) {
        const Spread *spread = &population->spreads[i];
        bound = numbers[i] == spread->least  ? exemplars->bounds[i][0]
                : numbers[i] == spread->most ? exemplars->bounds[i][1]
                                             : NO_PARENT;
        uint32_t parent = isnan(numbers[i]) ? like : bound;
        reader->numbers[i] = parent == NO_PARENT
                                 ? decode(column, population->frame->shifts[i], numbers[i])
                                 : parent_numbers(exemplars->parents, parent, index)[element];
    }
    like = bound != NO_PARENT && !column->declared->packed ? bound : like;
    reader->row.values[index] = parent_values(exemplars->parents, like)[index];
}

void exemplars_draft_row(const Exemplars *exemplars, Features features, ClassId class_id,
                         uint64_t stream, RowReader *reader)
{
    const Table *table = exemplars->population->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Forms *forms = &exemplars->columns[i];
        uint32_t form = forms->count ? form_of(forms, column, features, class_id) : 0;
        if (column->width == 1 && form == FORM_MISSING && forms->count > FORM_INFINITY)
            form = draw_missing_form(forms, random_draw(stream, i));
        uint32_t like = form < forms->count ? forms->parents[form] : NO_PARENT;
        if (like == NO_PARENT)
            reader->row.values[i] = smote_null();
        else if (column->width > 0)
            draft_numbers(exemplars, features.numbers, i, like, reader);
        else
            reader->row.values[i] = parent_values(exemplars->parents, like)[i];
    }
}
