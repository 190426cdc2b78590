#include "features/space.h"
#include "profile/targets.h"
#include "read/read.h"
#include "reports/report.h"
#include "sample/json.h"
#include "samplers/border.h"

struct Options {
    const char *source;
    ReadOptions read;
    int64_t m;
    int scale;
};

static const SmoteField FIELDS[] = {
    {"label", SMOTE_GIVES_CELL},    {"data", SMOTE_GIVES_JSON},
    {"base", SMOTE_GIVES_CELL},     {"other_class_neighbors", SMOTE_GIVES_INTEGER},
    {"category", SMOTE_GIVES_TEXT}, {0},
};

static SmoteResult *borderline_categories(SmoteJob *job, const Options *options)
{
    static const char *const NAMES[] = {
        [BORDER_SAFE] = "safe", [BORDER_DANGER] = "danger", [BORDER_NOISE] = "noise"};
    const Table *table = table_read(job, options->source, &options->read);
    const Sample *sample = sample_new(table);
    require_several_classes(table, sample->class_sizes, false);
    table_require_features(table);
    ClassId largest = largest_class(table, sample->class_sizes);
    bool *listed = SMOTE_NEW(job, bool, table->class_count);
    for (size_t i = 0; i < table->class_count; i++)
        listed[i] = i != largest;

    Frame *frame = frame_load(sample, NULL);
    Points everyone = frame_points(frame);
    Space space = space_learn(frame, &everyone, options->scale);
    size_t m = (size_t)options->m;
    const uint16_t *others =
        count_other_class_neighbors(&(BorderSearch){frame, &space.metric, listed, .m = m});
    frame_free_features(frame);

    SmoteResult *report = report_new(job, FIELDS);
    RowReader *reader = row_reader_new(sample);
    JsonWriter json = json_writer(table);
    for (size_t point = 0; point < frame->count; point++) {
        if (!listed[frame->classes[point]])
            continue;
        const Row *row = row_read(reader, frame_row(frame, point));
        SmoteValue data = json_write_row(&json, row->values);
        REPORT_ADD(report, table_cell(table, table->label, row->values[table->label]), data,
                   table_base_cell(table, row->base), smote_integer(others[point]),
                   smote_string(NAMES[border_of(frame, others[point], m)]));
    }
    return report;
}

const SmoteFunction BORDERLINE_CATEGORIES_FUNCTION = {
    .name = "borderline_categories",
    .summary = "Whether each row outside the largest class is safe, in danger or noise",
    .shape = SMOTE_REPORT,
    PARAMETERS(TAKES_TABLE(source), TAKES_LABEL(read), TAKES_NEIGHBORS(m, 10), TAKES_SCALE(scale),
               TAKES_ROLES_AND_FILTER(read)),
    .fields = FIELDS,
    .run = borderline_categories,
};
