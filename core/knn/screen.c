#include "knn/screen.h"

#include <string.h>

#include "support/memory.h"
#include "support/vector.h"

enum {
    /* With fewer coordinates, boxes do better, and a block has no room for the bytes. */
    LEAST_WIDTH = 8,
    MOST_WIDTH = 128,
    SPAN = 16, /* coordinates from one prefix to the next */
    SCALE_SAMPLE = 31,
    LEAST_REFERENCES = 1024,
    /* How many blocks, counted once for each query, to judge the screen on and to go without it. */
    TRIAL = 1 << 12,
    MOST_REST = 32 * TRIAL,
};

/* A typical point's norm and largest coordinate, in cells, leave room for most of the others. */
static const double TYPICAL_NORM = 165, TYPICAL_EXTENT = 58;

Screen screen_fit(const Embedding *embedding, const Cloud *references)
{
    if (embedding->search->farthest || references->width < LEAST_WIDTH ||
        references->count < LEAST_REFERENCES)
        return (Screen){0};
    size_t width = SMOTE_MIN(references->width, MOST_WIDTH);
    double cells[SCALE_SAMPLE];
    for (size_t i = 0; i < SCALE_SAMPLE; i++) {
        const float *point =
            references->coordinates + i * references->count / SCALE_SAMPLE * references->width;
        double norm = 0, extent = 0x1p-40;
        for (size_t axis = 0; axis < width; axis++) {
            norm += (double)point[axis] * point[axis];
            extent = SMOTE_MAX(extent, fabsf(point[axis]));
        }
        cells[i] = SMOTE_MAX(sqrt(norm) / TYPICAL_NORM, extent / TYPICAL_EXTENT);
    }
    return (Screen){width, (width + SPAN - 1) / SPAN, (float)(1 / median(cells, SCALE_SAMPLE)),
                    embedding->kernel->unsigned_probes ? SCREEN_MOST_CELL : 0};
}

size_t screen_block_size(const Screen *screen)
{
    return BLOCK * (screen->spans * sizeof(int16_t) + screen->width);
}

static size_t prefix_width(const Screen *screen, size_t spans)
{
    return SMOTE_MIN(spans * SPAN, screen->width);
}

static Float4 clamped_cells(const Screen *screen, const float *coordinates)
{
    const Float4 most = {SCREEN_MOST_CELL, SCREEN_MOST_CELL, SCREEN_MOST_CELL, SCREEN_MOST_CELL};
    return greatest4(least4(*(const Float4 *)coordinates * screen->scale, most), -most);
}

/* The norms take back out what the offset of a query's cells adds to its products. */
void screen_pack_point(const Screen *screen, const float *point, size_t lane, void *block)
{
    Quantum *norms = (Quantum *)block + lane, *pairs = norms + screen->spans * BLOCK;
    Float4 sums = {0};
    for (size_t span = 0, i = 0; span < screen->spans; span++) {
        for (; i < prefix_width(screen, span + 1); i += 4, pairs += 2 * BLOCK) {
            Float4 cells = clamped_cells(screen, point + i) + ROUNDER - ROUNDER;
            sums += cells * (cells + 2 * screen->offset);
            Int4 negated = __builtin_convertvector(-cells, Int4);
            int8_t bytes[2][2] = {{negated[0], negated[1]}, {negated[2], negated[3]}};
            memcpy(pairs, bytes[0], sizeof *pairs);
            memcpy(pairs + BLOCK, bytes[1], sizeof *pairs);
        }
        norms[span * BLOCK] = (int16_t)((int32_t)sum4(sums) >> 1);
    }
}

Screener screener_new(SmoteJob *job, const Screen *screen, const Kernel *kernel,
                      size_t most_queries)
{
    return (Screener){.screen = screen,
                      .kernel = kernel,
                      .spans = screen->spans,
                      .pairs = SMOTE_NEW(job, uint32_t, most_queries * screen->width / 2),
                      .prefixes = SMOTE_NEW(job, Prefix, most_queries * screen->spans),
                      .probes =
                          SMOTE_NEW(job, Probe, screen->width ? most_queries + PROBE_OVERRUN : 0)};
}

