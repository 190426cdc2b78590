#include "knn/screen.h"

#include <float.h>
#include <string.h>

#include "support/memory.h"
#include "support/vector.h"

enum {
    /* With fewer coordinates, boxes do better, and a block has no room for the bytes. */
    LEAST_WIDTH = 8,
    SPAN = 16, /* coordinates from one prefix to the next */
    MOST_WIDTH = SCREEN_MOST_SPANS * SPAN,
    SCALE_SAMPLE = 31,
    LEAST_REFERENCES = 1024,
    /* These two count blocks, once for each query. The screen is judged after every trial. */
    TRIAL = 1 << 12,
    LONGEST_PAUSE = 32 * TRIAL,
    TRIALS_BEFORE_SHRINKING = 7,
};

/*
 * In a lane of 16 bits, two products of a reference's cell and a query's offset cell must fit, and
 * so must a typical point's squared norm. A lane of 32 bits allows a finer grid.
 */
static const float MOST_CELL_IN_16 = 90, MOST_CELL_IN_32 = 127;
static const double TYPICAL_NORM_IN_16 = 165;
/* A typical point's largest coordinate, as a share of the most, leaves room for most others. */
static const double TYPICAL_EXTENT = 0.64;

/* Of the squared norm. A span with less adds more error than distance. */
static const double LEAST_SHARE = 0.02;

static size_t width_worth_screening(const PointCloud *references)
{
    static const float ORIGIN[MOST_WIDTH];
    size_t width = SMOTE_MIN(references->width, MOST_WIDTH);
    for (size_t start; (start = (width - 1) / SPAN * SPAN) > 0; width = start) {
        double shares[SCALE_SAMPLE];
        for (size_t i = 0; i < SCALE_SAMPLE; i++) {
            const float *point = cloud_sample(references, i, SCALE_SAMPLE);
            shares[i] = squared_distance(point + start, ORIGIN, width - start) /
                        (squared_distance(point, ORIGIN, width) + FLT_MIN);
        }
        if (median(shares, SCALE_SAMPLE) * SPAN > LEAST_SHARE * (double)(width - start))
            break;
    }
    return width;
}

Screen screen_fit(const Embedding *embedding, const PointCloud *references)
{
    if (embedding->farthest || references->width < LEAST_WIDTH ||
        references->count < LEAST_REFERENCES)
        return (Screen){0};
    size_t lane_bytes = embedding->kernel->lane_bytes;
    size_t width = width_worth_screening(references);
    float most_cell = lane_bytes == 2 ? MOST_CELL_IN_16 : MOST_CELL_IN_32;
    double cells[SCALE_SAMPLE];
    for (size_t i = 0; i < SCALE_SAMPLE; i++) {
        const float *point = cloud_sample(references, i, SCALE_SAMPLE);
        double norm = 0, extent = 0x1p-40;
        for (size_t axis = 0; axis < width; axis++) {
            norm += (double)point[axis] * point[axis];
            extent = SMOTE_MAX(extent, fabsf(point[axis]));
        }
        cells[i] = SMOTE_MAX(lane_bytes == 2 ? sqrt(norm) / TYPICAL_NORM_IN_16 : 0,
                             extent / (TYPICAL_EXTENT * most_cell));
    }
    return (Screen){width,
                    (width + SPAN - 1) / SPAN,
                    (float)(1 / median(cells, SCALE_SAMPLE)),
                    lane_bytes,
                    most_cell,
                    embedding->kernel->unsigned_queries ? most_cell : 0};
}

size_t screen_block_size(const Screen *screen)
{
    return BLOCK * (screen->spans * screen->lane_bytes + screen->width);
}

static size_t prefix_width(const Screen *screen, size_t spans)
{
    return SMOTE_MIN(spans * SPAN, screen->width);
}

static Float4 clamped_cells(const Screen *screen, const float *coordinates)
{
    const Float4 most = (Float4){0} + screen->most_cell;
    return greatest4(least4(*(const Float4 *)coordinates * screen->scale, most), -most);
}

