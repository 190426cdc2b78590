#include "knn/scan.h"

#include <string.h>

#include "support/memory.h"
#include "support/vector.h"

/* Beyond any score. */
static const float MOST_LIMIT = 0x1.8p30F;
static const int32_t ALREADY_QUEUED = INT32_MAX;

/* A group of queries at a leaf. */
typedef struct LeafVisit {
    const uint16_t *queries;
    const uint8_t *marks;       /* for each query, a bit for each block that passed the screen */
    uint8_t survivors[GROUP];   /* likewise, for each block that may hold a neighbour */
    const QuantisedPair *pairs; /* the leaf's blocks */
    size_t leaf, start, count, blocks;
    float scale;
} LeafVisit;

LeafScanner *scanner_new(SmoteJob *job, const Search *search, const KdTree *tree,
                         const uint32_t *next_copy, size_t most_queries, int worker)
{
    size_t width = tree->embedding->width;
    LeafScanner *scanner = SMOTE_NEW(job, LeafScanner, 1);
    scanner->search = search;
    scanner->tree = tree;
    scanner->pace = (Pace){.job = job, .worker = worker};
    scanner->batch = (QueryBatch){.radii = SMOTE_NEW(job, float, most_queries),
                                  .width = width,
                                  .boxed_width = tree->boxed_width,
                                  .farthest = search->farthest};
    scanner->norms = SMOTE_NEW(job, float, most_queries);
    scanner->rankings = rankings_new(job, search, next_copy, most_queries);
    scanner->screener = screener_new(job, &tree->screen, tree->embedding->kernel, most_queries);
    scanner->screened = SMOTE_NEW(job, uint16_t, most_queries);
    scanner->marks = SMOTE_NEW(job, uint8_t, most_queries + sizeof(uint64_t));
    scanner->group = (QueryGroup){.width = tree->embedding->scored_width,
                                  .coordinates = SMOTE_NEW(job, Quantised, GROUP * width),
                                  .stages = SMOTE_NEW(job, StageLimits, tree->stages + 1)};
    for (size_t i = 0; i < GROUP; i++)
        scanner->group.steps[i] = 1;
    scanner->codes = SMOTE_NEW(job, uint32_t, most_queries * compared_bytes(tree->embedding));
    scanner->scores = SMOTE_NEW(job, BlockScores, tree->leaf_blocks);
    return scanner;
}

static void update_radius(LeafScanner *scanner, size_t query)
{
    const Embedding *embedding = scanner->tree->embedding;
    double threshold = ranking_threshold(&scanner->rankings[query]);
    /* A negative radius reaches no box, which ends the query's search. */
    scanner->batch.radii[query] =
        threshold < 0 ? -1 : embedding_radius(embedding, threshold, scanner->norms[query]);
}

void scanner_start(LeafScanner *scanner, const PointCloud *queries, size_t first, size_t count)
{
    const Embedding *embedding = scanner->tree->embedding;
    const Search *search = scanner->search;
    scanner->batch.coordinates = queries->coordinates + first * queries->width;
    screener_start(&scanner->screener, &scanner->batch, count);
    for (size_t i = 0; i < count; i++)
        ranking_start(&scanner->rankings[i], queries->positions[first + i]);
    for (size_t i = 0; i < count; i++) {
        prefetch_row(search->metric, &search->queries, scanner->rankings[i].query_row);
        scanner->norms[i] =
            embedding_norm(embedding, scanner->batch.coordinates + i * queries->width);
        update_radius(scanner, i);
        for (size_t j = 0; j < compared_bytes(embedding); j++)
            scanner->codes[i * compared_bytes(embedding) + j] =
                0x01010101U *
                compared_byte(embedding, &search->queries, scanner->rankings[i].query_row, j);
    }
}

void scanner_finish(LeafScanner *scanner, size_t count)
{
    const Search *search = scanner->search;
    for (size_t i = 0; i < count && !pace_stopping(&scanner->pace, ranking_work(search)); i++)
        ranking_finish(&scanner->rankings[i]);
}

