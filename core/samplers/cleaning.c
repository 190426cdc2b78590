#include "samplers/cleaning.h"

#include "support/random.h"

Cleaning cleaning_begin(Sample *sample, int classes, int scale)
{
    const Table *table = sample->table;
    require_several_classes(table, sample->class_sizes, false);
    table_require_features(table);
    Cleaning cleaning = {.sample = sample,
                         .job = table->job,
                         .mark = smote_mark(table->job),
                         .minority = smallest_class(table, sample->class_sizes)};
    cleaning.frame = frame_load(sample, NULL);
    cleaning.everyone = frame_points(cleaning.frame);
    cleaning.classes = cleaning.frame->ordered_classes;
    cleaning.metric = space_learn(cleaning.frame, &cleaning.everyone, scale).metric;
    cleaning.removed = SMOTE_NEW(table->job, bool, cleaning.everyone.count);
    cleaning.cleaned = SMOTE_NEW(table->job, bool, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        cleaning.cleaned[i] = classes == CLASSES_NOT_MINORITY
                                  ? i != cleaning.minority
                                  : classes == CLASSES_ALL || sample->class_sizes[i] > 1;
    return cleaning;
}

size_t *cleaning_class_sizes(const Cleaning *cleaning)
{
    size_t *sizes = SMOTE_NEW(cleaning->job, size_t, cleaning->sample->table->class_count);
    for (size_t position = 0; position < cleaning->everyone.count; position++)
        sizes[cleaning->classes[position]] += !cleaning->removed[position];
    return sizes;
}

const bool *cleaning_exclusions(const Cleaning *cleaning)
{
    return memchr(cleaning->removed, true, cleaning->everyone.count) ? cleaning->removed : NULL;
}

void cleaning_refuse_erasure(const Cleaning *cleaning, const char *method, const char *remedy)
{
    const Table *table = cleaning->sample->table;
    const size_t *sizes = cleaning_class_sizes(cleaning);
    for (size_t i = 0; i < table->class_count; i++) {
        if (sizes[i] > 0 || cleaning->sample->class_sizes[i] == 0)
            continue;
        const char *name = table_quote_class(table, (ClassId)i);
        /* Among many small partitions this is bound to happen, and no option would avoid it. */
        if (!cleaning->sample->source_rows)
            smote_fail(cleaning->job, SMOTE_BAD_DATA,
                       "%s would remove every row of class %s" SMOTE_REMEDY "%s", method, name,
                       remedy);
        smote_notice(
            cleaning->job,
            "%s would remove every row of class %s from a partition, so there it keeps them",
            method, name);
    }
    for (size_t position = 0; position < cleaning->everyone.count; position++)
        cleaning->removed[position] &= sizes[cleaning->classes[position]] > 0;
}

void cleaning_finish(const Cleaning *cleaning)
{
    for (size_t position = 0; position < cleaning->everyone.count; position++) {
        smote_check_step(cleaning->job, position);
        if (cleaning->removed[position])
            sample_drop(cleaning->sample,
                        frame_row(cleaning->frame, cleaning->everyone.rows[position]));
    }
    smote_release(cleaning->job, cleaning->mark);
}

uint32_t *cleaning_shuffled(const Cleaning *cleaning, int64_t seed)
{
    size_t count = cleaning->everyone.count;
    uint32_t *positions = SMOTE_NEW(cleaning->job, uint32_t, count);
    for (uint32_t position = 0; position < count; position++)
        positions[position] = position;
    random_shuffle(cleaning->job, (uint64_t)seed, positions, count, count);
    return positions;
}

const KnnIndex *cleaning_index(const Cleaning *cleaning, size_t passes)
{
    return knn_index_new(cleaning->job, &cleaning->metric, &cleaning->everyone,
                         passes * cleaning->everyone.count);
}

Queries queries_new(const Cleaning *cleaning)
{
    Points points = cleaning->everyone;
    uint32_t *rows = smote_alloc_unzeroed(cleaning->job, points.count, sizeof *rows);
    uint32_t *positions = smote_alloc_unzeroed(cleaning->job, points.count, sizeof *positions);
    return (Queries){{points.numbers, points.codes, rows, 0}, positions, rows};
}

static void keep_nearest(void *nearest, size_t query, const Neighbor *neighbors, size_t count)
{
    ((Neighbor *)nearest)[query] = count ? *neighbors : (Neighbor){.distance = INFINITY};
}

Neighbor *cleaning_nearest(const Cleaning *cleaning, const KnnIndex *index, const Queries *queries,
                           const bool *excluded)
{
    Neighbor *nearest = SMOTE_NEW(cleaning->job, Neighbor, queries->points.count);
    knn_index_search(cleaning->job, index,
                     &(Search){.queries = queries->points,
                               .k = 1,
                               .excluded = excluded,
                               .visit = keep_nearest,
                               .context = nearest});
    return nearest;
}

static size_t votes_for(ClassId class_id, const ClassId *votes, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += votes[i] == class_id;
    return total;
}

bool loses_vote(int vote, ClassId own, const ClassId *votes, size_t count)
{
    size_t own_votes = votes_for(own, votes, count);
    if (vote == VOTE_ALL)
        return own_votes < count;
    for (size_t i = 0; i < count && own_votes * 2 <= count; i++) {
        size_t rival_votes = votes[i] == own ? 0 : votes_for(votes[i], votes, count);
        if (rival_votes > own_votes || (rival_votes == own_votes && votes[i] < own))
            return true;
    }
    return false;
}

bool loses_vote_of(const Cleaning *cleaning, int vote, size_t position, const Neighbor *neighbors,
                   size_t count)
{
    ClassId votes[MAX_NEIGHBORS];
    for (size_t i = 0; i < count; i++)
        votes[i] = cleaning->classes[neighbors[i].position];
    return loses_vote(vote, cleaning->classes[position], votes, count);
}
