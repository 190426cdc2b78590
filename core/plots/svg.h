/*
 * The parts that pictures share. A picture brings its own background and uses no style sheet, so it
 * reads the same on any page and changes nothing in a page that embeds it.
 */
#ifndef SMOTE_SVG_H
#define SMOTE_SVG_H

#include "plots/ticks.h"
#include "support/text.h"

enum {
    SVG_COLOURS = 10,
    SVG_LINE = 18,  /* the height of a line of text */
    SVG_MARGIN = 16 /* around the picture */
};

/* Colours that colour-blind readers can tell apart, the most distinct first. They repeat. */
const char *svg_colour(size_t number);

/* Adds the background around `body`. `title` is for screen readers. */
char *svg_document(const SmoteText *body, double width, double height, const char *title);

typedef enum TextStyle {
    TEXT_PLAIN,
    TEXT_HEADING,
    TEXT_NOTE,
    TEXT_CENTRED,
    TEXT_RIGHT,
    TEXT_UPWARD
} TextStyle;

/* Takes any text, and cuts it short if it would be wider than about `room`. */
void svg_text(SmoteText *svg, double x, double y, TextStyle style, const char *text, double room);
/* A guess, since the reader's fonts are unknown. */
double svg_text_width(const char *text);

/* A rectangle of the picture, and the values that it spans. */
typedef struct Chart {
    double left, top, width, height;
    Axis x, y;
} Chart;

/* Adds a little room at each end. Before that, the ends may be equal. */
Axis axis_with_room(Axis axis);

/* The room that a chart's tick labels and titles need beside it and below it. */
double chart_left_margin(SmoteJob *job, const Axis *y);
enum {
    CHART_BOTTOM_MARGIN = 40
};

/* A value beyond an axis is put on its edge. */
double chart_x(const Chart *chart, double x);
double chart_y(const Chart *chart, double y);
void chart_draw_axes(SmoteText *svg, const Chart *chart);

#endif
