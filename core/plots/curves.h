/* ROC curves, or curves of precision against recall, in one plot. */
#ifndef SMOTE_CURVES_H
#define SMOTE_CURVES_H

#include "models/metrics.h"

typedef enum CurveKind {
    CURVE_ROC,
    CURVE_PRECISION_RECALL
} CurveKind;

typedef struct CurvePoint {
    double x, y;
} CurvePoint;

typedef struct Curve {
    const char *name;
    double area;
    CurvePoint *points;
    size_t count;
} Curve;

/* Its points outlive a later smote_release(). */
Curve curve_new(SmoteJob *job, const char *name);
/* Keeps the few kilobytes of `roc` that will show. */
void curve_trace(SmoteJob *job, Curve *curve, CurveKind kind, const Roc *roc);

typedef struct CurvePlot {
    CurveKind kind;
    const char *title, *notes[2]; /* the notes are lines for its foot */
    size_t positives, negatives;
    Curve *curves;
    size_t count;
} CurvePlot;

char *curves_draw(SmoteJob *job, const CurvePlot *plot);

#endif