void screener_start(Screener *screener, const Batch *batch, size_t count)
{
    const Screen *screen = screener->screen;
    uint8_t *bytes = (uint8_t *)screener->pairs;
    Prefix *prefix = screener->prefixes;
    for (size_t query = 0; query < count; query++) {
        Float4 norms = {0}, errors = {0};
        for (size_t span = 0, i = 0; span < screen->spans; span++) {
            for (; i < prefix_width(screen, span + 1); i += 4, bytes += 8) {
                Float4 exact = clamped_cells(screen, batch->coordinates + query * batch->width + i);
                Float4 cells = exact + ROUNDER - ROUNDER;
                norms += cells * cells;
                errors += (cells - exact) * (cells - exact);
                for (int j = 0; j < 8; j++)
                    bytes[j] = (uint8_t)(int)(cells[j / 4 * 2 + j % 2] + screen->offset);
            }
            *prefix++ = (Prefix){sum4(norms), sqrtf(sum4(errors)) + 0.51F * sqrtf((float)i)};
        }
    }
}

/* Scores wrap around in 16 bits. That is harmless for high ones, but none may be too low. */
static Probe probe_of(const Screener *screener, const Batch *batch, size_t query)
{
    const Screen *screen = screener->screen;
    Prefix prefix = screener->prefixes[query * screen->spans + screener->spans - 1];
    float reach = batch->reaches[query] * screen->scale + prefix.error;
    float limit = (reach * reach - prefix.norm) / 2 + 1;
    limit = prefix.norm < 2 * INT16_MAX ? SMOTE_MIN(limit, INT16_MAX) : INT16_MAX;
    return (Probe){screener->pairs + query * screen->width / 2, (uint16_t)(int)limit * 0x10001U};
}

/* Judged against the useful blocks, a few times as many of which pass whatever is screened. */
static void adapt(Screener *screener)
{
    size_t screened = screener->screened, passed = screener->passed, useful = screener->useful;
    bool futile = false;
    if (passed > 4 * useful + screened / 25 && screener->spans < screener->screen->spans)
        screener->spans++;
    else if (passed < 3 * useful + screened / 60 && screener->spans > 1)
        screener->spans--;
    else
        futile = passed > useful + screened / 2;
    /* A scan of shells starts badly, so only a run of futile trials earns a long rest. */
    backoff_judge(&screener->backoff, futile, TRIAL, MOST_REST);
    screener->screened = screener->passed = screener->useful = 0;
}

void screen_blocks(Screener *screener, const Batch *batch, ScreenedBlocks blocks,
                   const uint16_t *queries, size_t count, uint8_t *marks)
{
    const Screen *screen = screener->screen;
    if (screener->screened >= TRIAL)
        adapt(screener);
    if (!screen->width || screener->backoff.rest) {
        screener->useful = 0;
        screener->backoff.rest -= SMOTE_MIN(screener->backoff.rest, count * blocks.count);
        memset(marks, UINT8_MAX, count);
        return;
    }
    memset(marks, 0, count);
    for (size_t i = 0; i < count; i++)
        screener->probes[i] = probe_of(screener, batch, queries[i]);
    for (size_t i = 0; i < PROBE_OVERRUN; i++)
        screener->probes[count + i] = screener->probes[0];
    for (size_t block = 0; block < blocks.count; block++) {
        const Quantum *norms = (const Quantum *)(blocks.first + block * blocks.stride);
        Bytes bytes = {.norms = norms + (screener->spans - 1) * BLOCK,
                       .pairs = norms + screen->spans * BLOCK,
                       .pair_count = prefix_width(screen, screener->spans) / 2,
                       .upcoming = (const char *)norms + blocks.stride};
        if (block + 1 < blocks.count)
            bytes.upcoming_size = screen_block_size(screen);
        screener->passed +=
            screener->kernel->screen(&bytes, screener->probes, count, marks, 1U << block);
    }
    screener->screened += count * blocks.count;
}
