#include "table/frame.h"

#include <float.h>

#include "support/random.h"
#include "support/sort.h"

/* What one feature's values have shown of their need for a Shift. */
typedef struct Reach {
    bool has_large_integer, has_huge_real;
    int64_t least_large_integer;
} Reach;

typedef struct Loader {
    Frame *frame;
    const Table *table;
    bool learning; /* of shifts and levels, rather than using a model's */
    RowReader *reader;
    Reach *reaches;
    bool needs_shifts;
    uint64_t *hashes; /* of each point's features */
} Loader;

static void note_extreme(Loader *loader, size_t feature, SmoteValue number)
{
    Reach *reach = &loader->reaches[feature];
    loader->needs_shifts = true;
    if (number.type == SMOTE_REAL) {
        reach->has_huge_real = true;
    } else if (!reach->has_large_integer || number.integer < reach->least_large_integer) {
        reach->has_large_integer = true;
        reach->least_large_integer = number.integer;
    }
}

static double encode_number(Loader *loader, size_t feature, SmoteValue number, double unit)
{
    if (!is_finite_number(number))
        return NAN;
    Shift shift = loader->frame->shifts[feature];
    double real;
    if (number.type == SMOTE_REAL) {
        if (fabs(number.real) > DBL_MAX / 4)
            note_extreme(loader, feature, number);
        real = number.real - (double)shift.origin;
    } else {
        if (number.integer > EXACT_INTEGERS || number.integer < -EXACT_INTEGERS)
            note_extreme(loader, feature, number);
        int64_t offset;
        bool overflows = __builtin_sub_overflow(number.integer, shift.origin, &offset);
        real = overflows ? (double)number.integer - (double)shift.origin : (double)offset;
    }
    return real * (shift.quartered ? unit / 4 : unit) + 0.0; /* -0 must hash as 0 does */
}

static uint32_t encode_level(const Loader *loader, size_t category, uint64_t hash)
{
    HashIndex *levels = &loader->frame->levels[category];
    if (loader->learning)
        return hash_index_add(loader->table->job, levels, hash);
    return (uint32_t)SMOTE_MIN(hash_index_find(levels, hash), levels->count);
}

static void encode_row(Loader *loader, size_t point, const SmoteValue *values)
{
    const Table *table = loader->table;
    double *numbers = loader->frame->numbers + point * table->numbers;
    uint32_t *codes = loader->frame->codes + point * table->categories;
    uint64_t hash = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        size_t feature = column->feature;
        if (column->plain_double && values[i].type == SMOTE_REAL && !loader->frame->shifted &&
            fabs(values[i].real) <= DBL_MAX / 4) {
            numbers[feature] = values[i].real + 0.0;
            continue;
        }
        double unit = column->declared->unit > 0 ? column->declared->unit : 1;
        if (column->role == ROLE_CATEGORY) {
            uint64_t level = meaning_hash(table->job, table_meaning(table, i, values[i]));
            codes[feature] = encode_level(loader, feature, level);
            hash = random_draw(hash, level);
        } else if (column->declared->packed && column->width > 0) {
            SmoteValue *elements = loader->reader->numbers;
            table_numbers(table, i, values[i], elements);
            for (size_t j = 0; j < column->width; j++)
                numbers[feature + j] = encode_number(loader, feature + j, elements[j], unit);
        } else if (column->width > 0) {
            SmoteValue number = table_meaning(table, i, values[i]);
            numbers[feature] = encode_number(loader, feature, number, unit);
        }
    }
    if (loader->hashes)
        loader->hashes[point] = hash ^ hash_bytes(0, numbers, table->numbers * sizeof *numbers);
}

static void encode_rows(Loader *loader)
{
    const Frame *frame = loader->frame;
    smote_phase(loader->table->job, "loading features", (int64_t)frame->count);
    for (size_t point = 0; point < frame->count; point++) {
        if (point % 1024 == 0)
            smote_advance(loader->table->job, (int64_t)point);
        encode_row(loader, point, row_read(loader->reader, frame_row(frame, point))->values);
    }
}

/* Small integers among the large would lose their own low bits to an origin. */
static bool all_are_large(const Frame *frame, size_t feature)
{
    size_t width = frame->sample->table->numbers;
    for (size_t point = 0; point < frame->count; point++)
        if (fabs(frame->numbers[point * width + feature]) < (double)EXACT_INTEGERS / 2)
            return false;
    return true;
}

