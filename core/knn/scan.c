#include "knn/scan.h"

#include "knn/exact.h"
#include "support/memory.h"

/* Beyond any score. */
static const float MOST_LIMIT = 0x1.8p30F;
static const int32_t ALREADY_NOMINATED = INT32_MAX;

/* A group of queries at a leaf. */
typedef struct Visit {
    const uint16_t *queries;
    size_t start, count, blocks;
    float scale;
    uint32_t survivors[MOST_BLOCKS]; /* a bit for each query */
} Visit;

Scanner *scanner_new(SmoteJob *job, const Tree *tree, size_t most_queries, int worker)
{
    const Search *search = tree->embedding->search;
    size_t width = tree->embedding->width;
    Scanner *scanner = SMOTE_NEW(job, Scanner, 1);
    scanner->tree = tree;
    scanner->pace = (Pace){.job = job, .worker = worker};
    scanner->batch = (Batch){.reaches = SMOTE_NEW(job, float, most_queries),
                             .width = width,
                             .farthest = search->farthest};
    scanner->rows = SMOTE_NEW(job, uint32_t, most_queries);
    scanner->norms = SMOTE_NEW(job, float, most_queries);
    scanner->rankings = SMOTE_NEW(job, Neighbor, most_queries * search->k);
    scanner->group = (Group){.width = width,
                             .coordinates = SMOTE_NEW(job, Quantum, GROUP * width),
                             .checkpoints = SMOTE_NEW(job, Checkpoint, tree->stages)};
    for (size_t i = 0; i < GROUP; i++)
        scanner->group.steps[i] = 1;
    scanner->scores = SMOTE_NEW(job, BlockScores, tree->leaf_blocks);
    return scanner;
}

static Neighbor *ranking_of(const Scanner *scanner, size_t query)
{
    return scanner->rankings + query * scanner->tree->embedding->search->k;
}

static void update_reach(Scanner *scanner, size_t query)
{
    scanner->batch.reaches[query] = embedding_reach(
        scanner->tree->embedding, ranking_of(scanner, query)->distance, scanner->norms[query]);
}

void scanner_start(Scanner *scanner, const Cloud *queries, size_t first, size_t count)
{
    const Embedding *embedding = scanner->tree->embedding;
    const Search *search = embedding->search;
    scanner->batch.coordinates = queries->coordinates + first * queries->width;
    scanner->positions = queries->positions + first;
    for (size_t i = 0; i < count; i++)
        scanner->rows[i] = search->queries.rows[scanner->positions[i]];
    for (size_t i = 0; i < count; i++) {
        prefetch_row(search->metric, &search->queries, scanner->rows[i]);
        scanner->norms[i] =
            embedding_norm(embedding, scanner->batch.coordinates + i * queries->width);
        ranking_start(search, ranking_of(scanner, i));
        update_reach(scanner, i);
    }
}

void scanner_finish(Scanner *scanner, size_t count)
{
    const Search *search = scanner->tree->embedding->search;
    for (size_t i = 0; i < count && !pace_stopping(&scanner->pace, 64 * search->k); i++)
        ranking_finish(search, ranking_of(scanner, i), scanner->positions[i]);
}

/* Nominees wait for this so that their rows are fetched from memory together. */
static void offer_nominees(Scanner *scanner)
{
    const Search *search = scanner->tree->embedding->search;
    const Points *references = &search->references;
    const Nominee *nominees = scanner->nominees;
    size_t count = scanner->nominee_count;
    scanner->nominee_count = 0;
    if (pace_stopping(&scanner->pace, count * distance_work(search->metric)))
        return;
    for (size_t i = 0; i < count; i++)
        prefetch_row(search->metric, references, references->rows[nominees[i].position]);
    for (size_t i = 0; i < count;) {
        uint32_t query = nominees[i].query;
        Neighbor *ranking = ranking_of(scanner, query);
        bool improved = false;
        for (; i < count && nominees[i].query == query; i++)
            improved |= ranking_offer(search, ranking, scanner->rows[query], nominees[i].position);
        if (improved)
            update_reach(scanner, query);
    }
}

static void nominate(Scanner *scanner, const Visit *visit, size_t block, size_t member,
                     int32_t limit)
{
    const Embedding *embedding = scanner->tree->embedding;
    const uint32_t *positions =
        scanner->tree->partition.cloud.positions + visit->start + block * BLOCK;
    int32_t *scores = scanner->scores[block][member];
    uint64_t lanes = embedding->kernel->within(scores, limit);
    size_t used = visit->count - block * BLOCK;
    if (used < BLOCK)
        lanes &= (UINT64_C(1) << used) - 1;
    if (scanner->nominee_count > MOST_NOMINEES - BLOCK)
        offer_nominees(scanner);
    Nominee *next = scanner->nominees + scanner->nominee_count;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctzll(lanes);
        __builtin_prefetch(embedding->search->references.rows + positions[lane]);
        *next++ = (Nominee){visit->queries[member], positions[lane]};
        scores[lane] = ALREADY_NOMINATED;
    }
    scanner->nominee_count = (size_t)(next - scanner->nominees);
}

