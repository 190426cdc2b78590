/*
 * A table with some rows dropped and some added: what a sampler changes, and what is returned.
 * The table's rows keep their numbers, and synthetic rows are numbered after them. Those are made
 * afresh whenever they are read, so they take no memory.
 */
#ifndef SMOTE_SAMPLE_H
#define SMOTE_SAMPLE_H

#include "support/threads.h"
#include "table/spell.h"

typedef struct Row {
    SmoteValue *values; /* one for each column */
    ClassId class_id;
    bool synthetic;
    SmoteValue base, neighbor, gap; /* the first two are keys, rowids or positions */
} Row;

typedef struct RowReader RowReader;

/* A run of synthetic rows. Its maker embeds it at the start of whatever it needs. */
typedef struct Batch Batch;
struct Batch {
    size_t count;
    ClassId class_id;
    const ClassId *row_classes; /* instead, if the rows' classes differ */
    /* Fills reader->row.values and whichever of base, neighbor and gap apply. Runs as a task, but
     * may call the host for a packed column. */
    void (*make)(const Batch *batch, size_t index, RowReader *reader);
    size_t first_row; /* set by sample_add() */
};

typedef struct Sample {
    const Table *table;
    size_t row_count;    /* dropped rows included */
    size_t *class_sizes; /* dropped rows left out */
    bool *dropped;       /* for the first `dropped_span` rows */
    size_t dropped_span;
    Batch **batches;
    size_t batch_count;
    const uint32_t *source_rows; /* of a partition: each row's number in the whole table; or NULL */
    const struct Sample *original; /* of one from sample_with_roles(); or NULL */

    const struct Rules *rules; /* that new rows keep, or NULL; see rules/rules.h */
    bool needs_host;           /* to make its synthetic rows */
} Sample;

/* All of the table's rows. */
Sample *sample_new(const Table *table);
/* The same rows, for reading only. `table` is the sample's own, with other roles for some columns.
 */
const Sample *sample_with_roles(const Sample *sample, const Table *table);
void sample_add(Sample *sample, Batch *batch);
void sample_drop(Sample *sample, size_t row);
void sample_drop_all(Sample *sample);

static inline bool sample_has(const Sample *sample, size_t row)
{
    return row >= sample->dropped_span || !sample->dropped[row];
}

ClassId sample_synthetic_class(const Sample *sample, size_t row);

static inline ClassId sample_class(const Sample *sample, size_t row)
{
    const Table *table = sample->table;
    return row < table->row_count ? table->row_classes[row] : sample_synthetic_class(sample, row);
}

struct RowReader {
    const Sample *sample;
    SpoolReader spool;
    Row row;
    /* Scratch space for a batch. */
    size_t bookmark;
    SmoteValue *numbers;                  /* one for each of a row's numbers */
    char (*spellings)[SPELLING_CAPACITY]; /* likewise */
    double *offsets;                      /* likewise */
    bool *inherited; /* for each column: whether it must stay as the parent has it */
};

RowReader *row_reader_new(const Sample *sample);
/* The row lasts until the next one. Rising order is the quickest. */
const Row *row_read(RowReader *reader, size_t number);
/* A worker may call this for a row that is synthetic or that the reader's spool holds, unless the
 * table has packed columns, which need the host. */
const Row *row_read_unchecked(RowReader *reader, size_t number);

#endif
