#include "profile/targets.h"

#include "function/json_options.h"

#define COUNTS_EXAMPLE "{\"fraud\": 5000}"

ClassId largest_class(const Table *table, const size_t *sizes)
{
    ClassId found = NO_CLASS;
    for (size_t i = 0; i < table->class_count; i++)
        if (sizes[i] > (found == NO_CLASS ? 0 : sizes[found]))
            found = (ClassId)i;
    return found;
}

ClassId smallest_class(const Table *table, const size_t *sizes)
{
    ClassId found = NO_CLASS;
    for (size_t i = 0; i < table->class_count; i++)
        if (sizes[i] > 0 && (found == NO_CLASS || sizes[i] < sizes[found]))
            found = (ClassId)i;
    return found;
}

void require_several_classes(const Table *table, const size_t *sizes, bool takes_counts)
{
    size_t present = 0;
    for (size_t i = 0; i < table->class_count; i++)
        present += sizes[i] > 0;
    if (present == 1)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "label column %s holds only one class, %s" SMOTE_REMEDY
                   "Check label_column and filter%s.",
                   table_quote_column(table, table->label),
                   table_quote_class(table, largest_class(table, sizes)),
                   takes_counts ? ", or give the size that you want in counts" : "");
}

void targets_check_rows_made(SmoteJob *job, double rows)
{
    if (rows > MAX_ROWS_MADE)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "the call would make %.0f rows, past the limit of %d" SMOTE_REMEDY
                   "Ask for fewer, with counts.",
                   rows, MAX_ROWS_MADE);
}

void targets_from_counts(const Table *table, const char *counts, size_t *targets)
{
    SmoteJob *job = table->job;
    JsonMembers given = json_read_object(job, counts, "counts", COUNTS_EXAMPLE);
    bool *named = SMOTE_NEW(job, bool, table->class_count);
    /* An empty source gives no rows, whatever is asked of it. */
    for (size_t i = 0; i < given.count && table->class_count > 0; i++) {
        ClassId class_id = table_require_class(table, given.members[i].key, "counts");
        SmoteValue count = argument_number(job, given.members[i].value);
        if (count.type == SMOTE_REAL)
            targets_check_rows_made(job, count.real);
        if (count.type != SMOTE_INTEGER || count.integer < 0)
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "counts gives class %s the size %s" SMOTE_REMEDY
                       "A size is a whole number of rows, as in '" COUNTS_EXAMPLE "'.",
                       table_quote_class(table, class_id),
                       argument_text(job, given.members[i].value));
        if (named[class_id])
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "counts names class %s twice" SMOTE_REMEDY "Give it one size.",
                       table_quote_class(table, class_id));
        named[class_id] = true;
        targets[class_id] = (size_t)count.integer;
    }
}

/* With counts, the named classes get those; without, every class gets `common`. */
static size_t *requested(const Table *table, const size_t *sizes, const char *counts, double common)
{
    size_t *targets = SMOTE_NEW(table->job, size_t, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        targets[i] = counts ? sizes[i] : (size_t)round(SMOTE_MIN(common, UINT32_MAX));
    if (counts)
        targets_from_counts(table, counts, targets);
    else
        require_several_classes(table, sizes, true);
    return targets;
}

static double size_of(ClassId class_id, const size_t *sizes)
{
    return class_id == NO_CLASS ? 0 : (double)sizes[class_id];
}

size_t *targets_for_growth(const Table *table, const size_t *sizes, const Balance *balance)
{
    double largest = size_of(largest_class(table, sizes), sizes);
    size_t *targets = requested(table, sizes, balance->counts, largest * balance->ratio);
    for (size_t i = 0; i < table->class_count; i++)
        targets[i] = sizes[i] ? SMOTE_MAX(targets[i], sizes[i]) : 0;
    return targets;
}

size_t *targets_for_shrinking(const Table *table, const size_t *sizes, const Balance *balance)
{
    double smallest = size_of(smallest_class(table, sizes), sizes);
    size_t *targets = requested(table, sizes, balance->counts, smallest / balance->ratio);
    for (size_t i = 0; i < table->class_count; i++) {
        if (targets[i] == 0 && sizes[i] > 0)
            smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                       "counts would remove every row of class %s" SMOTE_REMEDY
                       "Keep at least one, or leave the class out with filter.",
                       table_quote_class(table, (ClassId)i));
        targets[i] = SMOTE_MIN(targets[i], sizes[i]);
    }
    return targets;
}
