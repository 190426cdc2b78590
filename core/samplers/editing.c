#include "samplers/editing.h"

/*
 * Each row keeps a list of its nearest. With the removed rows struck out, a list is still the start
 * of the true one, so a later pass searches only from the rows whose list has run short.
 */
struct Editing {
    Cleaning cleaning;
    const KnnIndex *index;
    size_t most_k, remaining;
    int vote;
    uint32_t *lists; /* `most_k` positions for each row */
    uint16_t *lengths;
    Queries queries;
    size_t *class_sizes;
};

Editing *editing_begin(Sample *sample, size_t most_k, int vote, int classes, int scale)
{
    SmoteJob *job = sample->table->job;
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    size_t count = cleaning.everyone.count;
    most_k = SMOTE_MIN(most_k, count);
    Editing *editing = SMOTE_NEW(job, Editing, 1);
    *editing = (Editing){.cleaning = cleaning,
                         .index = cleaning_index(&cleaning, 1),
                         .most_k = most_k,
                         .remaining = count,
                         .vote = vote,
                         .lists = SMOTE_NEW(job, uint32_t, (count * most_k)),
                         .lengths = SMOTE_NEW(job, uint16_t, count),
                         .queries = queries_new(&cleaning),
                         .class_sizes = cleaning_class_sizes(&cleaning)};
    return editing;
}

static bool may_be_removed(const Cleaning *cleaning, size_t position)
{
    return !cleaning->removed[position] && cleaning->cleaned[cleaning->classes[position]];
}

static void keep_list(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Editing *editing = context;
    size_t position = editing->queries.positions[query];
    for (size_t i = 0; i < count; i++)
        editing->lists[position * editing->most_k + i] = neighbors[i].position;
    editing->lengths[position] = (uint16_t)count;
}

static void refresh_lists(Editing *editing, size_t k)
{
    const Cleaning *cleaning = &editing->cleaning;
    editing->queries.points.count = 0;
    for (size_t position = 0; position < cleaning->everyone.count; position++) {
        smote_check_step(cleaning->job, position);
        if (!may_be_removed(cleaning, position))
            continue;
        uint32_t *list = editing->lists + position * editing->most_k;
        uint16_t length = 0;
        for (size_t i = 0; i < editing->lengths[position]; i++)
            if (!cleaning->removed[list[i]])
                list[length++] = list[i];
        editing->lengths[position] = length;
        if (length < k)
            queries_add(&editing->queries, cleaning, position);
    }
    knn_index_search(cleaning->job, editing->index,
                     &(Search){.queries = editing->queries.points,
                               .k = editing->most_k,
                               .excluded = cleaning_exclusions(cleaning),
                               .visit = keep_list,
                               .context = editing});
}

static bool goes_too_far(const Editing *editing)
{
    const Cleaning *cleaning = &editing->cleaning;
    const size_t *at_first = cleaning->sample->class_sizes;
    for (size_t i = 0; i < cleaning->sample->table->class_count; i++) {
        size_t least = i == cleaning->minority ? 1 : at_first[cleaning->minority];
        if (at_first[i] > 0 && editing->class_sizes[i] < least)
            return true;
    }
    return false;
}

PassResult editing_pass(Editing *editing, size_t k)
{
    const Cleaning *cleaning = &editing->cleaning;
    k = SMOTE_MIN(k, editing->remaining - 1);
    refresh_lists(editing, k);

    uint32_t *losers = editing->queries.positions;
    size_t count = 0;
    for (size_t position = 0; position < cleaning->everyone.count; position++) {
        smote_check_step(cleaning->job, position);
        if (!may_be_removed(cleaning, position))
            continue;
        ClassId votes[MAX_NEIGHBORS], own = cleaning->classes[position];
        for (size_t i = 0; i < k; i++)
            votes[i] = cleaning->classes[editing->lists[position * editing->most_k + i]];
        if (loses_vote(editing->vote, own, votes, k)) {
            losers[count++] = (uint32_t)position;
            editing->class_sizes[own]--;
        }
    }
    if (goes_too_far(editing)) {
        if (editing->remaining == cleaning->everyone.count)
            smote_notice(cleaning->job, "no row is removed, since the first pass would erase a "
                                        "class or leave one smaller than the minority");
        return PASS_WENT_TOO_FAR;
    }
    for (size_t i = 0; i < count; i++)
        cleaning->removed[losers[i]] = true;
    editing->remaining -= count;
    return count ? PASS_REMOVED_ROWS : PASS_CHANGED_NOTHING;
}

void editing_finish(const Editing *editing)
{
    cleaning_finish(&editing->cleaning);
}
