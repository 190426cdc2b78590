#include "features/encode.h"

#include <float.h>
#include <stdatomic.h>

#include "sample/stream.h"
#include "support/random.h"
#include "support/sort.h"

typedef struct Encoder {
    Frame *frame;
    const Table *table;
    uint64_t *hashes;
    atomic_bool met_extreme;
} Encoder;

/* Whether a number may need a Shift, or is not finite. */
static bool is_extreme(SmoteValue number)
{
    if (number.type == SMOTE_REAL)
        return !(fabs(number.real) <= DBL_MAX / 4);
    return number.integer > EXACT_INTEGERS || number.integer < -EXACT_INTEGERS;
}

static double encode_number(Encoder *encoder, size_t feature, SmoteValue number,
                            const Column *column)
{
    if (!is_finite_number(number))
        return NAN;
    if (is_extreme(number) && !encoder->met_extreme)
        encoder->met_extreme = true;
    Shift shift = encoder->frame->shifts[feature];
    double real;
    if (number.type == SMOTE_REAL) {
        real = number.real - (double)shift.origin;
    } else {
        int64_t offset;
        bool overflows = __builtin_sub_overflow(number.integer, shift.origin, &offset);
        real = overflows ? (double)number.integer - (double)shift.origin : (double)offset;
    }
    return column_in_common_unit(column, shift.quartered ? real / 4 : real) +
           0.0; /* -0 must hash as 0 does */
}

/* A worker may not allocate, so it leaves each category's hash for give_codes() to number. */
static void encode_row(Encoder *encoder, size_t point, const RowReader *reader, uint64_t *levels)
{
    const Table *table = encoder->table;
    const SmoteValue *values = reader->row.values;
    double *numbers = encoder->frame->numbers + point * table->numbers;
    uint64_t hash = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        size_t feature = column->feature;
        if (column->role == ROLE_CATEGORY) {
            levels[feature] = table_hash(table, i, values[i]);
            hash = random_draw(hash, levels[feature]);
        } else if (column->declared->packed && column->width > 0) {
            table_numbers(table, i, values[i], reader->numbers);
            for (size_t j = 0; j < column->width; j++)
                numbers[feature + j] =
                    encode_number(encoder, feature + j, reader->numbers[j], column);
        } else if (column->width > 0) {
            SmoteValue number = table_meaning(table, i, values[i]);
            numbers[feature] = encode_number(encoder, feature, number, column);
        }
    }
    if (encoder->hashes)
        encoder->hashes[point] = hash ^ hash_bytes(0, numbers, table->numbers * sizeof *numbers);
}

static void encode_run(void *context, RowReader *reader, RowRun run)
{
    Encoder *encoder = context;
    uint64_t *levels = (uint64_t *)run.outputs;
    for (size_t point = run.first; point < run.end; point++, levels += encoder->table->categories) {
        row_read_unchecked(reader, frame_row(encoder->frame, point));
        encode_row(encoder, point, reader, levels);
    }
}

static uint32_t code_of(SmoteJob *job, HashIndex *levels, uint64_t hash, bool adds_levels)
{
    if (adds_levels)
        return hash_index_add(job, levels, hash);
    uint32_t code = hash_index_find(levels, hash);
    return code == HASH_ABSENT ? (uint32_t)levels->count : code;
}

static void give_codes(Frame *frame, RowRun run, bool adds_levels)
{
    const Table *table = frame->sample->table;
    const uint64_t *hash = (const uint64_t *)run.outputs;
    for (size_t point = run.first; point < run.end; point++) {
        uint32_t *codes = frame->codes + point * table->categories;
        for (size_t i = 0; i < table->categories; i++)
            codes[i] = code_of(table->job, &frame->levels[i], *hash++, adds_levels);
    }
}

/* Returns whether any number was extreme. */
static bool encode(Frame *frame, size_t first, uint64_t *hashes, bool adds_levels)
{
    const Table *table = frame->sample->table;
    /* Not on the stack, since the host may jump over us while workers run. */
    Encoder *encoder = SMOTE_NEW(table->job, Encoder, 1);
    encoder->frame = frame;
    encoder->table = table;
    encoder->hashes = hashes;
    smote_phase(table->job, "loading features", (int64_t)frame->count);
    RowStream *stream =
        stream_open(&(StreamPlan){.sample = frame->sample,
                                  .rows = frame->rows,
                                  .places = frame->count,
                                  .process = encode_run,
                                  .context = encoder,
                                  .output_size = table->categories * sizeof(uint64_t),
                                  .extra_work = table_spelled_numbers(table) * DIGITS_WORK});
    for (RowRun run = {.end = first}; run.end < frame->count;) {
        run = stream_run_at(stream, run.end);
        give_codes(frame, run, adds_levels);
    }
    stream_close(stream);
    return encoder->met_extreme;
}

void encode_points(Frame *frame, size_t first, uint64_t *hashes)
{
    encode(frame, first, hashes, false);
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

static void widen_shift(Shift *shift, SmoteValue number)
{
    if (!is_finite_number(number) || !is_extreme(number))
        return;
    if (number.type == SMOTE_REAL)
        shift->quartered = true;
    else if (!shift->origin || number.integer < shift->origin)
        shift->origin = number.integer;
}

static void learn_shifts(Frame *frame)
{
    const Table *table = frame->sample->table;
    RowReader *reader = row_reader_new(frame->sample);
    for (size_t point = 0; point < frame->count; point++) {
        const SmoteValue *values = row_read(reader, frame_row(frame, point))->values;
        for (size_t i = 0; i < table->column_count; i++) {
            const Column *column = &table->columns[i];
            if (column->width > 0)
                table_numbers(table, i, values[i], reader->numbers);
            for (size_t j = 0; j < column->width; j++)
                widen_shift(&frame->shifts[column->feature + j], reader->numbers[j]);
        }
    }
    for (size_t i = 0; i < table->numbers; i++) {
        smote_check(table->job);
        if (frame->shifts[i].origin && !all_are_large(frame, i))
            frame->shifts[i].origin = 0;
    }
}

/* Codes were given in the order of the rows. Renumbering by hash makes them independent of it. */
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

void encode_and_learn(Frame *frame, uint64_t *hashes)
{
    if (encode(frame, 0, hashes, true)) {
        learn_shifts(frame);
        encode(frame, 0, hashes, false);
    }
    renumber_levels(frame);
}
