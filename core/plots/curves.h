/* ROC curves in one plot. */
#ifndef SMOTE_CURVES_H
#define SMOTE_CURVES_H

#include "models/metrics.h"

typedef struct Curve {
    const char *name;
    Roc roc;
} Curve;

/* Keeps the few kilobytes of `roc` that will show, and frees its points. */
Curve curve_new(SmoteJob *job, const char *name, Roc roc);

/* `notes` are lines for the foot of the picture. */
char *curves_draw(SmoteJob *job, const char *title, const Curve *curves, size_t count,
                  const char *const *notes, size_t note_count);

#endif
