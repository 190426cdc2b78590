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

static const struct {
    const char *x, *y, *area, *description;
} WORDS[] = {
    [CURVE_ROC] = {"False positive rate", "True positive rate", "AUC", "ROC curves, by method"},
    [CURVE_PRECISION_RECALL] = {"Recall", "Precision", "Average precision",
                                "Precision and recall, by method"}};

Curve curve_new(SmoteJob *job, const char *name)
{
    return (Curve){.name = name, .points = SMOTE_NEW(job, CurvePoint, 1)};
}

static void add_point(SmoteJob *job, Curve *curve, double x, double y)
{
    SMOTE_RESERVE(job, curve->points, curve->count + 1);
    curve->points[curve->count++] = (CurvePoint){x, y};
}

static const double LEAST_STEP = 0.5 / CHART_SIZE;

/* Both rates only rise, and a point stays if skipping it could cut a visible corner. */
static void trace_roc(SmoteJob *job, Curve *curve, const Roc *roc)
{
    add_point(job, curve, 0, 0);
    for (size_t i = 1; i < roc->count; i++) {
        smote_check_step(job, i);
        CurvePoint last = curve->points[curve->count - 1];
        const RocPoint *next = &roc->points[i + 1];
        if (i + 1 == roc->count ||
            next->false_rate - last.x + next->true_rate - last.y > LEAST_STEP)
            add_point(job, curve, roc->points[i].false_rate, roc->points[i].true_rate);
    }
}

/* In steps, so that the area beneath is the average precision; a slope would overstate it. */
static void trace_precision(SmoteJob *job, Curve *curve, const Roc *roc)
{
    double recall = 0;
    for (size_t i = 1; i < roc->count && recall < 1; i++) {
        smote_check_step(job, i);
        RocPoint point = roc->points[i];
        if (point.true_rate - recall <= 2 * LEAST_STEP && point.true_rate < 1)
            continue;
        add_point(job, curve, recall, point.precision);
        add_point(job, curve, recall = point.true_rate, point.precision);
    }
}

void curve_trace(SmoteJob *job, Curve *curve, CurveKind kind, const Roc *roc)
{
    curve->area = kind == CURVE_ROC ? roc->area : roc->average_precision;
    (kind == CURVE_ROC ? trace_roc : trace_precision)(job, curve, roc);
}

/* Curves often overlap, so they differ in their dashes as well as their colour. */
static void begin_stroke(SmoteText *svg, size_t curve)
{
    static const char *const DASHES[] = {"none", "7 3", "2 2", "9 3 2 3"};
    smote_append_format(svg,
                        "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" "
                        "stroke-dasharray=\"%s\" d=\"",
                        svg_colour(curve), DASHES[curve % SMOTE_COUNT_OF(DASHES)]);
}

static void draw_curve(SmoteText *svg, const Chart *chart, const Curve *curve, size_t number)
{
    smote_check(svg->job);
    begin_stroke(svg, number);
    for (size_t i = 0; i < curve->count; i++)
        smote_append_format(svg, "%c%.1f %.1f", i ? 'L' : 'M', chart_x(chart, curve->points[i].x),
                            chart_y(chart, curve->points[i].y));
    smote_append(svg, "\"/>\n");
}

/* Returns its right edge. */
static double draw_legend(SmoteText *svg, double left, double top, const CurvePlot *plot)
{
    const Curve *curves = plot->curves;
    size_t count = plot->count;
    double name_room = svg_text_width("Method");
    for (size_t i = 0; i < count; i++)
        name_room = fmax(name_room, fmin(svg_text_width(curves[i].name), MOST_NAME_ROOM));
    double names = left + KEY_LENGTH + 8, areas = names + name_room + 12, y = top + 12;
    svg_text(svg, names, y, TEXT_NOTE, "Method", INFINITY);
    svg_text(svg, areas, y, TEXT_NOTE, WORDS[plot->kind].area, INFINITY);
    for (size_t i = 0; i < count; i++) {
        y += SVG_LINE;
        begin_stroke(svg, i);
        smote_append_format(svg, "M%.1f %.1fh%d\"/>\n", left, y - 4, KEY_LENGTH);
        svg_text(svg, names, y, TEXT_PLAIN, curves[i].name, name_room);
        svg_text(svg, areas, y, TEXT_PLAIN, smote_format(svg->job, "%.3f", curves[i].area),
                 INFINITY);
    }
    return areas + fmax(svg_text_width("0.000"), svg_text_width(WORDS[plot->kind].area));
}

char *curves_draw(SmoteJob *job, const CurvePlot *plot)
{
    SmoteText svg = smote_text(job);
    Chart chart = {.top = SVG_MARGIN + TITLE_HEIGHT,
                   .width = CHART_SIZE,
                   .height = CHART_SIZE,
                   .x = {.title = WORDS[plot->kind].x, .low = -0.02, .high = 1.02},
                   .y = {.title = WORDS[plot->kind].y, .low = -0.02, .high = 1.02}};
    chart.left = SVG_MARGIN + chart_left_margin(job, &chart.y);
    chart_draw_axes(&svg, &chart);
    /* What guessing would score. */
    double share = (double)plot->positives / (double)(plot->positives + plot->negatives);
    bool is_roc = plot->kind == CURVE_ROC;
    smote_append_format(&svg, "<path stroke=\"#afb8c1\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n",
                        chart_x(&chart, 0), chart_y(&chart, is_roc ? 0 : share), chart_x(&chart, 1),
                        chart_y(&chart, is_roc ? 1 : share));
    for (size_t i = 0; i < plot->count; i++)
        draw_curve(&svg, &chart, &plot->curves[i], i);
    double right = draw_legend(&svg, chart.left + CHART_SIZE + SVG_MARGIN, chart.top, plot);

    svg_text(&svg, chart.left, chart.top - 10, TEXT_HEADING, plot->title, right - chart.left);
    double y = chart.top + CHART_SIZE + CHART_BOTTOM_MARGIN;
    for (size_t i = 0; i < SMOTE_COUNT_OF(plot->notes); i++)
        svg_text(&svg, SVG_MARGIN, y += SVG_LINE, TEXT_NOTE, plot->notes[i], right);
    return svg_document(&svg, right + SVG_MARGIN, y + SVG_MARGIN, WORDS[plot->kind].description);
}
