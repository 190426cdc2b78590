#include "plots/scatter.h"

#include <math.h>

#include "support/memory.h"
#include "support/sort.h"

enum {
    /* A dot takes under 30 bytes, which keeps the picture well under a megabyte. */
    MAX_DOTS = 24000,
    /* Thinning keeps the classes' proportions, but not at the cost of a rare class's shape. */
    MIN_CLOUD_DOTS = 300,
    CROWDED_CLOUD_DOTS = 1000,
    CHART_WIDTH = 270,
    CHART_HEIGHT = 250,
    TITLE_HEIGHT = 22,
    GUTTER = 14
};

/* The real, or the synthetic, rows of one series in one panel. */
typedef struct Cloud {
    size_t rows, placed, kept; /* all; those with coordinates; those to draw */
    size_t credit;
    Dot *dots;
} Cloud;

typedef struct Panel {
    const char *title;
    Cloud real[MAX_SERIES], synthetic[MAX_SERIES];
} Panel;

struct Scatter {
    SmoteJob *job;
    const char *label, *names[MAX_SERIES];
    size_t series, cloud_capacity;
    size_t largest_cloud; /* of the first panel, which sets the rate of thinning for all */
    Panel *panels;
    size_t panel_count;
    bool thinned, any_unplaced;
};

Scatter *scatter_new(SmoteJob *job, size_t panels, const char *label,
                     const char *const *class_names, size_t class_count)
{
    Scatter *scatter = SMOTE_NEW(job, Scatter, 1);
    size_t series = SMOTE_MIN(class_count, (size_t)MAX_SERIES);
    size_t capacity = MAX_DOTS / (2 * panels * SMOTE_MAX(series, 1));
    *scatter = (Scatter){.job = job,
                         .series = series,
                         .cloud_capacity = SMOTE_MIN(capacity, (size_t)MAX_CLOUD_DOTS),
                         .panels = SMOTE_NEW(job, Panel, panels),
                         .label = label};
    for (size_t s = 0; s < series; s++) {
        scatter->names[s] = class_names[s];
        for (size_t p = 0; p < panels; p++) {
            scatter->panels[p].real[s].dots = SMOTE_NEW(job, Dot, scatter->cloud_capacity);
            scatter->panels[p].synthetic[s].dots = SMOTE_NEW(job, Dot, scatter->cloud_capacity);
        }
    }
    if (class_count > MAX_SERIES)
        scatter->names[SVG_COLOURS] = smote_format(job, "%zu others", class_count - SVG_COLOURS);
    return scatter;
}

static Cloud *cloud_of(Panel *panel, const Dot *dot)
{
    return dot->synthetic ? &panel->synthetic[dot->series] : &panel->real[dot->series];
}

static bool has_place(const Dot *dot)
{
    return isfinite(dot->x) && isfinite(dot->y);
}

static void offer(Scatter *scatter, Cloud *cloud, const Dot *dot)
{
    size_t capacity = scatter->cloud_capacity;
    size_t share = cloud->rows * capacity / SMOTE_MAX(scatter->largest_cloud, capacity);
    cloud->credit += SMOTE_MIN(SMOTE_MAX(share, (size_t)MIN_CLOUD_DOTS), capacity);
    if (cloud->credit < cloud->placed) {
        scatter->thinned = true;
        return;
    }
    cloud->credit -= cloud->placed;
    cloud->dots[cloud->kept++] = *dot;
}

void scatter_add(Scatter *scatter, const char *title, const Dot *dots, size_t count,
                 const size_t *synthetic_rows)
{
    Panel *panel = &scatter->panels[scatter->panel_count++];
    panel->title = title;
    for (size_t s = 0; s < scatter->series; s++)
        panel->synthetic[s].rows = synthetic_rows[s];
    for (size_t i = 0; i < count; i++) {
        smote_check_step(scatter->job, i);
        Cloud *cloud = cloud_of(panel, &dots[i]);
        cloud->rows += !dots[i].synthetic;
        cloud->placed += has_place(&dots[i]);
        if (panel == scatter->panels)
            scatter->largest_cloud = SMOTE_MAX(scatter->largest_cloud, cloud->rows);
        scatter->any_unplaced |= !has_place(&dots[i]);
    }
    for (size_t i = 0; i < count; i++) {
        smote_check_step(scatter->job, i);
        if (has_place(&dots[i]))
            offer(scatter, cloud_of(panel, &dots[i]), &dots[i]);
    }
}

