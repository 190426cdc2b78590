/* Boxes are measured afterwards, so a poor split costs time but never an answer. */
#include "knn/kd_order.h"

#include "support/memory.h"
#include "support/pace.h"
#include "support/sort.h"
#include "support/vector.h"

enum {
    AXIS_SAMPLE = 32,
    MOST_PIVOT_SAMPLE = 63,
    MOST_PASSES = 24,
    RUN = 64,
    SUBTREES_PER_WORKER = 4,
};

typedef struct PointRange {
    size_t start, end;
} PointRange;

/* Points on the wrong side of a pivot, in the order in which they were met. */
typedef struct Misplaced {
    uint32_t places[RUN];
    size_t next, count;
} Misplaced;

typedef struct NodeSplitting {
    SmoteJob *job;
    const KdOrder *order;
    int level;
    bool to_the_leaves;
} NodeSplitting;

static const float *sample_point(const PointCloud *cloud, PointRange range, size_t index,
                                 size_t count)
{
    size_t place = range.start + (2 * index + 1) * (range.end - range.start) / (2 * count);
    return cloud->coordinates + place * cloud->width;
}

/* By mean absolute deviation, which heavy tails sway less than they do a variance. */
static uint32_t widest_axis(const PointCloud *cloud, PointRange range)
{
    const float *sample[AXIS_SAMPLE];
    for (size_t i = 0; i < AXIS_SAMPLE; i++)
        sample[i] = sample_point(cloud, range, i, AXIS_SAMPLE);
    uint32_t widest = 0;
    float most = 0;
    for (uint32_t axis = 0; axis < cloud->width; axis += 4) {
        Float4 mean = {0}, spread = {0};
        for (size_t i = 0; i < AXIS_SAMPLE; i++)
            mean += *(const Float4 *)(sample[i] + axis) * (1.0F / AXIS_SAMPLE);
        for (size_t i = 0; i < AXIS_SAMPLE; i++)
            spread += absolute4(*(const Float4 *)(sample[i] + axis) - mean);
        for (uint32_t lane = 0; lane < 4; lane++)
            if (spread[lane] > most) {
                most = spread[lane];
                widest = axis + lane;
            }
    }
    return widest;
}

/* Estimates the value that belongs at `target`, erring inwards so that little is left to do. */
static float choose_pivot(const PointCloud *cloud, PointRange range, size_t axis, size_t target)
{
    size_t size = range.end - range.start, count = SMOTE_MIN(size / 32 + 3, MOST_PIVOT_SAMPLE);
    float values[MOST_PIVOT_SAMPLE] = {0};
    for (size_t i = 0; i < count; i++) {
        float carried = sample_point(cloud, range, i, count)[axis];
        for (size_t j = 0; j < i; j++) {
            float low = SMOTE_MIN(values[j], carried);
            carried = SMOTE_MAX(values[j], carried);
            values[j] = low;
        }
        values[i] = carried;
    }
    size_t margin = count / 16;
    return values[margin + (target - range.start) * (count - 2 * margin) / size];
}

static inline void swap_points(PointCloud cloud, size_t a, size_t b)
{
    Float4 *first = (Float4 *)(cloud.coordinates + a * cloud.width);
    Float4 *second = (Float4 *)(cloud.coordinates + b * cloud.width);
    for (size_t i = 0; i < cloud.width / 4; i++) {
        Float4 coordinates = first[i];
        first[i] = second[i];
        second[i] = coordinates;
    }
    uint32_t position = cloud.positions[a];
    cloud.positions[a] = cloud.positions[b];
    cloud.positions[b] = position;
}

/*
 * Moves values under the pivot before the place returned, and those over it after; equal ones go
 * either way. Listing the misplaced first avoids branches (Edelkamp and Weiss, BlockQuicksort,
 * 2016).
 */
static size_t partition_by_pivot(PointCloud cloud, PointRange range, size_t axis, float pivot,
                                 Pace *pace)
{
    const float *values = cloud.coordinates + axis;
    size_t low = range.start, high = range.end;
    Misplaced left = {0}, right = {0};
    while (low < high && !pace_stopping(pace, RUN * cloud.width)) {
        size_t run = SMOTE_MIN(RUN, high - low), found = 0;
        if (left.next == left.count) {
            for (; run > 0; run--, low++) {
                left.places[found] = (uint32_t)low;
                found += values[low * cloud.width] >= pivot;
            }
            left.next = 0;
            left.count = found;
        } else {
            for (; run > 0; run--) {
                right.places[found] = (uint32_t)--high;
                found += values[high * cloud.width] <= pivot;
            }
            right.next = 0;
            right.count = found;
        }
        for (size_t i = SMOTE_MIN(left.count - left.next, right.count - right.next); i > 0; i--)
            swap_points(cloud, left.places[left.next++], right.places[right.next++]);
    }
    while (left.count > left.next)
        swap_points(cloud, left.places[--left.count], --low);
    while (right.count > right.next)
        swap_points(cloud, right.places[--right.count], low++);
    return low;
}

