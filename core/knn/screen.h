/*
 * A first look at a block, in bytes on one coarse grid for all leaves. It is twice as fast as the
 * 16-bit scores, and pays where neighbours are so far apart that boxes rule out little.
 */
#ifndef SMOTE_KNN_SCREEN_H
#define SMOTE_KNN_SCREEN_H

#include "knn/embedding.h"

enum {
    SCREEN_MOST_SPANS = 8
};

typedef struct Screen {
    size_t width;      /* the leading coordinates that it covers; 0 for no screen */
    size_t spans;      /* runs of 16 of them; a prefix of whole spans can be screened alone */
    float scale;       /* cells per unit of distance */
    size_t lane_bytes; /* the kernel's */
    float most_cell;   /* cells are clamped to plus or minus this */
    float offset;      /* added to a query's cells, if the kernel needs them unsigned */
} Screen;

/* For each prefix, the farthest in cells that rounding moved any of some references. */
typedef struct RoundingErrors {
    float errors[SCREEN_MOST_SPANS];
} RoundingErrors;

/* What a query's limit needs to know about one prefix. */
typedef struct QueryPrefix {
    float norm, error;
} QueryPrefix;

/*
 * One worker's state. It scores as short a prefix of the coordinates as still rules out most
 * blocks, and all of them only in the blocks that are left.
 */
typedef struct Screener {
    const Screen *screen;
    const Kernel *kernel;
    size_t spans;          /* in that prefix */
    size_t trials_to_wait; /* before a prefix that grew may shrink again */
    /* Counts of blocks. The caller adds to `confirmed` those that its finer scores also passed. */
    size_t screened, passed_prefix, passed, confirmed;
    size_t pause, next_pause; /* blocks that skip the screen, because it ruled out too few */
    uint32_t *lanes;
    QueryPrefix *prefixes;
    ByteQuery *queries, *kept;
} Screener;

Screen screen_fit(const Embedding *embedding, const PointCloud *references);
/* In bytes. A block holds the norms of each prefix, and then its lanes. */
size_t screen_block_size(const Screen *screen);
void screen_pack_point(const Screen *screen, const float *point, size_t lane, void *block,
                       RoundingErrors *rounding);

Screener screener_new(SmoteJob *job, const Screen *screen, const Kernel *kernel,
                      size_t most_queries);
void screener_start(Screener *screener, const QueryBatch *batch, size_t count);

typedef struct ScreenedBlocks {
    const char *first;
    size_t count, stride;
    const RoundingErrors *rounding;
} ScreenedBlocks;

/* Gives each query a bit for each block that may hold a reference within its radius. */
void screen_blocks(Screener *screener, const QueryBatch *batch, ScreenedBlocks blocks,
                   const uint16_t *queries, size_t count, uint8_t *marks);

#endif