static void learn_shifts(const Loader *loader)
{
    loader->frame->shifted = true;
    for (size_t i = 0; i < loader->table->numbers; i++) {
        smote_check(loader->table->job);
        const Reach *reach = &loader->reaches[i];
        Shift *shift = &loader->frame->shifts[i];
        shift->quartered = reach->has_huge_real;
        if (reach->has_large_integer && all_are_large(loader->frame, i))
            shift->origin = reach->least_large_integer;
    }
}

/* Codes were given in the order of the rows; they must not show it. */
static void renumber_levels(Frame *frame)
{
    const Table *table = frame->sample->table;
    SmoteJob *job = table->job;
    for (size_t category = 0; category < table->categories; category++) {
        HashIndex *levels = &frame->levels[category], sorted = {0};
        uint32_t *old_codes = SMOTE_NEW(job, uint32_t, 2 * levels->count);
        uint32_t *new_codes = old_codes + levels->count;
        for (size_t code = 0; code < levels->count; code++)
            old_codes[code] = (uint32_t)code;
        sort_by_key(job, levels->hashes, old_codes, levels->count);
        for (size_t code = 0; code < levels->count; code++)
            new_codes[old_codes[code]] = hash_index_add(job, &sorted, levels->hashes[code]);
        for (size_t point = 0; point < frame->count; point++) {
            uint32_t *code = &frame->codes[point * table->categories + category];
            *code = new_codes[*code];
        }
        smote_free(job, old_codes);
        hash_index_clear(job, levels);
        *levels = sorted;
        smote_check(job);
    }
}

/* Points with equal features are ordered by the rest of their rows, which are read again. */
static void order_ties(const Loader *loader)
{
    const Frame *frame = loader->frame;
    SmoteJob *job = loader->table->job;
    uint64_t *keys = loader->hashes, *row_hashes = NULL;
    for (size_t i = 1; i < frame->count; i++) {
        if (keys[i] != keys[i - 1])
            continue;
        smote_check_step(job, i);
        row_hashes = row_hashes ? row_hashes : SMOTE_NEW(job, uint64_t, frame->count);
        row_hashes[frame->order[i]] = row_hashes[frame->order[i - 1]] = 1;
    }
    if (!row_hashes)
        return;
    uint32_t *spellings = SMOTE_NEW(job, uint32_t, frame->count);
    for (size_t point = 0; point < frame->count; point++)
        if (row_hashes[point])
            row_hashes[point] =
                row_hash(loader->reader, row_read(loader->reader, frame_row(frame, point)),
                         &spellings[point]);

    for (size_t start = 0, length; start < frame->count; start += length) {
        length = run_length(keys, start, frame->count);
        if (length == 1)
            continue;
        smote_check(job);
        for (size_t i = start; i < start + length; i++)
            keys[i] = row_hashes[frame->order[i]];
        sort_by_key(job, keys + start, frame->order + start, length);
        /* Otherwise one class would win every tie among them. */
        scatter_equal_rows(job, keys + start, frame->order + start, length, spellings);
    }
    smote_free(job, spellings);
    smote_free(job, row_hashes);
}

static Frame *empty_frame(const Sample *sample, const bool *wanted, bool in_row_order)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    size_t count = 0;
    for (size_t i = 0; i < table->class_count; i++)
        count += !wanted || wanted[i] ? sample->class_sizes[i] : 0;

    /* On a narrow table these lists are a good part of the memory, so we do without where we can.
     */
    bool all_rows = in_row_order && count == sample->row_count;
    bool all_real = all_rows && count == table->row_count;
    Frame *frame = SMOTE_NEW(job, Frame, 1);
    *frame = (Frame){.sample = sample,
                     .numbers = SMOTE_NEW(job, double, count * table->numbers),
                     .codes = SMOTE_NEW(job, uint32_t, count * table->categories),
                     .rows = all_rows ? NULL : SMOTE_NEW(job, uint32_t, count),
                     .classes = all_real ? table->row_classes : SMOTE_NEW(job, ClassId, count),
                     .order = SMOTE_NEW(job, uint32_t, count),
                     .ordered_classes = SMOTE_NEW(job, ClassId, count)};
    return frame;
}

static size_t add_point(Frame *frame, size_t row, ClassId class_id)
{
    if (frame->rows)
        frame->rows[frame->count] = (uint32_t)row;
    frame->classes[frame->count] = frame->ordered_classes[frame->count] = class_id;
    frame->order[frame->count] = (uint32_t)frame->count;
    return frame->count++;
}

static Frame *select_rows(const Sample *sample, const bool *wanted)
{
    Frame *frame = empty_frame(sample, wanted, true);
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(sample->table->job, row);
        ClassId class_id = sample_class(sample, row);
        if (class_id != NO_CLASS && sample_has(sample, row) && (!wanted || wanted[class_id]))
            add_point(frame, row, class_id);
    }
    return frame;
}

