#include "features/frame.h"

#include "features/encode.h"
#include "sample/shuffle.h"
#include "support/sort.h"

static Frame *empty_frame(const Sample *sample, const bool *wanted, bool in_row_order)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    size_t count = 0;
    for (size_t i = 0; i < table->class_count; i++)
        count += !wanted || wanted[i] ? sample->class_sizes[i] : 0;

    /* On a narrow table these lists are much of the memory, so we do without where we can. */
    bool all_rows = in_row_order && count == sample->row_count;
    bool all_real = all_rows && count == table->row_count;
    Frame *frame = SMOTE_NEW(job, Frame, 1);
    *frame = (Frame){.sample = sample,
                     .numbers = smote_alloc_unzeroed(job, count * table->numbers, sizeof(double)),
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
    SmoteJob *job = frame->sample->table->job;
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, frame->count);
    if (learning)
        encode_and_learn(frame, hashes);
    else
        encode_points(frame, 0, hashes);
    sort_by_key(job, hashes, frame->order, frame->count);
    shuffle_ties(frame->sample, frame->rows, hashes, frame->order, frame->count);
    smote_free(job, hashes);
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
    frame->levels = model->levels;
    return load(frame, false);
}

Frame *frame_derive(const Frame *whole, const Sample *sample)
{
    const Table *table = sample->table;
    Frame *frame = empty_frame(sample, NULL, false);
    frame->shifts = whole->shifts;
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
    size_t copied = frame->count;
    for (size_t row = table->row_count; row < sample->row_count; row++) {
        smote_check_step(table->job, row);
        if (sample_has(sample, row))
            add_point(frame, row, sample_class(sample, row));
    }
    encode_points(frame, copied, NULL);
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
