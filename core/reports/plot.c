/* smote_plot. Every panel shares the axes that the original rows decide. */
#include "evaluation/thinning.h"
#include "evaluation/trial.h"
#include "features/space.h"
#include "models/components.h"
#include "plots/scatter.h"
#include "reports/methods.h"
#include "reports/report.h"
#include "support/sort.h"
#include "value/spelling.h"

struct Options {
    Comparison comparison;
    const char *x, *y;
    int64_t seed;
};

static const double MICROSECONDS_PER_HOUR = 3600e6;
static const SmoteField FIELDS[] = {{"svg", SMOTE_GIVES_TEXT}, {0}};

/* A column's coordinate is offset + factor × its feature. */
typedef struct Coordinate {
    Axis axis;
    size_t feature;
    double offset, factor;
} Coordinate;

typedef struct PlotView {
    const Frame *original;
    Space space;
    bool projected; /* onto `components`; then the coordinates have only titles */
    Components components;
    Coordinate coordinates[2];
    uint32_t *series; /* of each class, by falling size */
} PlotView;

/* A column of times may instead hold times of day or intervals. Its text tells which. */
static bool holds_dates(const Sample *sample, size_t column)
{
    const Table *table = sample->table;
    RowReader *reader = row_reader_new(sample);
    for (size_t row = 0; row < sample->row_count; row++) {
        SmoteValue value = row_read(reader, row)->values[column];
        if (!is_finite_number(table_meaning(table, column, value)))
            continue;
        SmoteValue text = table_cell(table, column, value);
        Parsed parsed;
        Spelling spelling =
            text.type == SMOTE_TEXT ? spelling_of(trimmed(text), &parsed) : SPELLS_NUMBER;
        return table->columns[column].declared->kind == SMOTE_KIND_TIME ? spelling == SPELLS_DATE
                                                                        : spelling != SPELLS_CLOCK;
    }
    return false;
}

static Coordinate column_coordinate(const PlotView *view, const char *name, const char *option)
{
    const Table *table = view->original->sample->table;
    size_t index = table_find_column(table, name, option);
    const Column *column = &table->columns[index];
    if (column->width != 1)
        smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                   "%s names column %s, which %s" SMOTE_REMEDY "Name a column of single numbers or "
                   "times, change its role with roles, or leave out x and y.",
                   option, table_quote_column(table, index),
                   column->width
                       ? "holds arrays"
                       : smote_format(table->job, "has the role %s", ROLE_NAMES[column->role]));
    Shift shift = view->original->shifts[column->feature];
    double origin =
        (double)shift.origin * (column->declared->unit > 0 ? column->declared->unit : 1);
    if (column->role != ROLE_TIME)
        return (Coordinate){
            {.title = column->declared->name}, column->feature, origin, shift.quartered ? 4 : 1};
    if (holds_dates(view->original->sample, index))
        return (Coordinate){
            {.title = column->declared->name, .of_dates = true}, column->feature, origin, 1};
    bool in_days = origin + view->space.spreads[column->feature].most > 72 * MICROSECONDS_PER_HOUR;
    double factor = 1 / (MICROSECONDS_PER_HOUR * (in_days ? 24 : 1));
    const char *title =
        smote_format(table->job, "%s (%s)", column->declared->name, in_days ? "days" : "hours");
    return (Coordinate){{.title = title}, column->feature, origin * factor, factor};
}

static PlotView choose_view(const Table *table, const Options *options)
{
    PlotView view = {.original = frame_load(sample_new(table), NULL), .projected = !options->x};
    Frame *filled = frame_derive(view.original, view.original->sample);
    Inputs inputs = frame_inputs(filled);
    view.space = space_learn(filled, &inputs.points, SCALE_STANDARD);
    if (view.projected) {
        view.components = components_learn(table->job, &inputs);
        for (int i = 0; i < 2; i++)
            view.coordinates[i].axis.title =
                smote_format(table->job, "Component %d (%.0f%% of variance)", i + 1,
                             100 * view.components.shares[i]);
    } else {
        view.coordinates[0] = column_coordinate(&view, options->x, "x");
        view.coordinates[1] = column_coordinate(&view, options->y, "y");
    }
    frame_free_features(filled);
    return view;
}

