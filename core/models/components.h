/* The first two principal components of the terms of a design matrix (design.h). */
#ifndef SMOTE_COMPONENTS_H
#define SMOTE_COMPONENTS_H

#include "models/design.h"

typedef struct Components {
    Encoding encoding;
    double *axes[2];  /* unit vectors, or zero where no variance is left */
    double means[2];  /* of the training rows along each */
    double shares[2]; /* of the total variance */
} Components;

/* `train` is not empty. A large one is sampled. */
Components components_learn(SmoteJob *job, const Inputs *train);

/* Two coordinates for each row. */
double *components_project(SmoteJob *job, const Components *components, const Inputs *inputs);

#endif
