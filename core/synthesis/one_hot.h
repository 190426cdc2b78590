/* Finding the 0/1 columns that together spell one category. */
#ifndef SMOTE_ONE_HOT_H
#define SMOTE_ONE_HOT_H

#include "features/frame.h"

/* For each column, the first column of its group: itself, if it is in none. */
size_t *one_hot_leaders(const Frame *frame);

#endif
