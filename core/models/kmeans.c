/*
 * Greedy k-means++ (Arthur and Vassilvitskii, 2007), then Lloyd's iterations. Every step finds each
 * point's nearest centre with the neighbour search, so thousands of clusters are affordable.
 */
#include "models/kmeans.h"

#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    /* More points than these hardly move the centres, so those are fitted on a sample. */
    SAMPLED_PER_CLUSTER = 256,
    LEAST_SAMPLED = 4096,
    RIVALS = 8, /* the nearest other candidates that each is compared with */
    MOST_ITERATIONS = 100,
};

/* An iteration that takes less than this share off the sum of squares is the last. */
static const double LEAST_IMPROVEMENT = 1e-3;

/* By position among the points. */
typedef struct Assignment {
    uint32_t *clusters;
    double *distances; /* squared, to the centre */
} Assignment;

typedef struct KMeans {
    SmoteJob *job;
    const Metric *metric;
    Points points; /* shuffled, so that the first ones are a sample */
    size_t count;
    Assignment nearest;

    /* Matrices of the centres. While seeding, candidates follow those that have been chosen. */
    double *numbers;
    uint32_t *codes;
    uint32_t *identity; /* 0, 1, 2… */

    Points *members; /* of each cluster; their rows are runs of `grouped` */
    uint32_t *grouped;
    uint32_t *votes; /* one for each code, all 0 between uses */
} KMeans;

static Points centers(const KMeans *model, size_t first, size_t count)
{
    return (Points){model->numbers, model->codes, model->identity + first, count};
}

static void place_center(const KMeans *model, size_t center, size_t row)
{
    size_t numbers = model->metric->numbers, categories = model->metric->categories;
    for (size_t j = 0; j < numbers; j++)
        model->numbers[center * numbers + j] = model->points.numbers[row * numbers + j];
    for (size_t j = 0; j < categories; j++)
        model->codes[center * categories + j] = model->points.codes[row * categories + j];
}

static Assignment assignment_new(SmoteJob *job, size_t count)
{
    return (Assignment){SMOTE_NEW(job, uint32_t, count), SMOTE_NEW(job, double, count)};
}

static void keep_nearest(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Assignment *assignment = context;
    assignment->clusters[query] = neighbors[0].position;
    assignment->distances[query] = neighbors[0].distance;
}

static void assign(const KMeans *model, Points points, Points to, Assignment assignment)
{
    knn_search(model->job, &(Search){.metric = model->metric,
                                     .references = to,
                                     .queries = points,
                                     .k = 1,
                                     .visit = keep_nearest,
                                     .context = &assignment});
}

/* The mean, since the sum of extreme distances could overflow. */
static double mean_distance(const KMeans *model)
{
    double mean = 0, share = 1 / (double)model->points.count;
    for (size_t i = 0; i < model->points.count; i++)
        mean += model->nearest.distances[i] * share;
    return mean;
}

/* Draws up to `wanted` rows, each in proportion to its squared distance. Returns how many. */
static size_t draw_candidates(const KMeans *model, uint64_t stream, size_t wanted, uint32_t *rows,
                              double *distances)
{
    double mean = mean_distance(model), reached = 0, next = random_unit(random_draw(stream, 0));
    double share = (double)wanted / (double)model->points.count;
    size_t drawn = 0;
    for (size_t i = 0, turn = 0; i < model->points.count && turn < wanted && mean > 0; i++) {
        reached += model->nearest.distances[i] / mean * share;
        if (reached > next) {
            distances[drawn] = model->nearest.distances[i];
            rows[drawn++] = model->points.rows[i];
        }
        while (reached > next && ++turn < wanted)
            next = (double)turn + random_unit(random_draw(stream, turn));
    }
    return drawn;
}

/* Zeroes a candidate's distance if an earlier candidate is much nearer than any centre. */
static void spot_rival(void *distances, size_t candidate, const Neighbor *others, size_t count)
{
    double *distance = (double *)distances + candidate;
    for (size_t i = 0; i < count; i++)
        if (others[i].position < candidate && others[i].distance < *distance / 2)
            *distance = 0;
}

/* Otherwise one batch could put two centres in one gap. Returns how many rows are left. */
static size_t drop_rivals(const KMeans *model, uint32_t *rows, double *distances, size_t count)
{
    Points candidates = {model->points.numbers, model->points.codes, rows, count};
    knn_search(model->job, &(Search){.metric = model->metric,
                                     .references = candidates,
                                     .queries = candidates,
                                     .k = RIVALS,
                                     .visit = spot_rival,
                                     .context = distances});
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (distances[i] > 0)
            rows[kept++] = rows[i];
    return kept;
}

static size_t candidates_for(size_t seeds)
{
    return 2 * seeds + 3;
}

