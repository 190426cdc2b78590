#include "samplers/growth.h"

#include "samplers/apportion.h"
#include "support/random.h"

/* Each class has a stream of random numbers for each of these. */
enum {
    STREAM_QUOTAS,
    STREAM_PARTNERS,
    STREAM_GAPS
};

static void list_growths(Growths *growths, const size_t *targets, Scope scope,
                         const SamplerOptions *options)
{
    const Sample *sample = growths->sample;
    const Table *table = sample->table;
    double rows_made = 0;
    for (size_t i = 0; i < table->class_count; i++) {
        size_t wanted = targets[i] - SMOTE_MIN(targets[i], sample->class_sizes[i]);
        bool too_small = scope != SCOPE_COPIES && class_is_too_small(sample, targets, i);
        if (!too_small || options->small_classes == SMALL_CLASSES_COPY)
            rows_made += (double)wanted;
        if (wanted == 0 || too_small)
            continue;
        growths->grown[i] = true;
        *growths->end++ =
            (Growth){.class_id = (ClassId)i,
                     .wanted = wanted,
                     .stream = random_draw((uint64_t)options->seed, table->classes[i].hash)};
    }
    targets_check_rows_made(table->job, rows_made);
}

static void load_members(Growths *growths, Scope scope, int scale)
{
    Frame *frame = frame_load(growths->sample, scope == SCOPE_WHOLE_TABLE ? NULL : growths->grown);
    Points all = frame_points(frame);
    const Points *members = frame_points_by_class(frame, growths->grown);
    Metric metric = {0};
    if (scope == SCOPE_WHOLE_TABLE)
        metric = space_learn(frame, &all, scale).metric;
    for (Growth *growth = growths->first; growth < growths->end; growth++) {
        growth->members = growth->bases = members[growth->class_id];
        if (scope == SCOPE_OWN_CLASS)
            metric = space_learn(frame, &growth->members, scale).metric;
        growth->metric = metric;
    }
    growths->frame = frame;
}

Growths growths_begin(Sample *sample, const size_t *targets, Scope scope,
                      const SamplerOptions *options)
{
    const Table *table = sample->table;
    if (scope != SCOPE_COPIES && options->small_classes == SMALL_CLASSES_ERROR)
        small_classes_refuse(sample, targets);
    Growths growths = {.sample = sample,
                       .grown = SMOTE_NEW(table->job, bool, table->class_count),
                       .first = SMOTE_NEW(table->job, Growth, table->class_count)};
    growths.end = growths.first;
    list_growths(&growths, targets, scope, options);
    if (growths.end > growths.first) {
        if (scope != SCOPE_COPIES && options->rules == RULES_ALL)
            rules_adopt(sample, growths.grown);
        load_members(&growths, scope, options->scale);
    }
    /* Only now, so that the frame holds none of the copies. */
    if (scope != SCOPE_COPIES && options->small_classes == SMALL_CLASSES_COPY)
        small_classes_copy(sample, targets);
    return growths;
}

/* Each member's weight, or NULL if they have none above 0. */
static uint32_t *weights_of_members(SmoteJob *job, const Points *members, const uint16_t *weights)
{
    size_t first = 0;
    while (weights && first < members->count && weights[members->rows[first]] == 0)
        first++;
    if (!weights || first == members->count)
        return NULL;
    uint32_t *own = SMOTE_NEW(job, uint32_t, members->count);
    for (size_t i = first; i < members->count; i++)
        own[i] = weights[members->rows[i]];
    return own;
}

bool growth_choose_bases(const Growths *growths, Growth *growth, const uint16_t *weights)
{
    SmoteJob *job = growths->sample->table->job;
    const Points *members = &growth->members;
    uint32_t *own_weights = weights_of_members(job, members, weights);
    bool weighted = own_weights != NULL;
    uint32_t *quotas = apportion(job, growth->wanted, own_weights, members->count,
                                 random_draw(growth->stream, STREAM_QUOTAS));
    smote_free(job, own_weights);

    uint32_t *bases = SMOTE_NEW(job, uint32_t, members->count), made = 0;
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        smote_check_step(job, i);
        if (quotas[i] == 0)
            continue;
        made += quotas[i];
        quotas[count] = made;
        for (size_t j = 0, k = growth->partner_count; j < k; j++)
            growth->partners[count * k + j] = growth->partners[i * k + j];
        bases[count++] = members->rows[i];
    }
    growth->bases = (Points){members->numbers, members->codes, bases, count};
    growth->quota_ends = quotas;
    return weighted;
}

