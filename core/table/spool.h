/*
 * Rows, kept exactly as they came. The first few megabytes stay in memory and the rest go to the
 * host's temporary file, so a source is read once however large it is.
 */
#ifndef SMOTE_SPOOL_H
#define SMOTE_SPOOL_H

#include "support/job.h"
#include "value/value.h"

typedef struct Spool Spool;

Spool *spool_new(SmoteJob *job, size_t width);
void spool_free(Spool *spool);
void spool_append(Spool *spool, const SmoteValue *row);
size_t spool_row_count(const Spool *spool);
/* The mean bytes of text and blobs. */
size_t spool_text_per_row(const Spool *spool);

/* For a spool that is complete. Rows in rising order are the quickest to read. */
typedef struct SpoolReader {
    const Spool *spool;
    const char *block;
    size_t first_row, end_row; /* in `block` */
    char *buffer;
} SpoolReader;

SpoolReader spool_reader(const Spool *spool);
/* The bytes that each reader takes. */
size_t spool_reader_size(const Spool *spool);

static inline bool spool_reader_holds(const SpoolReader *reader, size_t row)
{
    return row >= reader->first_row && row < reader->end_row;
}

/* Makes the reader hold this row, and those stored with it. */
void spool_seek(SpoolReader *reader, size_t row);
/* The values' bytes last while the reader holds the row. A worker may read a row that it holds. */
void spool_read(SpoolReader *reader, size_t row, SmoteValue *values);

#endif