/* Turns each query's reach into the highest score that a reference within it could have. */
static void set_limits(Scanner *scanner, const Visit *visit)
{
    const Embedding *embedding = scanner->tree->embedding;
    const Group *group = &scanner->group;
    size_t stages = scanner->tree->stages;
    float norm_weight = (float)(embedding->rounding - search_sign(embedding->search));
    float grid_error = 1.02F * sqrtf((float)group->width);
    const Float4 most = {MOST_LIMIT, MOST_LIMIT, MOST_LIMIT, MOST_LIMIT};
    for (size_t i = 0; i < group->count; i += 4) {
        Float4 reaches, steps = *(const Float4 *)(group->steps + i);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            reaches[lane] =
                scanner->batch.reaches[visit->queries[SMOTE_MIN(i + lane, group->count - 1)]];
        reaches = reaches * (visit->scale / steps) + grid_error;
        for (size_t stage = 0; stage < stages; stage++) {
            Checkpoint *checkpoint = &group->checkpoints[stage];
            Float4 norms = *(const Float4 *)(checkpoint->norms + i);
            Float4 limits = (reaches * absolute4(reaches) + norm_weight * norms) * steps / 2 + 1;
            /* Part of a distance cannot show that the whole is too short. */
            if (scanner->batch.farthest && stage + 1 < stages)
                limits = most;
            limits = greatest4(least4(limits, most), -most);
            *(Int4 *)(checkpoint->limits + i) = __builtin_convertvector(limits, Int4);
        }
    }
}

static void sift_blocks(Scanner *scanner, Visit *visit)
{
    const Tree *tree = scanner->tree;
    const Group *group = &scanner->group;
    size_t width = group->width;
    Stage stage = {.norms = (const Pair *)tree->partition.cloud.coordinates + visit->start * width};
    for (size_t block = 0; block < visit->blocks; block++) {
        uint32_t live = UINT32_MAX >> (GROUP - group->count);
        const Checkpoint *checkpoint = group->checkpoints;
        stage.scores = &scanner->scores[block];
        for (stage.start = 0; stage.start < width; stage.start = stage.end, checkpoint++) {
            stage.end = stage_end(stage.start, width);
            stage.limits = checkpoint->limits;
            if (live)
                live = tree->embedding->kernel->sift(&stage, group, live);
            stage.norms += stage_size(stage.start, stage.end);
        }
        visit->survivors[block] = live;
    }
}

/* A ranking that is not full admits anything, so it is offered the best scores first. */
static void fill_rankings(Scanner *scanner, const Visit *visit)
{
    const Embedding *embedding = scanner->tree->embedding;
    size_t wanted = embedding->search->k + 1; /* one may be the query itself */
    uint32_t members = wanted <= BLOCK ? UINT32_MAX : 0;
    for (size_t block = 0; block < visit->blocks; block++)
        members &= visit->survivors[block];
    bool filled = false;
    for (; members; members &= members - 1) {
        size_t member = (size_t)__builtin_ctz(members);
        if (ranking_of(scanner, visit->queries[member])->position != NO_POSITION)
            continue;
        int32_t limit = embedding->kernel->cut(scanner->scores, visit->blocks, member, wanted);
        for (size_t block = 0; block < visit->blocks; block++)
            nominate(scanner, visit, block, member, limit);
        filled = true;
    }
    if (filled) {
        offer_nominees(scanner);
        set_limits(scanner, visit);
    }
}

void scan_leaf(Scanner *scanner, size_t leaf, const uint16_t *queries, size_t count)
{
    const Tree *tree = scanner->tree;
    Group *group = &scanner->group;
    const float *centre = tree_box(tree, tree->partition.leaves + leaf);
    const int32_t *limits = group->checkpoints[tree->stages - 1].limits;
    Visit visit = {.start = leaf_start(&tree->partition, leaf), .scale = tree->scales[leaf]};
    visit.count = leaf_start(&tree->partition, leaf + 1) - visit.start;
    visit.blocks = (visit.count + BLOCK - 1) / BLOCK;

    for (size_t first = 0; first < count; first += GROUP) {
        visit.queries = queries + first;
        group->count = SMOTE_MIN(GROUP, count - first);
        if (pace_stopping(&scanner->pace, group->count * visit.blocks * group->width))
            break;
        tree->embedding->kernel->quantise(&scanner->batch, visit.queries, centre, visit.scale,
                                          group);
        set_limits(scanner, &visit);
        sift_blocks(scanner, &visit);
        fill_rankings(scanner, &visit);
        for (size_t block = 0; block < visit.blocks; block++)
            for (uint32_t members = visit.survivors[block]; members; members &= members - 1) {
                size_t member = (size_t)__builtin_ctz(members);
                nominate(scanner, &visit, block, member, limits[member]);
            }
    }
    offer_nominees(scanner);
}