/* The largest class is pale, so that the rest stand out. No synthetic row looks like a real one. */
static const char *mark_colour(size_t series, bool synthetic)
{
    static const char *const SYNTHETIC[MAX_SERIES] = {"#1f3f7a", "#00695c", "#7b3294", "#8c510a",
                                                      "#e7298a", "#4d9221", "#b2182b", "#00b8d4",
                                                      "#5c6bc0", "#c9a800", "#555555"};
    static const char *const REAL[MAX_SERIES] = {"#8fb3d1", "#e8590c", "#e6b800", "#f4a3c8",
                                                 "#000000", "#8fd18a", "#b39ddb", "#882255",
                                                 "#999933", "#0072b2", "#aaaaaa"};
    return (synthetic ? SYNTHETIC : REAL)[series];
}

/* Marks are strokes of one path: a real row is a round dot, and a synthetic one a cross. */
static void begin_marks(SmoteText *svg, size_t series, bool synthetic, double opacity, bool crowded)
{
    smote_append_format(svg,
                        "<path fill=\"none\" stroke=\"%s\" stroke-opacity=\"%g\" "
                        "stroke-width=\"%g\" stroke-linecap=\"round\" d=\"",
                        mark_colour(series, synthetic), opacity,
                        (synthetic ? 1.3 : 4.5) * (crowded ? 0.7 : 1));
}

static void add_mark(SmoteText *svg, double x, double y, bool synthetic)
{
    if (synthetic)
        smote_append_format(svg, "M%.1f %.1fl4 4m0-4l-4 4", x - 2, y - 2);
    else
        smote_append_format(svg, "M%.1f %.1fh.1", x, y);
}

static void end_marks(SmoteText *svg)
{
    smote_append(svg, "\"/>\n");
}

static void draw_cloud(SmoteText *svg, const Chart *chart, const Cloud *cloud, size_t series,
                       bool crowded)
{
    if (!cloud->kept)
        return;
    smote_check(svg->job);
    bool synthetic = cloud->dots[0].synthetic;
    begin_marks(svg, series, synthetic, series == 0 ? 0.7 : 0.85, crowded);
    for (const Dot *dot = cloud->dots; dot < cloud->dots + cloud->kept; dot++)
        add_mark(svg, chart_x(chart, dot->x), chart_y(chart, dot->y), synthetic);
    end_marks(svg);
}

/* A mark and its meaning, on the line of text at `y`. */
static void draw_key(SmoteText *svg, double x, double y, size_t series, bool synthetic,
                     const char *text)
{
    begin_marks(svg, series, synthetic, 1, false);
    add_mark(svg, x + 3, y - 4, synthetic);
    end_marks(svg);
    svg_text(svg, x + 10, y, TEXT_PLAIN, text, INFINITY);
}

static void draw_legend(SmoteText *svg, const Scatter *scatter, const Panel *panel,
                        const Chart *chart)
{
    const double most_name_room = 90;
    double name_room = 0, real_room = 0;
    const char *real_counts[MAX_SERIES];
    for (size_t s = 0; s < scatter->series; s++) {
        real_counts[s] = smote_format(svg->job, "%zu real", panel->real[s].rows);
        name_room = fmax(name_room, fmin(svg_text_width(scatter->names[s]), most_name_room));
        real_room = fmax(real_room, svg_text_width(real_counts[s]));
    }
    double y = chart->top + chart->height + CHART_BOTTOM_MARGIN;
    double left = chart->left - SVG_LINE, x = left + name_room + 12;
    svg_text(svg, left, (y += SVG_LINE) - 4, TEXT_NOTE, scatter->label, chart->width);
    for (size_t s = 0; s < scatter->series; s++) {
        y += SVG_LINE;
        svg_text(svg, left, y - 4, TEXT_PLAIN, scatter->names[s], name_room);
        draw_key(svg, x, y - 4, s, false, real_counts[s]);
        if (panel->synthetic[s].rows)
            draw_key(svg, x + real_room + 12, y - 4, s, true,
                     smote_format(svg->job, "%zu synthetic", panel->synthetic[s].rows));
    }
}

static void draw_panel(SmoteText *svg, const Scatter *scatter, const Panel *panel,
                       const Chart *chart)
{
    svg_text(svg, chart->left, chart->top - 8, TEXT_HEADING, panel->title, chart->width * 0.95);
    chart_draw_axes(svg, chart);
    bool crowded = scatter->largest_cloud >= CROWDED_CLOUD_DOTS;
    for (size_t s = 0; s < scatter->series; s++) {
        /* New rows are what a panel is for, unless they would bury their few parents. */
        const Cloud *real = &panel->real[s], *synthetic = &panel->synthetic[s];
        bool buries = synthetic->kept > 4 * real->kept;
        draw_cloud(svg, chart, buries ? synthetic : real, s, crowded);
        draw_cloud(svg, chart, buries ? real : synthetic, s, crowded);
    }
    draw_legend(svg, scatter, panel, chart);
}

