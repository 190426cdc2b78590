/*
 * Finding the quantities that stay close to an earlier one. Drawn apart, an arrival and a departure
 * would each be right to a few weeks, and a stay of two days would be lost in that.
 */
#ifndef SMOTE_ANCHORS_H
#define SMOTE_ANCHORS_H

#include "synthesis/variables.h"

/* Sets `anchor` where there is one. The variables are in their turn. */
void anchors_find(Variables *variables);

#endif
