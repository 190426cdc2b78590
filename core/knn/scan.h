/* Scores a leaf in 16-bit integers, and offers the candidates to the rankings. */
#ifndef SMOTE_KNN_SCAN_H
#define SMOTE_KNN_SCAN_H

#include "knn/exact.h"
#include "knn/tree.h"
#include "support/pace.h"

enum {
    MOST_CANDIDATES = 2 * MOST_BLOCKS * BLOCK
};

typedef struct CandidateRun {
    uint16_t query, count;
} CandidateRun;

/* References that wait to be offered, so that their rows are fetched from memory together. */
typedef struct CandidateQueue {
    uint32_t positions[MOST_CANDIDATES];
    CandidateRun runs[MOST_CANDIDATES];
    size_t count, run_count;
} CandidateQueue;

/* One worker's state. Queries are numbered from 0 within its batch. */
typedef struct LeafScanner {
    const Search *search;
    const KdTree *tree;
    Pace pace;

    QueryBatch batch;
    float *norms;
    Ranking *rankings;

    Screener screener;
    uint16_t *screened;
    uint8_t *marks;

    QueryGroup group;
    uint32_t *codes; /* of the whole batch, for each compared byte */
    CodeQuery code_queries[GROUP];
    BlockScores *scores;
    CandidateQueue candidates;
} LeafScanner;

LeafScanner *scanner_new(SmoteJob *job, const Search *search, const KdTree *tree,
                         const uint32_t *next_copy, size_t most_queries, int worker);
/* Takes `count` queries from the cloud as its batch. */
void scanner_start(LeafScanner *scanner, const PointCloud *queries, size_t first, size_t count);
void scan_leaf(LeafScanner *scanner, size_t leaf, const uint16_t *queries, size_t count);
/* Reports the batch's neighbours, unless the job was cancelled. */
void scanner_finish(LeafScanner *scanner, size_t count);

#endif
