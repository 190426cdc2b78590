#include "sample/stream.h"

#include "support/threads.h"

enum {
    MOST_OUTPUT_BYTES = 1 << 20,
    MOST_BLOCK_BYTES = 2 << 20,
    LEAST_MEMORY_LIMIT = 32 << 20, /* that leaves room for two waves */
    MOST_BLOCKS = 8,
    MOST_RUNS = 96,
    ENOUGH_RUNS = 12, /* to deserve every worker */
    FIRST_RUNS = 4,   /* waves start small, since the caller may want few rows */
    MOST_WORKERS = 4, /* more would only wait for the calling thread */

    /* In rough nanoseconds. */
    VALUE_WORK = 8,
    RUN_WORK = 40000,
    LONE_RUN_WORK = 4000, /* whose outputs stay in the nearest cache */
    /* Nobody waits for our workers to start, so this much less work than usual deserves one. */
    HEAD_START = 2,
};

typedef struct Wave {
    const RowStream *stream;
    RowRun runs[MOST_RUNS];
    const SpoolReader *run_blocks[MOST_RUNS]; /* NULL for synthetic rows */
    size_t run_count;
    SpoolReader blocks[MOST_BLOCKS];
    char *outputs;
} Wave;

struct RowStream {
    StreamPlan plan;
    SmoteJob *job;
    RowReader *readers[MOST_WORKERS];
    size_t row_work, run_length;
    size_t most_runs; /* in a wave; 0 if the calling thread works alone */
    Wave waves[2], *current, *upcoming;
};

static bool needs_host(const Sample *sample)
{
    const Table *table = sample->table;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].declared->packed && table->columns[i].width > 0)
            return true;
    return sample->needs_host;
}

static bool deserves_waves(const RowStream *stream)
{
    const Table *table = stream->plan.sample->table;
    return !needs_host(stream->plan.sample) &&
           smote_memory_limit(table->job) >= LEAST_MEMORY_LIMIT &&
           spool_reader_size(table->spool) < MOST_BLOCK_BYTES &&
           smote_workers(table->job, (double)(stream->plan.places * stream->row_work)) > 1;
}

RowStream *stream_open(const StreamPlan *plan)
{
    const Table *table = plan->sample->table;
    SmoteJob *job = table->job;
    RowStream *stream = SMOTE_NEW(job, RowStream, 1);
    stream->plan = *plan;
    stream->job = job;
    stream->current = &stream->waves[0];
    stream->upcoming = &stream->waves[1];
    stream->readers[0] = row_reader_new(plan->sample);
    stream->row_work = table->column_count * VALUE_WORK + plan->extra_work;
    bool alone = !deserves_waves(stream);
    stream->run_length =
        needs_host(plan->sample) ? 1 : (alone ? LONE_RUN_WORK : RUN_WORK) / stream->row_work + 1;
    size_t run_bytes = stream->run_length * plan->output_size;
    if (alone) {
        stream->current->outputs = smote_alloc(job, 1, run_bytes);
        return stream;
    }

    /* In a small job, touching fresh memory costs more than a few more waves do. */
    size_t share = SMOTE_MAX(ENOUGH_RUNS, plan->places / stream->run_length / 32);
    stream->most_runs = SMOTE_MIN(MOST_RUNS, MOST_OUTPUT_BYTES / (run_bytes + 1) + 2);
    if (run_bytes > 0)
        stream->most_runs = SMOTE_MIN(stream->most_runs, share);
    for (Wave *wave = stream->waves; wave < stream->waves + 2; wave++) {
        wave->stream = stream;
        wave->outputs = smote_alloc_unzeroed(job, stream->most_runs, run_bytes);
    }
    for (int worker = 1; worker < MOST_WORKERS; worker++)
        stream->readers[worker] = row_reader_new(plan->sample);
    return stream;
}

static size_t row_at(const RowStream *stream, size_t place)
{
    return stream->plan.rows ? stream->plan.rows[place] : place;
}

/* Real rows run to the end of their block at most. */
static RowRun run_from(const RowStream *stream, size_t first, const SpoolReader *block,
                       char *outputs)
{
    size_t end = SMOTE_MIN(first + stream->run_length, stream->plan.places);
    while (block && !spool_reader_holds(block, row_at(stream, end - 1)))
        end--;
    return (RowRun){first, end, outputs};
}

