#include "plots/curves.h"

#include <math.h>

#include "plots/svg.h"
#include "support/memory.h"

enum {
    CHART_SIZE = 360,
    TITLE_HEIGHT = 24,
    KEY_LENGTH = 30,
    MOST_NAME_ROOM = 280
};

Curve curve_new(SmoteJob *job, const char *name, Roc roc)
{
    const double least_step = 0.5 / CHART_SIZE;
    Roc kept = {SMOTE_NEW(job, RocPoint, 1), 1, roc.area};
    for (size_t i = 1; i < roc.count; i++) {
        smote_check_step(job, i);
        /* Both rates only rise, and a point stays if skipping it could cut a visible corner. */
        const RocPoint *last = &kept.points[kept.count - 1], *next = &roc.points[i + 1];
        if (i + 1 < roc.count &&
            next->false_rate - last->false_rate + next->true_rate - last->true_rate <= least_step)
            continue;
        SMOTE_RESERVE(job, kept.points, kept.count + 1);
        kept.points[kept.count++] = roc.points[i];
    }
    smote_free(job, roc.points);
    return (Curve){name, kept};
}

/* Curves often overlap, so they differ in their dashes as well as their colour. */
static void begin_stroke(SmoteText *svg, size_t curve)
{
    static const char *const DASHES[] = {"none", "7 3", "2 2", "9 3 2 3"};
    smote_append_format(svg,
                        "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" "
                        "stroke-dasharray=\"%s\" d=\"",
                        svg_colour(curve % SVG_COLOURS), DASHES[curve % SMOTE_COUNT_OF(DASHES)]);
}

static void draw_curve(SmoteText *svg, const Chart *chart, const Roc *roc, size_t curve)
{
    smote_check(svg->job);
    begin_stroke(svg, curve);
    for (size_t i = 0; i < roc->count; i++)
        smote_append_format(svg, "%c%.1f %.1f", i ? 'L' : 'M',
                            chart_x(chart, roc->points[i].false_rate),
                            chart_y(chart, roc->points[i].true_rate));
    smote_append(svg, "\"/>\n");
}

/* Returns its right edge. */
static double draw_legend(SmoteText *svg, double left, double top, const Curve *curves,
                          size_t count)
{
    double name_room = svg_text_width("Method");
    for (size_t i = 0; i < count; i++)
        name_room = fmax(name_room, fmin(svg_text_width(curves[i].name), MOST_NAME_ROOM));
    double names = left + KEY_LENGTH + 8, areas = names + name_room + 12, y = top + 12;
    svg_text(svg, names, y, TEXT_NOTE, "Method", INFINITY);
    svg_text(svg, areas, y, TEXT_NOTE, "AUC", INFINITY);
    for (size_t i = 0; i < count; i++) {
        y += SVG_LINE;
        begin_stroke(svg, i);
        smote_append_format(svg, "M%.1f %.1fh%d\"/>\n", left, y - 4, KEY_LENGTH);
        svg_text(svg, names, y, TEXT_PLAIN, curves[i].name, name_room);
        svg_text(svg, areas, y, TEXT_PLAIN, smote_format(svg->job, "%.3f", curves[i].roc.area),
                 INFINITY);
    }
    return areas + svg_text_width("0.000");
}

char *curves_draw(SmoteJob *job, const char *title, const Curve *curves, size_t count,
                  const char *const *notes, size_t note_count)
{
    SmoteText svg = smote_text(job);
    Chart chart = {.top = SVG_MARGIN + TITLE_HEIGHT,
                   .width = CHART_SIZE,
                   .height = CHART_SIZE,
                   .x = {"False positive rate", -0.02, 1.02},
                   .y = {"True positive rate", -0.02, 1.02}};
    chart.left = SVG_MARGIN + chart_left_margin(job, &chart.y);
    chart_draw_axes(&svg, &chart);
    smote_append_format(&svg, "<path stroke=\"#afb8c1\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n",
                        chart_x(&chart, 0), chart_y(&chart, 0), chart_x(&chart, 1),
                        chart_y(&chart, 1));
    for (size_t i = 0; i < count; i++)
        draw_curve(&svg, &chart, &curves[i].roc, i);
    double right =
        draw_legend(&svg, chart.left + CHART_SIZE + SVG_MARGIN, chart.top, curves, count);

    svg_text(&svg, chart.left, chart.top - 10, TEXT_HEADING, title, right - chart.left);
    double y = chart.top + CHART_SIZE + CHART_BOTTOM_MARGIN;
    for (size_t i = 0; i < note_count; i++)
        svg_text(&svg, SVG_MARGIN, y += SVG_LINE, TEXT_NOTE, notes[i], right);
    return svg_document(&svg, right + SVG_MARGIN, y + SVG_MARGIN, "ROC curves, by method");
}
