/* The loops that gain from an instruction set. They only find candidates; exact.c decides. */
#ifndef SMOTE_KNN_KERNEL_H
#define SMOTE_KNN_KERNEL_H

#include "support/job.h"

enum {
    BLOCK = 64,      /* references scored at once */
    GROUP = 32,      /* queries that share a block while it is in the cache */
    MOST_BLOCKS = 8, /* in a leaf */
    PANEL = 32,      /* columns of a matrix that are stored together */
    /* Kernels take several queries at once, and so may read this many past the end of a list. */
    BOX_OVERRUN = 3,
    SCREEN_OVERRUN = 3,
};

/* Two quantised coordinates, which most instruction sets multiply and add in one step. */
typedef int32_t __attribute__((may_alias)) QuantisedPair;
typedef int16_t __attribute__((may_alias)) Quantised;

/* Where an element lies in a matrix of `depth` rows that is stored one panel after another. */
static inline size_t panel_place(size_t row, size_t column, size_t depth)
{
    return (column / PANEL * depth + row) * PANEL + column % PANEL;
}

/* A stage is a run of coordinates, after which a block that is already too far is dropped. */
static inline size_t stage_end(size_t start, size_t width)
{
    size_t end = start + (start < 128 ? 64 : 128);
    return end + 16 > width ? width : end;
}

/* What a group of queries has reached at the end of one stage. */
typedef struct StageLimits {
    float norms[GROUP];    /* squared, of the quantised coordinates so far */
    int32_t limits[GROUP]; /* a higher score rules a reference out */
} StageLimits;

typedef int32_t BlockScores[GROUP][BLOCK];

/* Queries, quantised on the grid of one leaf. */
typedef struct QueryGroup {
    size_t width, count;
    Quantised *coordinates;
    StageLimits *stages;
    /* A distant query takes steps of 2^shift cells, so that it too fits in 16 bits. */
    int32_t shifts[GROUP];
    float steps[GROUP];
} QueryGroup;

/* One stage of one block. A score is (norm >> shift) + the products, + the earlier stages. */
typedef struct BlockStage {
    const QuantisedPair *norms; /* BLOCK of them, then BLOCK of each pair of coordinates */
    size_t start, end;
    const int32_t *limits;
    BlockScores *scores;
} BlockStage;

/*
 * A block as the screen sees it. A lane holds consecutive coordinates of one reference, as signed
 * bytes. A score is the norm plus the products, and wraps around in the width of a lane.
 */
typedef struct ByteBlock {
    const void *norms; /* BLOCK lanes */
    const void *lanes; /* BLOCK of them for each step */
    size_t steps;
    const char *upcoming; /* the next block, to be fetched meanwhile */
    size_t upcoming_size;
} ByteBlock;

/* A query for the screen. A 16-bit lane is stored twice, since 32 bits broadcast fastest. */
typedef struct ByteQuery {
    const uint32_t *lanes;
    uint32_t limit;
    uint32_t number; /* the caller's */
} ByteQuery;

/* One block's categories that are compared by code; see embedding.h. */
typedef struct CodeBlock {
    const uint8_t *codes; /* BLOCK of each compared byte of each category */
    size_t categories, code_bytes;
    const uint32_t *positions;
    float mismatch, tie_penalty;
    bool has_scores; /* false if no coordinate is scored */
    BlockScores *scores;
} CodeBlock;

/* A query's distance to a reference is score * weight + offset + its mismatches. */
typedef struct CodeQuery {
    const uint32_t *codes; /* each compared byte four times */
    float weight, offset;
    uint32_t last_tie; /* the references past this position pay the tie penalty */
    uint8_t most_mismatches;
    int32_t limit; /* the bits of a float, which order as integers do */
} CodeQuery;

/* Queries as floats. A box holds `width` centres and then as many half-widths. */
typedef struct QueryBatch {
    const float *coordinates;
    float *radii; /* see embedding_radius() */
    size_t width;
    size_t boxed_width; /* the leading coordinates that are compared with boxes */
    bool farthest;
} QueryBatch;

typedef struct Kernel {
    const char *name;
    bool (*runnable)(void);
    size_t lane_bytes;     /* in the screen: 2 or 4 */
    bool unsigned_queries; /* x86 multiplies only unsigned bytes by signed ones */

    /*
     * Copies to `kept`, which may be `queries`, those with a score within their limit, and counts
     * them. It may read SCREEN_OVERRUN queries more.
     */
    size_t (*screen)(const ByteBlock *bytes, const ByteQuery *queries, size_t count,
                     ByteQuery *kept);
    /* Of the queries whose bits are in `live`, returns those with a score within their limit,
     * and stores their scores. */
    uint32_t (*score_stage)(const BlockStage *stage, const QueryGroup *group, uint32_t live);
    /* Likewise, but it replaces the scores by the bits of whole distances. */
    uint32_t (*add_mismatches)(const CodeBlock *block, const CodeQuery *queries, uint32_t live);
    /* A bit for each score that is within the limit. */
    uint64_t (*within)(const int32_t scores[BLOCK], int32_t limit);

    /* Copies to `kept` the queries whose radius reaches the box, and counts them. Both lists need
     * room for BOX_OVERRUN more, and that room must hold queries' numbers or zeros. */
    size_t (*test_box)(const QueryBatch *batch, const float *box, const uint16_t *queries,
                       size_t count, uint16_t *kept);
    void (*quantise)(const QueryBatch *batch, const uint16_t *queries, const float *centre,
                     float scale, QueryGroup *group);
    /* A limit that admits `wanted` of a query's scores, and not many more. */
    int32_t (*limit_admitting)(BlockScores *scores, size_t blocks, size_t query, size_t wanted);
    /* Multiplies rows by one panel of a matrix. `count` is a multiple of 4. */
    void (*multiply)(const float *rows, size_t count, size_t stride, const float *panel,
                     size_t depth, float (*products)[PANEL]);
} Kernel;

#if defined(__x86_64__) || defined(SMOTE_EMULATE_AVX512)
#define HAVE_AVX512_KERNEL
extern const Kernel avx512_kernel;
#endif
extern const Kernel avx2_kernel, neon_kernel, portable_kernel;

/* NULL unless this CPU can run a kernel of that name. An empty name gives the fastest. */
const Kernel *kernel_named(const char *name);
/* The one that SMOTE_KERNEL names, or else the fastest. */
const Kernel *kernel_choose(SmoteJob *job);

#endif