static bool is_real(const RowStream *stream, size_t place)
{
    return row_at(stream, place) < stream->plan.sample->table->row_count;
}

static RowRun run_alone(RowStream *stream, size_t place)
{
    RowReader *reader = stream->readers[0];
    SpoolReader *block = is_real(stream, place) ? &reader->spool : NULL;
    if (block)
        spool_seek(block, row_at(stream, place));
    RowRun run = run_from(stream, place, block, stream->current->outputs);
    stream->plan.process(stream->plan.context, reader, run);
    return run;
}

/* Fetches the real rows now, since that may need the host. Returns how many places it covers. */
static size_t plan_wave(const RowStream *stream, Wave *wave, size_t first, size_t most_runs)
{
    const Spool *spool = stream->plan.sample->table->spool;
    size_t most_blocks =
        SMOTE_MIN(MOST_BLOCKS, MOST_BLOCK_BYTES / (spool_reader_size(spool) + 1) + 1);
    size_t place = first, blocks = 0;
    for (wave->run_count = 0; wave->run_count < most_runs && place < stream->plan.places;) {
        size_t row = row_at(stream, place);
        bool real = is_real(stream, place);
        if (real && (blocks == 0 || !spool_reader_holds(&wave->blocks[blocks - 1], row))) {
            if (blocks == most_blocks)
                break;
            if (!wave->blocks[blocks].spool)
                wave->blocks[blocks] = spool_reader(spool);
            spool_seek(&wave->blocks[blocks++], row);
        }
        const SpoolReader *block = real ? &wave->blocks[blocks - 1] : NULL;
        RowRun run = run_from(stream, place, block,
                              wave->outputs + (place - first) * stream->plan.output_size);
        wave->run_blocks[wave->run_count] = block;
        wave->runs[wave->run_count++] = run;
        place = run.end;
    }
    return place - first;
}

static void do_run(void *context, size_t run, int worker)
{
    const Wave *wave = context;
    const StreamPlan *plan = &wave->stream->plan;
    RowReader reader = *wave->stream->readers[worker];
    if (wave->run_blocks[run])
        reader.spool = *wave->run_blocks[run];
    plan->process(plan->context, &reader, wave->runs[run]);
}

static void start_wave(RowStream *stream, size_t place, size_t runs)
{
    Wave *wave = stream->upcoming;
    size_t places = plan_wave(stream, wave, place, SMOTE_MIN(runs, stream->most_runs));
    int workers = smote_workers(stream->job, (double)(places * stream->row_work) * HEAD_START);
    smote_start_tasks(stream->job, SMOTE_MIN(workers, MOST_WORKERS), wave->run_count, do_run, wave);
}

static bool covers(const Wave *wave, size_t place)
{
    return wave->run_count > 0 && wave->runs[0].first <= place &&
           place < wave->runs[wave->run_count - 1].end;
}

RowRun stream_run_at(RowStream *stream, size_t place)
{
    smote_advance(stream->job, (int64_t)place);
    if (!stream->most_runs)
        return run_alone(stream, place);
    if (!covers(stream->current, place)) {
        smote_finish_tasks(stream->job);
        if (!covers(stream->upcoming, place)) {
            start_wave(stream, place, FIRST_RUNS);
            smote_finish_tasks(stream->job);
        }
        Wave *ready = stream->upcoming;
        stream->upcoming = stream->current;
        stream->current = ready;
        start_wave(stream, ready->runs[ready->run_count - 1].end,
                   2 * ready->run_count + FIRST_RUNS);
    }
    const RowRun *run = stream->current->runs;
    while (run->end <= place)
        run++;
    return *run;
}

void stream_close(RowStream *stream)
{
    smote_finish_tasks(stream->job);
    for (Wave *wave = stream->waves; wave < stream->waves + 2; wave++) {
        smote_free(stream->job, wave->outputs);
        for (size_t i = 0; i < MOST_BLOCKS; i++)
            smote_free(stream->job, wave->blocks[i].buffer);
    }
    for (size_t i = 0; i < MOST_WORKERS && stream->readers[i]; i++)
        smote_free(stream->job, stream->readers[i]->spool.buffer);
    smote_free(stream->job, stream);
}

void stream_process_all(const StreamPlan *plan)
{
    RowStream *stream = stream_open(plan);
    for (size_t done = 0; done < plan->places;)
        done = stream_run_at(stream, done).end;
    stream_close(stream);
}