/* The norms take back out what the offset of a query's cells adds to its products. */
void screen_pack_point(const Screen *screen, const float *point, size_t lane, void *block,
                       RoundingErrors *rounding)
{
    size_t size = screen->lane_bytes, row = BLOCK * size;
    char *norms = (char *)block + lane * size, *lanes = norms + screen->spans * row;
    Float4 sums = {0}, errors = {0};
    for (size_t span = 0, i = 0; span < screen->spans; span++) {
        for (; i < prefix_width(screen, span + 1); i += 4, lanes += 4 * BLOCK) {
            Float4 exact = clamped_cells(screen, point + i), cells = exact + ROUNDER - ROUNDER;
            errors += (cells - exact) * (cells - exact);
            sums += cells * (cells + 2 * screen->offset);
            Int4 negated = __builtin_convertvector(-cells, Int4);
            int8_t bytes[2][2] = {{negated[0], negated[1]}, {negated[2], negated[3]}};
            memcpy(lanes, bytes[0], 2);
            memcpy(lanes + (size == 2 ? row : 2), bytes[1], 2);
        }
        int32_t norm = (int32_t)sum4(sums) >> 1;
        if (size == 2)
            *(Quantised *)(norms + span * row) = (int16_t)norm;
        else
            *(QuantisedPair *)(norms + span * row) = norm;
        rounding->errors[span] = SMOTE_MAX(rounding->errors[span], sqrtf(sum4(errors)));
    }
}

Screener screener_new(SmoteJob *job, const Screen *screen, const Kernel *kernel,
                      size_t most_queries)
{
    size_t room = screen->width ? most_queries + SCREEN_OVERRUN : 0;
    return (Screener){.screen = screen,
                      .kernel = kernel,
                      .spans = screen->spans,
                      .lanes = SMOTE_NEW(job, uint32_t, most_queries * screen->width / 2),
                      .prefixes = SMOTE_NEW(job, QueryPrefix, most_queries * screen->spans),
                      .queries = SMOTE_NEW(job, ByteQuery, room),
                      .kept = SMOTE_NEW(job, ByteQuery, room)};
}

void screener_start(Screener *screener, const QueryBatch *batch, size_t count)
{
    const Screen *screen = screener->screen;
    QueryPrefix *prefix = screener->prefixes;
    for (size_t query = 0; query < count; query++) {
        uint32_t *lanes = screener->lanes + query * screen->width / 2;
        Float4 norms = {0}, errors = {0};
        for (size_t span = 0, i = 0; span < screen->spans; span++) {
            for (; i < prefix_width(screen, span + 1); i += 4) {
                Float4 exact = clamped_cells(screen, batch->coordinates + query * batch->width + i);
                Float4 cells = exact + ROUNDER - ROUNDER;
                norms += cells * cells;
                errors += (cells - exact) * (cells - exact);
                Int4 offset = __builtin_convertvector(cells + screen->offset, Int4);
                uint8_t own[4] = {offset[0], offset[1], offset[2], offset[3]};
                if (screen->lane_bytes == 2)
                    memcpy(lanes++, (uint8_t[]){own[0], own[1], own[0], own[1]}, 4);
                memcpy(lanes++,
                       screen->lane_bytes == 2 ? (uint8_t[]){own[2], own[3], own[2], own[3]} : own,
                       4);
            }
            *prefix++ = (QueryPrefix){sum4(norms), sqrtf(sum4(errors)) + 0.01F * sqrtf((float)i)};
        }
    }
}

static inline uint32_t limit_of(const Screener *screener, const QueryBatch *batch,
                                const RoundingErrors *rounding, size_t query, size_t spans)
{
    const Screen *screen = screener->screen;
    QueryPrefix prefix = screener->prefixes[query * screen->spans + spans - 1];
    float radius = batch->radii[query] * screen->scale + prefix.error + rounding->errors[spans - 1];
    float limit = (radius * radius - prefix.norm) / 2 + 1;
    if (screen->lane_bytes == 4)
        return (uint32_t)(int32_t)SMOTE_MIN(limit, 0x1p30F);
    /* Scores wrap around in 16 bits. That is harmless for high ones, but none may be too low. */
    limit = prefix.norm < 2 * INT16_MAX ? SMOTE_MIN(limit, INT16_MAX) : INT16_MAX;
    return (uint16_t)(int)limit * 0x10001U;
}