static Frame *load(Frame *frame, bool learning)
{
    const Table *table = frame->sample->table;
    SmoteJob *job = table->job;
    Loader loader = {.frame = frame,
                     .table = table,
                     .learning = learning,
                     .reader = row_reader_new(frame->sample),
                     .reaches = SMOTE_NEW(job, Reach, table->numbers),
                     .hashes = SMOTE_NEW(job, uint64_t, frame->count)};
    encode_rows(&loader);
    if (learning && loader.needs_shifts) {
        learn_shifts(&loader);
        encode_rows(&loader);
    }
    if (learning)
        renumber_levels(frame);
    sort_by_key(job, loader.hashes, frame->order, frame->count);
    order_ties(&loader);
    smote_free(job, loader.hashes);
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        frame->ordered_classes[i] = frame->classes[frame->order[i]];
    }
    return frame;
}

Frame *frame_load(const Sample *sample, const bool *wanted)
{
    const Table *table = sample->table;
    Frame *frame = select_rows(sample, wanted);
    frame->shifts = SMOTE_NEW(table->job, Shift, table->numbers);
    frame->levels = SMOTE_NEW(table->job, HashIndex, table->categories);
    return load(frame, true);
}

Frame *frame_load_like(const Frame *model, const Sample *sample)
{
    Frame *frame = select_rows(sample, NULL);
    frame->shifts = model->shifts;
    frame->shifted = model->shifted;
    frame->levels = model->levels;
    return load(frame, false);
}

Frame *frame_derive(const Frame *whole, const Sample *sample)
{
    const Table *table = sample->table;
    Frame *frame = empty_frame(sample, NULL, false);
    frame->shifts = whole->shifts;
    frame->shifted = whole->shifted;
    frame->levels = whole->levels;
    for (size_t i = 0; i < whole->count; i++) {
        smote_check_step(table->job, i);
        size_t from = whole->order[i];
        if (!sample_has(sample, frame_row(whole, from)))
            continue;
        size_t to = add_point(frame, frame_row(whole, from), whole->classes[from]);
        memcpy(frame->numbers + to * table->numbers, whole->numbers + from * table->numbers,
               table->numbers * sizeof *frame->numbers);
        memcpy(frame->codes + to * table->categories, whole->codes + from * table->categories,
               table->categories * sizeof *frame->codes);
    }
    Loader loader = {.frame = frame,
                     .table = table,
                     .reader = row_reader_new(sample),
                     .reaches = SMOTE_NEW(table->job, Reach, table->numbers)};
    for (size_t row = table->row_count; row < sample->row_count; row++) {
        if (!sample_has(sample, row))
            continue;
        const Row *made = row_read(loader.reader, row);
        encode_row(&loader, add_point(frame, row, made->class_id), made->values);
    }
    return frame;
}

void frame_free_features(Frame *frame)
{
    smote_free(frame->sample->table->job, frame->numbers);
    smote_free(frame->sample->table->job, frame->codes);
    frame->numbers = NULL;
    frame->codes = NULL;
}

Points frame_points(const Frame *frame)
{
    return (Points){frame->numbers, frame->codes, frame->order, frame->count};
}

Points *frame_points_by_class(const Frame *frame, const bool *wanted)
{
    const Table *table = frame->sample->table;
    Points *classes = SMOTE_NEW(table->job, Points, table->class_count);
    uint32_t **next = SMOTE_NEW(table->job, uint32_t *, table->class_count);
    for (size_t point = 0; point < frame->count; point++)
        classes[frame->classes[point]].count += !wanted || wanted[frame->classes[point]];
    for (size_t i = 0; i < table->class_count; i++) {
        next[i] = classes[i].count ? SMOTE_NEW(table->job, uint32_t, classes[i].count) : NULL;
        classes[i] = (Points){frame->numbers, frame->codes, next[i], classes[i].count};
    }
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(table->job, i);
        if (next[frame->ordered_classes[i]])
            *next[frame->ordered_classes[i]]++ = frame->order[i];
    }
    return classes;
}

Points frame_points_of(const Frame *frame, const bool *wanted)
{
    SmoteJob *job = frame->sample->table->job;
    uint32_t *rows = SMOTE_NEW(job, uint32_t, frame->count);
    size_t count = 0;
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        if (wanted[frame->ordered_classes[i]])
            rows[count++] = frame->order[i];
    }
    return (Points){frame->numbers, frame->codes, rows, count};
}