static void offer_candidates(LeafScanner *scanner)
{
    const Search *search = scanner->search;
    CandidateQueue *candidates = &scanner->candidates;
    const uint32_t *positions = candidates->positions;
    size_t count = candidates->count, run_count = candidates->run_count;
    candidates->count = candidates->run_count = 0;
    /* Long runs mean that the queries share a leaf's rows, which are then in the cache. */
    for (size_t i = 0; i < count && count < 16 * run_count; i++)
        prefetch_row(search->metric, &search->references, search->references.rows[positions[i]]);
    for (size_t run = 0; run < run_count; positions += candidates->runs[run++].count) {
        size_t query = candidates->runs[run].query, length = candidates->runs[run].count;
        if (pace_stopping(&scanner->pace, length * distance_work(search->metric)))
            return;
        ranking_offer(&scanner->rankings[query], positions, length);
        update_radius(scanner, query);
    }
}

/* Queues the references in the marked blocks whose scores for a query are within the limit. */
static void queue_candidates(LeafScanner *scanner, const LeafVisit *visit, size_t member,
                             unsigned blocks, int32_t limit)
{
    const Embedding *embedding = scanner->tree->embedding;
    const uint32_t *positions = scanner->tree->order.cloud.positions + visit->start;
    CandidateQueue *candidates = &scanner->candidates;
    if (candidates->count + visit->count > MOST_CANDIDATES)
        offer_candidates(scanner);
    size_t count = candidates->count;
    for (; blocks; blocks &= blocks - 1) {
        size_t block = (size_t)__builtin_ctz(blocks), used = visit->count - block * BLOCK;
        int32_t *scores = scanner->scores[block][member];
        uint64_t lanes = embedding->kernel->within(scores, limit);
        if (used < BLOCK)
            lanes &= (UINT64_C(1) << used) - 1;
        for (; lanes; lanes &= lanes - 1) {
            size_t lane = (size_t)__builtin_ctzll(lanes);
            uint32_t position = candidates->positions[count++] = positions[block * BLOCK + lane];
            __builtin_prefetch(scanner->search->references.rows + position);
            scores[lane] = ALREADY_QUEUED;
        }
    }
    candidates->runs[candidates->run_count] =
        (CandidateRun){visit->queries[member], (uint16_t)(count - candidates->count)};
    candidates->run_count += count > candidates->count;
    candidates->count = count;
}

/* The most, in cells, that rounding changes the distance of a query and a reference. */
static float grid_error(const QueryGroup *group)
{
    return 1.02F * sqrtf((float)group->width);
}

/* With compared categories, scores end as squared distances, and so their limits are too. */
static void set_code_limits(LeafScanner *scanner, const LeafVisit *visit)
{
    const Embedding *embedding = scanner->tree->embedding;
    const QueryGroup *group = &scanner->group;
    const float *norms = group->stages[SMOTE_MAX(scanner->tree->stages, 1) - 1].norms;
    float cell = 1 / visit->scale, error = grid_error(group);
    float mismatch = embedding->edge * embedding->edge;
    for (size_t i = 0; i < group->count; i++) {
        size_t query = visit->queries[i];
        const Ranking *ranking = &scanner->rankings[query];
        float step = group->steps[i] * cell, radius = scanner->batch.radii[query] + error * step;
        float limit = radius * radius, mismatches = limit / mismatch;
        CodeQuery *code_query = &scanner->code_queries[i];
        *code_query =
            (CodeQuery){.codes = scanner->codes + query * compared_bytes(embedding),
                        .weight = 2 * step * cell,
                        .offset = norms[i] * step * step * (1 - (float)embedding->rounding),
                        .last_tie = ranking->settled ? key_position(ranking->cutoff) : NO_POSITION,
                        .most_mismatches = (uint8_t)SMOTE_MIN(mismatches, UINT8_MAX)};
        memcpy(&code_query->limit, &limit, sizeof limit);
    }
}

