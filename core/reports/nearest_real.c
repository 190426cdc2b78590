#include "reports/release.h"
#include "sample/json.h"
#include "sample/parents.h"

struct Options {
    ReleaseOptions release;
};

static const SmoteField FIELDS[] = {
    {"label", SMOTE_GIVES_CELL},       {"data", SMOTE_GIVES_JSON},
    {"nearest_key", SMOTE_GIVES_CELL}, {"nearest_data", SMOTE_GIVES_JSON},
    {"distance", SMOTE_GIVES_REAL},    {0},
};

static SmoteResult *nearest_real(SmoteJob *job, const Options *options)
{
    Release release = release_read(job, &options->release);
    const Population *population = release.population;
    const Table *released = release.released, *original = release.original;
    const Distance *distance = distance_learn(population, options->release.scale);
    Points queries = distance_place(distance, release.frame);
    uint32_t *in_table_order = SMOTE_NEW(job, uint32_t, queries.count);
    for (size_t i = 0; i < queries.count; i++)
        in_table_order[i] = (uint32_t)i;
    queries.rows = in_table_order;
    const Neighbor *nearest = distance_nearest(distance, &distance->real, &queries);
    frame_free_features(release.frame);
    frame_free_features(population->frame);

    const Parents *real =
        parents_load(population->frame->sample, population->frame->rows, original->row_count);
    SmoteResult *report = report_new(job, FIELDS);
    RowReader *reader = row_reader_new(release.frame->sample);
    JsonWriter json = json_writer(released), real_json = json_writer(original);
    for (size_t i = 0; i < released->row_count; i++) {
        const SmoteValue *values = row_read(reader, i)->values;
        size_t row = distance->real.rows[nearest[i].position];
        SmoteValue data = json_write_row(&json, values);
        SmoteValue real_data = json_write_row(&real_json, parent_values(real, row));
        SmoteValue label = released->label == NO_COLUMN
                               ? smote_null()
                               : table_cell(released, released->label, values[released->label]);
        REPORT_ADD(report, label, data, table_base_cell(original, parent_base(real, row)),
                   real_data, smote_real(nearest[i].distance));
    }
    return report;
}

const SmoteFunction NEAREST_REAL_FUNCTION = {
    .name = "smote_nearest_real",
    .summary = "Each released row beside the real row that is nearest to it",
    .shape = SMOTE_REPORT,
    PARAMETERS(RELEASE_TABLES, RELEASE_OPTIONS),
    .fields = FIELDS,
    .run = nearest_real,
};
