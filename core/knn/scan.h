/* Scores a leaf in 16-bit integers, and offers the references that may rank to the rankings. */
#ifndef SMOTE_KNN_SCAN_H
#define SMOTE_KNN_SCAN_H

#include "knn/exact.h"
#include "knn/tree.h"
#include "support/pace.h"

enum {
    MOST_NOMINEES = 2 * MOST_BLOCKS * BLOCK
};

typedef struct Run {
    uint16_t query, count;
} Run;

/* References that wait to be offered, so that their rows are fetched from memory together. */
typedef struct Nominees {
    uint32_t positions[MOST_NOMINEES];
    Run runs[MOST_NOMINEES];
    size_t count, run_count;
} Nominees;

/* One worker's state. Queries are numbered from 0 within its batch. */
typedef struct Scanner {
    const Search *search;
    const Tree *tree;
    Pace pace;

    Batch batch;
    float *norms;
    Ranking *rankings;

    Screener screener;
    uint16_t *screened;
    uint8_t *marks;

    Group group;
    BlockScores *scores;
    Nominees nominees;
    size_t offers; /* made for this batch */
} Scanner;

Scanner *scanner_new(SmoteJob *job, const Search *search, const Tree *tree,
                     const uint32_t *next_copy, size_t most_queries, int worker);
/* Takes `count` queries from the cloud as its batch. */
void scanner_start(Scanner *scanner, const Cloud *queries, size_t first, size_t count);
void scan_leaf(Scanner *scanner, size_t leaf, const uint16_t *queries, size_t count);
/* Reports the batch's neighbours, unless the job was cancelled. */
void scanner_finish(Scanner *scanner, size_t count);

#endif
