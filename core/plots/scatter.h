/* Scatter plots side by side, on the same axes. */
#ifndef SMOTE_SCATTER_H
#define SMOTE_SCATTER_H

#include "plots/svg.h"

enum {
    /* A series is a class, but the classes beyond the colours share the last. */
    MAX_SERIES = SVG_COLOURS + 1,
    /* No more are drawn of the real, or of the synthetic, rows of one series in one panel. */
    MAX_CLOUD_DOTS = 2000
};

typedef struct Dot {
    double x, y;     /* a row that lacks either, as NaN, is counted but not drawn */
    uint32_t series; /* later ones are drawn on top, so the largest should be 0 */
    bool synthetic;
} Dot;

typedef struct Scatter Scatter;

/* Allocates all that the panels will need. Every string must last until scatter_draw(). */
Scatter *scatter_new(SmoteJob *job, size_t panels, const char *label,
                     const char *const *class_names, size_t class_count);

/*
 * Fills the next panel. Where dots are many, it keeps an even selection of each kind. The synthetic
 * ones may be a selection already: `synthetic_rows` has each series' full count.
 */
void scatter_add(Scatter *scatter, const char *title, const Dot *dots, size_t count,
                 const size_t *synthetic_rows);

/* The axes need no ends. */
char *scatter_draw(const Scatter *scatter, Axis x_axis, Axis y_axis);

#endif
