/* A support vector machine with a Gaussian kernel and C = 1, of which we need only the support. */
#ifndef SMOTE_SVM_H
#define SMOTE_SVM_H

#include "knn/knn.h"

enum {
    SVM_MOST_FITTED = 20000 /* points; docs/methods.md states it */
};

typedef struct SvmProblem {
    const Metric *metric;
    double gamma;                /* the kernel is exp(-gamma * squared distance) */
    Points positives, negatives; /* in the same matrices; neither is empty */
    uint64_t stream;
} SvmProblem;

/*
 * Sets `support[row]` for each positive that is a support vector, and leaves the rest as they are.
 * Past SVM_MOST_FITTED points it fits on a sample, and a positive outside the sample counts if it
 * lies inside the margin. Frees all that it allocates.
 */
void svm_mark_support(SmoteJob *job, const SvmProblem *problem, bool *support);

#endif