/*
 * Chooses the prefix from the last trial. Costs are in spans for each block. A block that passes
 * the prefix is screened again in full, which is wasted if it then fails. One more span in the
 * prefix spares about two thirds of that waste.
 */
static void adapt(Screener *screener)
{
    double full = (double)screener->screen->spans, prefix = (double)screener->spans;
    double screened = (double)screener->screened;
    double repeated = full * (double)screener->passed_prefix / screened;
    double wasted = repeated - full * (double)screener->passed / screened;
    if (prefix < full && (wasted > 1.5 || prefix + repeated > full)) {
        screener->spans++;
        screener->trials_to_wait = TRIALS_BEFORE_SHRINKING;
    } else if (screener->trials_to_wait > 0) {
        screener->trials_to_wait--;
    } else if (prefix > 1 && wasted < 0.5 && prefix - 1 + repeated < full) {
        screener->spans--;
    }
    /* A scan of shells starts with wide radii, so only a run of bad trials earns a long pause. */
    bool too_coarse = screener->passed > screener->confirmed + screener->screened / 2;
    screener->pause = too_coarse ? screener->next_pause : 0;
    screener->next_pause = too_coarse ? SMOTE_MIN(2 * screener->pause + TRIAL, LONGEST_PAUSE) : 0;
    screener->screened = screener->passed_prefix = screener->passed = screener->confirmed = 0;
}

/* Leaves in `screener->kept` the queries that pass the first `spans` of a block, and counts them.
 */
static size_t screen_prefix(Screener *screener, const char *block, const char *upcoming,
                            size_t spans, ByteQuery *queries, size_t count)
{
    const Screen *screen = screener->screen;
    size_t row = BLOCK * screen->lane_bytes;
    ByteBlock bytes = {.norms = block + (spans - 1) * row,
                       .lanes = block + screen->spans * row,
                       .steps = prefix_width(screen, spans) >> screen->lane_bytes / 2,
                       .upcoming = upcoming,
                       .upcoming_size = upcoming ? screen_block_size(screen) : 0};
    for (size_t i = 0; i < SCREEN_OVERRUN; i++)
        queries[count + i] = queries[0];
    return screener->kernel->screen(&bytes, queries, count, screener->kept);
}

void screen_blocks(Screener *screener, const QueryBatch *batch, ScreenedBlocks blocks,
                   const uint16_t *queries, size_t count, uint8_t *marks)
{
    const Screen *screen = screener->screen;
    if (screener->screened >= TRIAL)
        adapt(screener);
    if (!screen->width || screener->pause) {
        screener->confirmed = 0;
        screener->pause -= SMOTE_MIN(screener->pause, count * blocks.count);
        memset(marks, UINT8_MAX, count);
        return;
    }
    memset(marks, 0, count);
    for (uint32_t i = 0; i < count; i++)
        screener->queries[i] =
            (ByteQuery){screener->lanes + queries[i] * screen->width / 2,
                        limit_of(screener, batch, blocks.rounding, queries[i], screener->spans), i};
    ByteQuery *kept = screener->kept;
    for (size_t i = 0; i < blocks.count; i++) {
        const char *block = blocks.first + i * blocks.stride;
        const char *upcoming = i + 1 < blocks.count ? block + blocks.stride : NULL;
        size_t passed =
            screen_prefix(screener, block, upcoming, screener->spans, screener->queries, count);
        screener->passed_prefix += passed;
        if (screener->spans < screen->spans) {
            for (size_t j = 0; j < passed; j++)
                kept[j].limit = limit_of(screener, batch, blocks.rounding, queries[kept[j].number],
                                         screen->spans);
            passed = screen_prefix(screener, block, NULL, screen->spans, kept, passed);
        }
        screener->passed += passed;
        for (size_t j = 0; j < passed; j++)
            marks[kept[j].number] |= 1U << i;
    }
    screener->screened += count * blocks.count;
}
