/* Scatter plots side by side, on the same axes. */
#ifndef SMOTE_SCATTER_H
#define SMOTE_SCATTER_H

#include "support/job.h"

typedef struct Dot {
    double x, y;           /* a row that lacks either, as NaN, is counted but not drawn */
    uint32_t class_number; /* later classes are drawn on top, so the largest should be 0 */
    bool synthetic;
} Dot;

typedef struct Scatter Scatter;

/* Allocates all that the panels will need. Every string must last until scatter_draw(). */
Scatter *scatter_new(SmoteJob *job, size_t panels, const char *const *class_names,
                     size_t class_count);

/* Fills the next panel. Where dots are many, it keeps an even selection of each kind. */
void scatter_add(Scatter *scatter, const char *title, const Dot *dots, size_t count);

char *scatter_draw(const Scatter *scatter, const char *x_title, const char *y_title);

#endif
