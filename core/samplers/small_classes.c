#include "samplers/small_classes.h"

#include "samplers/offspring.h"

enum {
    MOST_LISTED_BYTES = 1500, /* which leaves a message room for its remedy */
    FEW_LONE_NUMBERS = 5
};

static size_t count_small_classes(const Sample *sample, const size_t *targets)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->table->class_count; i++)
        count += class_is_too_small(sample, targets, i);
    return count;
}

void small_classes_refuse(const Sample *sample, const size_t *targets)
{
    const Table *table = sample->table;
    size_t count = count_small_classes(sample, targets), listed = 0;
    if (count == 0)
        return;
    SmoteText list = smote_text(table->job);
    for (size_t i = 0; listed < count && list.size < MOST_LISTED_BYTES; i++) {
        if (!class_is_too_small(sample, targets, i))
            continue;
        if (listed++ > 0)
            smote_append(&list, listed == count ? " and " : ", ");
        smote_append(&list, table_quote_class(table, (ClassId)i));
    }
    if (listed < count)
        smote_append_format(&list, " and %zu more", count - listed);
    /* Whole amounts that often repeat pass for classes. */
    bool like_a_quantity =
        count > FEW_LONE_NUMBERS &&
        smote_is_number(meaning_as(table->job, READ_AS_NUMBER, table->classes[0].label));
    smote_fail(table->job, SMOTE_BAD_DATA,
               "%s %s %s, and the method needs two" SMOTE_REMEDY
               "Set small_classes to 'copy' to repeat such a row, or to 'skip' to leave its class "
               "as it is.%s",
               count == 1 ? "class" : "classes", list.bytes,
               count == 1 ? "has only one row" : "have only one row each",
               like_a_quantity ? " If the label is a quantity to predict, use smoter." : "");
}

void small_classes_copy(Sample *sample, const size_t *targets)
{
    SmoteJob *job = sample->table->job;
    size_t count = count_small_classes(sample, targets);
    if (count == 0)
        return;
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (size_t row = 0, found = 0; found < count; row++) {
        smote_check_step(job, row);
        ClassId class_id = sample_class(sample, row);
        if (class_id != NO_CLASS && sample_has(sample, row) &&
            class_is_too_small(sample, targets, class_id))
            rows[found++] = (uint32_t)row;
    }
    const Parents *parents = parents_load(sample, rows, count);

    /* The classes take their turns in order of label, which the source's order cannot change. */
    uint32_t *parent_of_class = SMOTE_NEW(job, uint32_t, sample->table->class_count);
    uint32_t *copies = SMOTE_NEW(job, uint32_t, sample->table->class_count);
    for (uint32_t parent = 0; parent < count; parent++)
        parent_of_class[sample_class(sample, rows[parent])] = parent;
    for (size_t i = 0; i < sample->table->class_count; i++) {
        if (!class_is_too_small(sample, targets, i))
            continue;
        copies[i] = (uint32_t)(targets[i] - 1);
        offspring_add(
            sample, (ClassId)i, parents,
            (Lineage){.bases = parent_of_class + i, .quota_ends = copies + i, .base_count = 1});
    }
}
