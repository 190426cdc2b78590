#include "samplers/cleaning.h"

Cleaning cleaning_begin(Sample *sample, int classes, int scale)
{
    const Table *table = sample->table;
    require_several_classes(table, sample->class_sizes, false);
    table_require_features(table);
    Cleaning cleaning = {.sample = sample, .mark = smote_mark(table->job)};
    cleaning.frame = frame_load(sample, NULL);
    Points everyone = frame_points(cleaning.frame);
    cleaning.metric = space_learn(cleaning.frame, &everyone, scale).metric;
    cleaning.condemned = SMOTE_NEW(table->job, bool, everyone.count);

    ClassId minority = smallest_class(table, sample->class_sizes);
    cleaning.cleaned = SMOTE_NEW(table->job, bool, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        cleaning.cleaned[i] = classes == CLASSES_ALL || i != minority;
    return cleaning;
}

void cleaning_finish(const Cleaning *cleaning, const char *method, const char *remedy)
{
    Sample *sample = cleaning->sample;
    const Table *table = sample->table;
    const Frame *frame = cleaning->frame;
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(table->job, point);
        ClassId class_id = frame->classes[point];
        if (!cleaning->condemned[point] || !cleaning->cleaned[class_id])
            continue;
        if (sample->class_sizes[class_id] == 1)
            smote_fail(table->job, SMOTE_BAD_DATA,
                       "%s would remove every row of class %s" SMOTE_REMEDY "%s", method,
                       table_quote_class(table, class_id), remedy);
        sample_drop(sample, frame_row(frame, point));
    }
    smote_release(table->job, cleaning->mark);
}