typedef struct PartnerSearch {
    Growth *growth;
    const uint32_t *candidates;
} PartnerSearch;

static void keep_partners(void *context, size_t base, const Neighbor *neighbors, size_t count)
{
    const PartnerSearch *search = context;
    uint32_t *partners = search->growth->partners + base * search->growth->partner_count;
    for (size_t i = 0; i < count; i++)
        partners[i] = search->candidates[neighbors[i].position];
}

void growth_make_room_for_partners(const Growths *growths, Growth *growth, size_t candidates,
                                   size_t k)
{
    SmoteJob *job = growths->sample->table->job;
    smote_free(job, growth->partners);
    growth->partner_count = SMOTE_MIN(k, candidates - 1);
    growth->partners = SMOTE_NEW(job, uint32_t, growth->bases.count * growth->partner_count);
}

const NeighborLists *growths_partners(const Growths *growths)
{
    const Table *table = growths->sample->table;
    NeighborLists *partners = SMOTE_NEW(table->job, NeighborLists, table->class_count);
    for (const Growth *growth = growths->first; growth < growths->end; growth++)
        partners[growth->class_id] = (NeighborLists){growth->partners, growth->partner_count};
    return partners;
}

void growth_choose_partners(const Growths *growths, Growth *growth, const Points *candidates,
                            size_t k)
{
    SmoteJob *job = growths->sample->table->job;
    growth_make_room_for_partners(growths, growth, candidates->count, k);
    knn_search(job, &(Search){.metric = &growth->metric,
                              .references = *candidates,
                              .queries = growth->bases,
                              .k = growth->partner_count,
                              .visit = keep_partners,
                              .context = &(PartnerSearch){growth, candidates->rows}});
}

/* Loads every base and partner, and sets `parent_of_point` for them. */
static Parents *load_parents(const Growths *growths, uint32_t *parent_of_point)
{
    SmoteJob *job = growths->sample->table->job;
    for (const Growth *growth = growths->first; growth < growths->end; growth++) {
        for (size_t i = 0; i < growth->bases.count; i++) {
            smote_check_step(job, i);
            parent_of_point[growth->bases.rows[i]] = 1;
            for (size_t j = 0; j < growth->partner_count; j++)
                parent_of_point[growth->partners[i * growth->partner_count + j]] = 1;
        }
    }
    return parents_of_points(growths->frame, parent_of_point);
}

/* Takes over the growth's partners, turning them from points into parents. */
static Lineage lineage_of(const Growths *growths, const Growth *growth,
                          const uint32_t *parent_of_point)
{
    const Frame *frame = growths->frame;
    SmoteJob *job = frame->sample->table->job;
    uint32_t *bases = SMOTE_NEW(job, uint32_t, growth->bases.count);
    bool *steps_away = growths->steps_away ? SMOTE_NEW(job, bool, growth->bases.count) : NULL;
    for (size_t i = 0; i < growth->bases.count; i++) {
        bases[i] = parent_of_point[growth->bases.rows[i]];
        if (steps_away)
            steps_away[i] = growths->steps_away[growth->bases.rows[i]];
    }
    for (size_t i = 0; i < growth->bases.count * growth->partner_count; i++) {
        smote_check_step(job, i);
        uint32_t point = growth->partners[i];
        bool foreign = frame->classes[point] != growth->class_id;
        growth->partners[i] = parent_of_point[point] | (foreign ? FOREIGN_PARTNER : 0);
    }
    return (Lineage){.bases = bases,
                     .quota_ends = growth->quota_ends,
                     .partners = growth->partners,
                     .steps_away = steps_away,
                     .out_step = growths->out_step,
                     .base_count = growth->bases.count,
                     .partner_count = growth->partner_count,
                     .displacement = growth->displacement,
                     .partner_stream = random_draw(growth->stream, STREAM_PARTNERS),
                     .gap_stream = random_draw(growth->stream, STREAM_GAPS)};
}

void growths_finish(Growths *growths)
{
    Frame *frame = growths->frame;
    if (!frame)
        return;
    SmoteJob *job = growths->sample->table->job;
    frame_free_features(frame);
    smote_free(job, frame->order);
    uint32_t *parent_of_point = SMOTE_NEW(job, uint32_t, frame->count);
    const Parents *parents = load_parents(growths, parent_of_point);
    for (const Growth *growth = growths->first; growth < growths->end; growth++)
        offspring_add(growths->sample, growth->class_id, parents,
                      lineage_of(growths, growth, parent_of_point));
    smote_free(job, parent_of_point);
}