typedef struct Range {
    double low, high;
} Range;

static const Range NO_RANGE = {INFINITY, -INFINITY};

static Range joined(Range a, Range b)
{
    return (Range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static double coordinate(const Dot *dot, bool across)
{
    return across ? dot->x : dot->y;
}

/* The middle nine tenths of a cloud, and a third as much again on each side. */
static Range bulk_of(SmoteJob *job, const Cloud *cloud, bool across)
{
    if (cloud->kept == 0)
        return NO_RANGE;
    uint64_t keys[MAX_CLOUD_DOTS];
    uint32_t order[MAX_CLOUD_DOTS];
    for (uint32_t i = 0; i < cloud->kept; i++) {
        keys[i] = sort_key_of(coordinate(&cloud->dots[i], across));
        order[i] = i;
    }
    sort_by_key(job, keys, order, cloud->kept);
    size_t tail = (cloud->kept + 10) / 20;
    double low = coordinate(&cloud->dots[order[tail]], across);
    double high = coordinate(&cloud->dots[order[cloud->kept - 1 - tail]], across);
    return (Range){low - (high / 3 - low / 3), high + (high / 3 - low / 3)};
}

/* Spans every dot, unless outliers would take a third of the axis. Returns whether it cuts any. */
static bool fit_axis(const Scatter *scatter, Axis *axis, bool across)
{
    Range all = NO_RANGE, bulk = NO_RANGE;
    for (size_t s = 0; s < scatter->series; s++) {
        bulk = joined(bulk, bulk_of(scatter->job, &scatter->panels[0].real[s], across));
        for (size_t i = 0; i < 2 * scatter->panel_count; i++) {
            const Cloud *cloud =
                i % 2 ? &scatter->panels[i / 2].synthetic[s] : &scatter->panels[i / 2].real[s];
            for (const Dot *dot = cloud->dots; dot < cloud->dots + cloud->kept; dot++)
                all = joined(all, (Range){coordinate(dot, across), coordinate(dot, across)});
        }
    }
    bulk = (Range){fmax(bulk.low, all.low), fmin(bulk.high, all.high)};
    bool cuts = bulk.low < bulk.high && bulk.high / 2 - bulk.low / 2 < all.high / 3 - all.low / 3;
    Range range = cuts ? bulk : all.low <= all.high ? all : (Range){0};
    *axis = axis_with_room((Axis){axis->title, range.low, range.high, axis->of_dates});
    return cuts;
}

char *scatter_draw(const Scatter *scatter, Axis x_axis, Axis y_axis)
{
    SmoteText svg = smote_text(scatter->job);
    Chart chart = {.width = CHART_WIDTH, .height = CHART_HEIGHT, .x = x_axis, .y = y_axis};
    bool cuts_outliers = fit_axis(scatter, &chart.x, true);
    cuts_outliers |= fit_axis(scatter, &chart.y, false);
    double margin = chart_left_margin(scatter->job, &chart.y);
    double cell_width = margin + CHART_WIDTH + GUTTER;
    double cell_height = TITLE_HEIGHT + CHART_HEIGHT + CHART_BOTTOM_MARGIN + GUTTER +
                         SVG_LINE * (double)(scatter->series + 1);
    size_t rows = (scatter->panel_count + 2) / 3;
    size_t columns = (scatter->panel_count + rows - 1) / rows;
    for (size_t p = 0; p < scatter->panel_count; p++) {
        size_t row = p / columns, column = p % columns;
        chart.left = SVG_MARGIN + cell_width * (double)column + margin;
        chart.top = SVG_MARGIN + cell_height * (double)row + TITLE_HEIGHT;
        draw_panel(&svg, scatter, &scatter->panels[p], &chart);
    }

    double width = SVG_MARGIN * 2 + cell_width * (double)columns;
    double y = SVG_MARGIN + cell_height * (double)rows - GUTTER;
    if (scatter->thinned)
        svg_text(&svg, SVG_MARGIN, y += SVG_LINE, TEXT_NOTE, "Only a sample of the rows is drawn.",
                 width);
    if (cuts_outliers)
        svg_text(&svg, SVG_MARGIN, y += SVG_LINE, TEXT_NOTE, "Outliers are drawn on the edge.",
                 width);
    if (scatter->any_unplaced)
        svg_text(&svg, SVG_MARGIN, y += SVG_LINE, TEXT_NOTE,
                 "Rows that lack either value are not drawn.", width);
    return svg_document(&svg, width, y + SVG_MARGIN, "Rows by class, before and after resampling");
}