/* Puts the candidates that shorten the distances most first, and counts those that do at all. */
static size_t rank_candidates(const KMeans *model, Assignment trial, uint32_t *rows, size_t count)
{
    double *gains = SMOTE_NEW(model->job, double, count);
    for (size_t i = 0; i < model->points.count; i++)
        if (trial.distances[i] < model->nearest.distances[i])
            gains[trial.clusters[i]] += model->nearest.distances[i] - trial.distances[i];
    uint64_t *keys = SMOTE_NEW(model->job, uint64_t, count);
    size_t useful = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = sort_key_of(-gains[i]);
        useful += gains[i] > 0;
    }
    sort_by_key(model->job, keys, rows, count);
    return useful;
}

/* Updates the distances for the new `seeds`. A point that no candidate was nearer to is spared. */
static void measure_to_seeds(const KMeans *model, Points seeds, Assignment trial)
{
    uint32_t *rows = SMOTE_NEW(model->job, uint32_t, model->points.count);
    uint32_t *positions = SMOTE_NEW(model->job, uint32_t, model->points.count);
    double *distances = model->nearest.distances;
    size_t count = 0;
    for (uint32_t i = 0; i < model->points.count; i++) {
        rows[count] = model->points.rows[i];
        positions[count] = i;
        count += trial.distances[i] < distances[i];
    }
    assign(model, (Points){model->points.numbers, model->points.codes, rows, count}, seeds, trial);
    for (size_t i = 0; i < count; i++)
        distances[positions[i]] = SMOTE_MIN(distances[positions[i]], trial.distances[i]);
}

/* Adds up to `wanted` centres after those `chosen`. Returns how many: 0 if each point is one. */
static size_t add_seeds(const KMeans *model, size_t chosen, size_t wanted, uint64_t stream)
{
    uint32_t *rows = SMOTE_NEW(model->job, uint32_t, candidates_for(wanted));
    double *distances = SMOTE_NEW(model->job, double, candidates_for(wanted));
    size_t drawn = draw_candidates(model, stream, candidates_for(wanted), rows, distances);
    drawn = drop_rivals(model, rows, distances, drawn);
    if (drawn == 0)
        return 0;
    for (size_t i = 0; i < drawn; i++)
        place_center(model, chosen + i, rows[i]);
    Assignment trial = assignment_new(model->job, model->points.count);
    assign(model, model->points, centers(model, chosen, drawn), trial);

    size_t useful = rank_candidates(model, trial, rows, drawn), kept = SMOTE_MIN(useful, wanted);
    for (size_t i = 0; i < kept; i++)
        place_center(model, chosen + i, rows[i]);
    measure_to_seeds(model, centers(model, chosen, kept), trial);
    return kept;
}

/* Centres come in growing batches, since one at a time would need a pass for each. */
static size_t choose_seeds(const KMeans *model, uint64_t stream)
{
    place_center(model, 0, model->points.rows[0]);
    assign(model, model->points, centers(model, 0, 1), model->nearest);
    size_t chosen = 1;
    for (size_t added = 1; added > 0 && chosen < model->count; chosen += added) {
        SmoteMark mark = smote_mark(model->job);
        size_t wanted = SMOTE_MAX(1, SMOTE_MIN(chosen / 3, (model->count - chosen) / 2));
        added = add_seeds(model, chosen, wanted, random_draw(stream, chosen));
        smote_release(model->job, mark);
    }
    return chosen;
}

/* Gives each empty cluster the farthest point that its own cluster can spare. */
static void fill_empty_clusters(const KMeans *model)
{
    SmoteMark mark = smote_mark(model->job);
    size_t count = model->points.count;
    uint64_t *keys = SMOTE_NEW(model->job, uint64_t, count);
    uint32_t *farthest = SMOTE_NEW(model->job, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key_of(-model->nearest.distances[i]);
        farthest[i] = i;
    }
    sort_by_key(model->job, keys, farthest, count);

    uint32_t *clusters = model->nearest.clusters;
    for (uint32_t cluster = 0; cluster < model->count; cluster++) {
        for (; model->members[cluster].count == 0; farthest++) {
            Points *donor = &model->members[clusters[*farthest]];
            if (donor->count == 1)
                continue;
            donor->count--;
            model->members[cluster].count++;
            clusters[*farthest] = cluster;
        }
    }
    smote_release(model->job, mark);
}

static void group_members(const KMeans *model)
{
    const Points *points = &model->points;
    size_t occupied = 0;
    for (size_t i = 0; i < model->count; i++)
        model->members[i].count = 0;
    for (size_t i = 0; i < points->count; i++)
        occupied += model->members[model->nearest.clusters[i]].count++ == 0;
    if (occupied < model->count)
        fill_empty_clusters(model);

    for (size_t i = 0, start = 0; i < model->count; i++) {
        size_t size = model->members[i].count;
        model->members[i] = (Points){points->numbers, points->codes, model->grouped + start, 0};
        start += size;
    }
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(model->job, i);
        Points *members = &model->members[model->nearest.clusters[i]];
        model->grouped[(size_t)(members->rows - model->grouped) + members->count++] =
            points->rows[i];
    }
}