/* Returns the classes' names, by rank. */
static const char **rank_classes(PlotView *view, const Table *table)
{
    SmoteJob *job = table->job;
    uint64_t *rarities = SMOTE_NEW(job, uint64_t, table->class_count);
    uint32_t *classes = SMOTE_NEW(job, uint32_t, table->class_count);
    for (uint32_t i = 0; i < table->class_count; i++) {
        rarities[i] = table->row_count - table->classes[i].rows;
        classes[i] = i;
    }
    sort_by_key(job, rarities, classes, table->class_count);
    const char **names = SMOTE_NEW(job, const char *, table->class_count);
    view->series = SMOTE_NEW(job, uint32_t, table->class_count);
    for (uint32_t rank = 0; rank < table->class_count; rank++) {
        view->series[classes[rank]] = SMOTE_MIN(rank, MAX_SERIES - 1);
        names[rank] = table->classes[classes[rank]].name;
    }
    return names;
}

/* Two coordinates for each position. */
static const double *place_points(const PlotView *view, Frame *frame)
{
    SmoteJob *job = frame->sample->table->job;
    Inputs inputs = frame_inputs(frame);
    if (view->projected) {
        space_fill_missing(&view->space, frame, &inputs.points);
        return components_project(job, &view->components, &inputs);
    }
    double *places = SMOTE_NEW(job, double, 2 * frame->count);
    for (size_t i = 0; i < 2 * frame->count; i++) {
        smote_check_step(job, i);
        const Coordinate *coordinate = &view->coordinates[i % 2];
        places[i] = coordinate->offset +
                    coordinate->factor * inputs_numbers(&inputs, i / 2)[coordinate->feature];
    }
    return places;
}

/* Counts each series' synthetic rows, and keeps about twice as many as a picture could show. */
static Sample *thin_synthetic_rows(const PlotView *view, const Sample *sample, size_t *counts)
{
    const Table *table = sample->table;
    for (size_t c = 0; c < table->class_count; c++)
        counts[view->series[c]] += sample->class_sizes[c];
    for (size_t row = 0; row < table->row_count; row++)
        if (sample_has(sample, row) && table->row_classes[row] != NO_CLASS)
            counts[view->series[table->row_classes[row]]]--;
    size_t *strides = SMOTE_NEW(table->job, size_t, table->class_count);
    for (size_t c = 0; c < table->class_count; c++)
        strides[c] = SMOTE_MAX(counts[view->series[c]] / (2 * (size_t)MAX_CLOUD_DOTS), 1);
    return sample_thinned(sample, strides);
}

static void add_panel(Scatter *scatter, const PlotView *view, const Method *method)
{
    const Table *table = view->original->sample->table;
    SmoteMark mark = smote_mark(table->job);
    Sample *sample = sample_new(table);
    method_apply(method, sample);
    size_t synthetic_rows[MAX_SERIES] = {0};
    Frame *frame = frame_derive(view->original, thin_synthetic_rows(view, sample, synthetic_rows));
    const double *places = place_points(view, frame);
    Dot *dots = SMOTE_NEW(table->job, Dot, frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(table->job, i);
        uint32_t point = frame->order[i];
        dots[i] = (Dot){places[2 * i], places[2 * i + 1], view->series[frame->classes[point]],
                        frame_row(frame, point) >= table->row_count};
    }
    scatter_add(scatter, method->name, dots, frame->count, synthetic_rows);
    smote_release(table->job, mark);
}

static SmoteResult *plot(SmoteJob *job, const Options *options)
{
    if (!options->x != !options->y)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "%s is missing or NULL" SMOTE_REMEDY
                   "Give both x and y, or neither for the first two principal components.",
                   options->x ? "y" : "x");
    Methods methods = methods_read(job, &options->comparison, options->seed);
    Method panels[1 + MAX_METHODS] = {{.name = "original"}};
    size_t panel_count = 1;
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i].sampler)
            panels[panel_count++] = methods.items[i];

    const Table *table = table_read(job, options->comparison.source, &options->comparison.read);
    require_examples(table);
    PlotView view = choose_view(table, options);
    Scatter *scatter = scatter_new(job, panel_count, table->columns[table->label].declared->name,
                                   rank_classes(&view, table), table->class_count);
    for (size_t i = 0; i < panel_count; i++)
        add_panel(scatter, &view, &panels[i]);

    const char *svg = scatter_draw(scatter, view.coordinates[0].axis, view.coordinates[1].axis);
    SmoteResult *report = report_new(job, FIELDS);
    REPORT_ADD(report, smote_string(svg));
    return report;
}

const SmoteFunction PLOT_FUNCTION = {
    .name = "smote_plot",
    .summary = "An SVG picture of the rows beside what each method makes of them",
    .shape = SMOTE_SCALAR,
    PARAMETERS(COMPARED_TABLE, PARAMETER(x, TEXT), PARAMETER(y, TEXT),
               COMPARED_METHODS(USUAL_SAMPLERS), TAKES_SEED(seed), SCALE_ROLES_AND_FILTER),
    .fields = FIELDS,
    .run = plot,
};
