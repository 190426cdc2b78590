#include "plots/svg.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "value/calendar.h"

static const double LETTER_WIDTH = 7;

const char *svg_colour(size_t number)
{
    /* Seven of Okabe and Ito's colours, then three of Paul Tol's. */
    static const char *const COLOURS[SVG_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#000000", "#e69f00", "#56b4e9", "#882255",
                                                     "#999933", "#332288"};
    return COLOURS[number % SVG_COLOURS];
}

char *svg_document(const SmoteText *body, double width, double height, const char *title)
{
    return smote_format(
        body->job,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
        "font-size=\"12\" fill=\"#24292f\">\n<title>%s</title>\n"
        "<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"#ffffff\"/>\n%s</svg>",
        width, height, width, height, title, body->bytes);
}

static bool continues_letter(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Letters of three bytes or more are mostly the wide ones of East Asian scripts. */
static double width_of(char byte)
{
    if (continues_letter(byte))
        return 0;
    bool broad = byte == 'm' || byte == 'w' || smote_lower(byte) != byte;
    return LETTER_WIDTH * ((unsigned char)byte >= 0xE0 ? 2 : broad ? 1.5 : 1);
}

double svg_text_width(const char *text)
{
    double width = 0;
    for (; *text; text++)
        width += width_of(*text);
    return width;
}

static void append_escaped(SmoteText *svg, const char *text, double room)
{
    bool cut = svg_text_width(text) > room;
    for (room -= cut ? LETTER_WIDTH : 0; *text && (room -= width_of(*text)) >= 0; text++) {
        if (strchr("<>&", *text))
            smote_append_format(svg, "&#%d;", *text);
        else /* XML has no way to write most control characters. */
            smote_append_bytes(svg, (unsigned char)*text < ' ' ? " " : text, 1);
    }
    if (cut)
        smote_append(svg, "&#8230;");
}

void svg_text(SmoteText *svg, double x, double y, TextStyle style, const char *text, double room)
{
    static const char *const ATTRIBUTES[] = {
        [TEXT_PLAIN] = "",
        [TEXT_HEADING] = " font-size=\"13\" font-weight=\"bold\"",
        [TEXT_NOTE] = " fill=\"#57606a\"",
        [TEXT_CENTRED] = " text-anchor=\"middle\"",
        [TEXT_RIGHT] = " text-anchor=\"end\"",
        [TEXT_UPWARD] = " text-anchor=\"middle\" transform=\"rotate(-90)\""};
    bool upward = style == TEXT_UPWARD;
    smote_append_format(svg, "<text x=\"%.1f\" y=\"%.1f\"%s>", upward ? -y : x, upward ? x : y,
                        ATTRIBUTES[style]);
    append_escaped(svg, text, room);
    smote_append(svg, "</text>\n");
}

Axis axis_with_room(Axis axis)
{
    double room = axis.low < axis.high ? half_span(&axis) / 12
                  : axis.of_dates      ? (double)DAY_TICKS
                                       : fabs(axis.low) / 10 + 1;
    room = fmax(room, fmax(fabs(axis.low) * 1e-13, 1e-300)); /* ticks must be different numbers */
    axis.low = fmax(axis.low - room, -DBL_MAX);
    axis.high = fmin(axis.high + room, DBL_MAX);
    return axis;
}

static double share_along(const Axis *axis, double value)
{
    return fmin(fmax((value / 2 - axis->low / 2) / half_span(axis), 0), 1);
}

double chart_x(const Chart *chart, double x)
{
    return chart->left + chart->width * share_along(&chart->x, x);
}

double chart_y(const Chart *chart, double y)
{
    return chart->top + chart->height * (1 - share_along(&chart->y, y));
}

static double widest_label(const Ticks *ticks)
{
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = fmax(widest, svg_text_width(ticks->labels[i]));
    return widest;
}

double chart_left_margin(SmoteJob *job, const Axis *y)
{
    Ticks ticks = choose_ticks(job, y);
    return widest_label(&ticks) + SVG_LINE + 8;
}

static void draw_grid_line(SmoteText *svg, double x, double y, char direction, double length)
{
    smote_append_format(svg, "<path d=\"M%.1f %.1f%c%.0f\" stroke=\"#e8ebef\"/>\n", x, y, direction,
                        length);
}

void chart_draw_axes(SmoteText *svg, const Chart *chart)
{
    double bottom = chart->top + chart->height, free_from = -INFINITY;
    Ticks across = choose_ticks(svg->job, &chart->x), up = choose_ticks(svg->job, &chart->y);
    for (size_t i = 0; i < across.count; i++) {
        double x = chart_x(chart, across.values[i]);
        draw_grid_line(svg, x, chart->top, 'v', chart->height);
        if (x < free_from)
            continue;
        svg_text(svg, x, bottom + 15, TEXT_CENTRED, across.labels[i], INFINITY);
        free_from = x + widest_label(&across) + LETTER_WIDTH;
    }
    for (size_t i = 0; i < up.count; i++) {
        double y = chart_y(chart, up.values[i]);
        draw_grid_line(svg, chart->left, y, 'h', chart->width);
        svg_text(svg, chart->left - 5, y + 4, TEXT_RIGHT, up.labels[i], INFINITY);
    }
    smote_append_format(svg,
                        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" height=\"%.0f\" fill=\"none\" "
                        "stroke=\"#8c959f\"/>\n",
                        chart->left, chart->top, chart->width, chart->height);
    svg_text(svg, chart->left + chart->width / 2, bottom + 32, TEXT_CENTRED, chart->x.title,
             chart->width);
    svg_text(svg, chart->left - widest_label(&up) - 12, chart->top + chart->height / 2, TEXT_UPWARD,
             chart->y.title, chart->height);
}