static uint32_t commonest_code(const KMeans *model, const Points *members, size_t category)
{
    size_t width = model->metric->categories;
    uint32_t best = members->codes[members->rows[0] * width + category];
    for (size_t i = 0; i < members->count; i++) {
        smote_check_step(model->job, i + 1);
        uint32_t code = members->codes[members->rows[i] * width + category];
        if (++model->votes[code] > model->votes[best])
            best = code;
    }
    for (size_t i = 0; i < members->count; i++)
        model->votes[members->codes[members->rows[i] * width + category]] = 0;
    return best;
}

/* Sums differences from the first member, which is exact for a constant and cannot overflow. */
static void move_center(const KMeans *model, size_t cluster)
{
    const Points *members = &model->members[cluster];
    size_t width = model->metric->numbers, categories = model->metric->categories;
    const double *first = members->numbers + members->rows[0] * width;
    double *restrict center = model->numbers + cluster * width;
    double share = 1 / (double)members->count;
    place_center(model, cluster, members->rows[0]);
    for (size_t i = 1; i < members->count; i++) {
        smote_check_step(model->job, i);
        const double *member = members->numbers + members->rows[i] * width;
        for (size_t j = 0; j < width; j++)
            center[j] += (member[j] - first[j]) * share;
    }
    for (size_t j = 0; j < categories; j++)
        model->codes[cluster * categories + j] = commonest_code(model, members, j);
}

/* One of Lloyd's iterations, from the first `placed` centres. */
static void iterate(const KMeans *model, size_t placed)
{
    assign(model, model->points, centers(model, 0, placed), model->nearest);
    group_members(model);
    for (size_t cluster = 0; cluster < model->count; cluster++) {
        smote_check_step(model->job, cluster * 16);
        move_center(model, cluster);
    }
}

static void fit(const KMeans *model, uint64_t stream)
{
    iterate(model, choose_seeds(model, stream));
    for (size_t i = 1; i < MOST_ITERATIONS; i++) {
        double before = mean_distance(model);
        iterate(model, model->count);
        if (mean_distance(model) >= before * (1 - LEAST_IMPROVEMENT))
            return;
    }
}

static void put_central_points_first(const KMeans *model)
{
    Points all_centers = centers(model, 0, model->count);
    for (size_t cluster = 0; cluster < model->count; cluster++) {
        const Points *members = &model->members[cluster];
        uint32_t *rows = model->grouped + (members->rows - model->grouped);
        double least = 0;
        for (size_t i = 0; i < members->count; i++) {
            smote_check_step(model->job, (size_t)(rows + i - model->grouped));
            double distance = knn_distance(model->metric, members, i, &all_centers, cluster);
            if (i > 0 && distance >= least)
                continue;
            least = distance;
            uint32_t row = rows[i];
            rows[i] = rows[0];
            rows[0] = row;
        }
    }
}

static size_t code_limit(SmoteJob *job, const Points *points, size_t categories)
{
    uint32_t highest = 0;
    for (size_t i = 0; i < points->count && categories > 0; i++) {
        smote_check_step(job, i);
        for (size_t j = 0; j < categories; j++)
            highest = SMOTE_MAX(highest, points->codes[points->rows[i] * categories + j]);
    }
    return (size_t)highest + 1;
}

Points *kmeans(SmoteJob *job, const Metric *metric, const Points *points, size_t count,
               uint64_t stream)
{
    KMeans model = {.job = job,
                    .metric = metric,
                    .count = count,
                    .members = SMOTE_NEW(job, Points, count),
                    .grouped = SMOTE_NEW(job, uint32_t, points->count)};
    SmoteMark mark = smote_mark(job);
    size_t room = count + candidates_for(count / 3 + 1);
    model.numbers = SMOTE_NEW(job, double, room * metric->numbers);
    model.codes = SMOTE_NEW(job, uint32_t, room * metric->categories);
    model.identity = SMOTE_NEW(job, uint32_t, room);
    for (uint32_t i = 0; i < room; i++)
        model.identity[i] = i;
    model.votes = SMOTE_NEW(job, uint32_t, code_limit(job, points, metric->categories));
    model.nearest = assignment_new(job, points->count);

    size_t sampled =
        SMOTE_MIN(points->count, SMOTE_MAX(LEAST_SAMPLED, SAMPLED_PER_CLUSTER * count));
    uint32_t *rows = SMOTE_NEW(job, uint32_t, points->count);
    memcpy(rows, points->rows, points->count * sizeof *rows);
    random_shuffle(job, random_draw(stream, 0), rows, points->count, sampled);
    model.points = (Points){points->numbers, points->codes, rows, sampled};
    fit(&model, stream);
    if (sampled < points->count) {
        model.points.count = points->count;
        iterate(&model, count);
    }
    put_central_points_first(&model);
    smote_release(job, mark);
    return model.members;
}