/* Turns each query's radius into the highest score that a reference within it could have. */
static void set_limits(LeafScanner *scanner, const LeafVisit *visit)
{
    const Embedding *embedding = scanner->tree->embedding;
    const QueryGroup *group = &scanner->group;
    size_t stages = scanner->tree->stages;
    float norm_weight = (float)(embedding->rounding + (scanner->batch.farthest ? 1 : -1));
    if (embedding->compared_count)
        set_code_limits(scanner, visit);
    float error = grid_error(group);
    const Float4 most = {MOST_LIMIT, MOST_LIMIT, MOST_LIMIT, MOST_LIMIT};
    for (size_t i = 0; i < group->count && stages > 0; i += 4) {
        Float4 radii, steps = *(const Float4 *)(group->steps + i);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            radii[lane] =
                scanner->batch.radii[visit->queries[SMOTE_MIN(i + lane, group->count - 1)]];
        radii = radii * (visit->scale / steps) + error;
        for (size_t stage = 0; stage < stages; stage++) {
            StageLimits *bounds = &group->stages[stage];
            Float4 norms = *(const Float4 *)(bounds->norms + i);
            Float4 limits = (radii * absolute4(radii) + norm_weight * norms) * steps / 2 + 1;
            /* Part of a distance cannot show that the whole is too short. */
            if (scanner->batch.farthest && stage + 1 < stages)
                limits = most;
            limits = greatest4(least4(limits, most), -most);
            *(Int4 *)(bounds->limits + i) = __builtin_convertvector(limits, Int4);
        }
    }
}

static uint32_t compare_codes(LeafScanner *scanner, const LeafVisit *visit, size_t block,
                              uint32_t live)
{
    const KdTree *tree = scanner->tree;
    const Embedding *embedding = tree->embedding;
    float mismatch = embedding->edge * embedding->edge;
    /* Without numbers, distances are whole mismatches. Half of one rules out only the ties. */
    CodeBlock codes = {
        .codes = (const uint8_t *)(visit->pairs + block * tree->block_size + tree->codes_start),
        .categories = embedding->compared_count,
        .code_bytes = embedding->code_bytes,
        .positions = tree->order.cloud.positions + visit->start + block * BLOCK,
        .mismatch = mismatch,
        .tie_penalty = embedding->metric->numbers ? 0 : mismatch / 2,
        .has_scores = tree->stages > 0,
        .scores = &scanner->scores[block]};
    return embedding->kernel->add_mismatches(&codes, scanner->code_queries, live);
}

static int32_t final_limit(const LeafScanner *scanner, size_t member)
{
    const KdTree *tree = scanner->tree;
    return tree->embedding->compared_count ? scanner->code_queries[member].limit
                                           : scanner->group.stages[tree->stages - 1].limits[member];
}

/* A bit for each query of the group for which the block passed the screen. */
static uint32_t marked_for(const LeafVisit *visit, size_t count, size_t block)
{
    uint64_t bits = 0;
    for (size_t first = 0; first < count; first += 8) {
        const uint8_t *byte = visit->marks + first;
        uint64_t marks = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            marks |= (uint64_t)byte[i] << 8 * i;
        /* The product gathers one bit of each byte in its top byte. */
        bits |= (marks >> block & 0x0101010101010101U) * 0x0102040810204080U >> 56 << first;
    }
    return (uint32_t)(bits & ((UINT64_C(1) << count) - 1));
}