static void split(const NodeSplitting *splitting, size_t node, int level, Pace *pace)
{
    const KdOrder *order = splitting->order;
    const PointCloud *cloud = &order->cloud;
    if (level == order->depth || pace_stopping(pace, AXIS_SAMPLE * cloud->width))
        return;
    size_t leaves = order->leaves >> level, first = node * leaves - order->leaves;
    PointRange range = {leaf_start(order, first), leaf_start(order, first + leaves)};
    size_t middle = leaf_start(order, first + leaves / 2);
    size_t axis = order->axes[node] = widest_axis(cloud, range);

    for (int pass = 0; pass < MOST_PASSES && range.start < middle && middle < range.end; pass++) {
        size_t place =
            partition_by_pivot(*cloud, range, axis, choose_pivot(cloud, range, axis, middle), pace);
        *(place < middle ? &range.start : &range.end) = place;
    }
    if (splitting->to_the_leaves) {
        split(splitting, 2 * node, level + 1, pace);
        split(splitting, 2 * node + 1, level + 1, pace);
    }
}

static void split_node(void *context, size_t task, int worker)
{
    const NodeSplitting *splitting = context;
    Pace pace = {.job = splitting->job, .worker = worker};
    split(splitting, ((size_t)1 << splitting->level) + task, splitting->level, &pace);
}

KdOrder kd_order_as_given(PointCloud cloud, size_t most_blocks)
{
    KdOrder order = {.cloud = cloud, .leaves = 1};
    for (; order.leaves * most_blocks * BLOCK < cloud.count; order.depth++)
        order.leaves *= 2;
    return order;
}

KdOrder kd_order(SmoteJob *job, PointCloud cloud, size_t most_blocks)
{
    KdOrder order = kd_order_as_given(cloud, most_blocks);
    order.axes = SMOTE_NEW(job, uint32_t, order.leaves);

    int workers = smote_workers(job, (double)(cloud.count * cloud.width) * order.depth / 2);
    NodeSplitting splitting = {.job = job, .order = &order};
    for (; splitting.level < order.depth && !splitting.to_the_leaves; splitting.level++) {
        size_t nodes = (size_t)1 << splitting.level;
        splitting.to_the_leaves = nodes >= (size_t)workers * SUBTREES_PER_WORKER;
        smote_parallel(job, workers, nodes, split_node, &splitting);
    }
    return order;
}

/* Brings point `sources[i]` to place i, a cycle at a time. Spoils `sources`. */
static void rearrange(SmoteJob *job, const PointCloud *cloud, uint32_t *sources)
{
    size_t width = cloud->width, bytes = width * sizeof(float), moved = 0;
    float *held = smote_alloc(job, 1, bytes);
    for (uint32_t start = 0; start < cloud->count; start++) {
        if (sources[start] == start)
            continue;
        uint32_t place = start, position = cloud->positions[start];
        memcpy(held, cloud->coordinates + start * width, bytes);
        for (uint32_t from; (from = sources[place]) != start; place = from) {
            smote_check_step(job, ++moved * 16);
            memcpy(cloud->coordinates + place * width, cloud->coordinates + from * width, bytes);
            cloud->positions[place] = cloud->positions[from];
            sources[place] = place;
        }
        memcpy(cloud->coordinates + place * width, held, bytes);
        cloud->positions[place] = position;
        sources[place] = place;
    }
}

void sort_cloud(SmoteJob *job, const PointCloud *cloud, uint64_t *keys)
{
    SmoteMark mark = smote_mark(job);
    uint32_t *sources = SMOTE_NEW(job, uint32_t, cloud->count);
    for (uint32_t i = 0; i < cloud->count; i++)
        sources[i] = i;
    sort_by_key(job, keys, sources, cloud->count);
    rearrange(job, cloud, sources);
    smote_release(job, mark);
}
