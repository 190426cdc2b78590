/*
 * Processes a sample's rows ahead of need. A run is one task's worth of consecutive rows, and a
 * wave is the runs that are started together. Workers do the next wave while the calling thread
 * uses the last. Only one stream of a job may be under way at a time.
 */
#ifndef SMOTE_STREAM_H
#define SMOTE_STREAM_H

#include "sample/sample.h"

typedef struct RowRun {
    size_t first, end; /* places */
    char *outputs;     /* `output_size` bytes for each of them */
} RowRun;

typedef struct StreamPlan {
    const Sample *sample;
    const uint32_t *rows; /* the row at each place, rising; or NULL if that is the place */
    size_t places;
    /*
     * Runs as a task, and reads its rows with row_read_unchecked(). In a table with packed columns
     * it may call the host, and gets one row at a time, none of them ahead.
     */
    void (*process)(void *context, RowReader *reader, RowRun run);
    void *context;
    size_t output_size;
    size_t extra_work; /* in rough nanoseconds for each row, beyond reading it */
} StreamPlan;

typedef struct RowStream RowStream;

RowStream *stream_open(const StreamPlan *plan);
/*
 * A finished run that includes `place`. Its outputs, and the bytes of its rows' values, last until
 * the next. Rising places are the quickest.
 */
RowRun stream_run_at(RowStream *stream, size_t place);
void stream_close(RowStream *stream);

/* For a plan whose outputs are not wanted: opens a stream, runs it to its end, and closes it. */
void stream_process_all(const StreamPlan *plan);

#endif
