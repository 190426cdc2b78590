#include "call/emission.h"

#include "sample/stream.h"
#include "samplers/sampler.h"

/* In memory it is followed by its digits, if wanted, and then by any spellings of its numbers. */
typedef struct MadeRow {
    Row row;
    SmoteValue values[];
} MadeRow;

struct Emission {
    const Sample *sample;
    int emit;
    RowReader *reader;

    RowStream *stream; /* NULL until a row needs it */
    bool prints;
    size_t digits_offset, spellings_offset, output_size;
    RowRun run;
};

Emission *emission_new(const Sample *sample, int emit)
{
    Emission *emission = SMOTE_NEW(sample->table->job, Emission, 1);
    *emission = (Emission){.sample = sample, .emit = emit, .reader = row_reader_new(sample)};
    return emission;
}

static bool is_emitted(const Emission *emission, size_t row)
{
    return sample_has(emission->sample, row) != (emission->emit == EMIT_REMOVED);
}

static void make_rows(void *context, RowReader *reader, RowRun run)
{
    const Emission *emission = context;
    PrintedRow earlier = {0};
    for (size_t row = run.first; row < run.end; row++, run.outputs += emission->output_size) {
        if (!is_emitted(emission, row))
            continue;
        MadeRow *made = (MadeRow *)run.outputs;
        reader->row.values = made->values;
        reader->spellings = (void *)(run.outputs + emission->spellings_offset);
        row_read_unchecked(reader, row);
        made->row = reader->row;
        if (emission->prints) {
            PrintedRow printed = {made->values, (Digits *)(run.outputs + emission->digits_offset)};
            json_print_numbers(emission->sample->table, printed, earlier);
            earlier = printed;
        }
    }
}

static void open_stream(Emission *emission, bool prints)
{
    const Table *table = emission->sample->table;
    size_t printed = prints ? table->column_count : 0, spelled = table_spelled_numbers(table);
    if (emission->stream)
        stream_close(emission->stream);
    emission->prints = prints;
    emission->digits_offset = sizeof(MadeRow) + (table->column_count + 1) * sizeof(SmoteValue);
    emission->spellings_offset = emission->digits_offset + printed * sizeof(Digits);
    emission->output_size =
        emission->spellings_offset + (spelled ? table->numbers * SPELLING_CAPACITY : 0);
    emission->run = (RowRun){0};
    emission->stream = stream_open(&(StreamPlan){.sample = emission->sample,
                                                 .places = emission->sample->row_count,
                                                 .process = make_rows,
                                                 .context = emission,
                                                 .output_size = emission->output_size,
                                                 .extra_work = (printed + spelled) * DIGITS_WORK});
}

static const Row *made_row(Emission *emission, size_t row, const Digits **digits)
{
    if (!emission->stream || emission->prints != (digits != NULL))
        open_stream(emission, digits != NULL);
    RowRun *run = &emission->run;
    if (row < run->first || row >= run->end)
        *run = stream_run_at(emission->stream, row);
    const char *made = run->outputs + (row - run->first) * emission->output_size;
    if (digits)
        *digits = (const Digits *)(made + emission->digits_offset);
    return &((const MadeRow *)made)->row;
}

const Row *emission_next(Emission *emission, size_t *position, const Digits **digits)
{
    const Table *table = emission->sample->table;
    size_t first = emission->emit == EMIT_SYNTHETIC ? table->row_count : 0;
    for (size_t row = SMOTE_MAX(*position, first); row < emission->sample->row_count; row++) {
        if (row % 1024 == 0)
            smote_advance(table->job, (int64_t)row);
        if (!is_emitted(emission, row))
            continue;
        *position = row + 1;
        /* Reading a real row costs no more than fetching it from another core. */
        if (row < table->row_count && !digits)
            return row_read(emission->reader, row);
        return made_row(emission, row, digits);
    }
    *position = emission->sample->row_count;
    return NULL;
}