static void score_blocks(LeafScanner *scanner, LeafVisit *visit)
{
    const KdTree *tree = scanner->tree;
    const QueryGroup *group = &scanner->group;
    memset(visit->survivors, 0, sizeof visit->survivors);
    for (size_t block = 0; block < visit->blocks; block++) {
        uint32_t live = marked_for(visit, group->count, block);
        BlockStage stage = {.norms = visit->pairs + block * tree->block_size,
                            .scores = &scanner->scores[block]};
        for (size_t i = 0; i < tree->stages && live; i++) {
            stage.start = stage.end;
            stage.end = stage_end(stage.start, group->width);
            stage.limits = group->stages[i].limits;
            live = tree->embedding->kernel->score_stage(&stage, group, live);
            stage.norms += stage_size(stage.start, stage.end);
        }
        if (tree->embedding->compared_count && live)
            live = compare_codes(scanner, visit, block, live);
        for (; live; live &= live - 1) {
            visit->survivors[__builtin_ctz(live)] |= 1U << block;
            scanner->screener.confirmed++;
        }
    }
}

/* A new ranking admits too much, so it is offered the best scores first. */
static void fill_rankings(LeafScanner *scanner, const LeafVisit *visit)
{
    const Embedding *embedding = scanner->tree->embedding;
    size_t wanted = scanner->search->k + 1; /* one may be the query itself */
    unsigned all = (1U << visit->blocks) - 1;
    bool filled = false;
    for (size_t i = 0; i < scanner->group.count && wanted < visit->count; i++) {
        if (visit->survivors[i] != all || scanner->rankings[visit->queries[i]].settled)
            continue;
        queue_candidates(
            scanner, visit, i, all,
            embedding->kernel->limit_admitting(scanner->scores, visit->blocks, i, wanted));
        filled = true;
    }
    if (filled) {
        offer_candidates(scanner);
        set_limits(scanner, visit);
    }
}

/* Lists the queries for which a block passes the screen, and counts them. */
static size_t screen_leaf(LeafScanner *scanner, const LeafVisit *visit, const uint16_t *queries,
                          size_t count)
{
    const KdTree *tree = scanner->tree;
    ScreenedBlocks blocks = {(const char *)(visit->pairs + tree->screen_start), visit->blocks,
                             tree->block_size * sizeof(QuantisedPair),
                             &tree->roundings[visit->leaf]};
    uint16_t *screened = scanner->screened;
    uint8_t *marks = scanner->marks;
    screen_blocks(&scanner->screener, &scanner->batch, blocks, queries, count, marks);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t mark = marks[i];
        screened[kept] = queries[i];
        marks[kept] = mark;
        kept += mark != 0;
    }
    return kept;
}

void scan_leaf(LeafScanner *scanner, size_t leaf, const uint16_t *queries, size_t count)
{
    const KdTree *tree = scanner->tree;
    QueryGroup *group = &scanner->group;
    const float *centre = tree_box(tree, tree->order.leaves + leaf);
    LeafVisit visit = {
        .leaf = leaf, .start = leaf_start(&tree->order, leaf), .scale = tree->scales[leaf]};
    visit.count = leaf_start(&tree->order, leaf + 1) - visit.start;
    visit.blocks = (visit.count + BLOCK - 1) / BLOCK;
    visit.pairs =
        (const QuantisedPair *)tree->order.cloud.coordinates + visit.start * scanner->batch.width;

    count = screen_leaf(scanner, &visit, queries, count);
    for (size_t first = 0; first < count; first += GROUP) {
        visit.queries = scanner->screened + first;
        visit.marks = scanner->marks + first;
        group->count = SMOTE_MIN(GROUP, count - first);
        if (pace_stopping(&scanner->pace, group->count * visit.blocks * scanner->batch.width))
            break;
        tree->embedding->kernel->quantise(&scanner->batch, visit.queries, centre, visit.scale,
                                          group);
        set_limits(scanner, &visit);
        score_blocks(scanner, &visit);
        fill_rankings(scanner, &visit);
        for (size_t i = 0; i < group->count; i++)
            if (visit.survivors[i])
                queue_candidates(scanner, &visit, i, visit.survivors[i], final_limit(scanner, i));
    }
    offer_candidates(scanner);
}
