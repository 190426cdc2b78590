/*
 * A tree cannot split a category with thousands of values, such as a postcode, so its search would
 * scan most pairs. But few pairs share a value. This searches the rows of each value on their own,
 * then all rows as if they shared none, and merges the answers.
 */
#ifndef SMOTE_KNN_BY_VALUE_H
#define SMOTE_KNN_BY_VALUE_H

#include "knn/knn.h"

enum {
    /* Every query's neighbours are kept until the end, and merged by insertion. */
    BY_VALUE_MOST_K = 32
};

/*
 * Marks the categories to search by value, or returns NULL if one ordinary search is quicker.
 * `included` is about how many references the search does not exclude.
 */
const bool *choose_by_value(SmoteJob *job, const Search *search, size_t included);

/* Searches for the nearest, with k from 1 to that. It leaves its memory to the caller. */
void search_by_value(SmoteJob *job, const Search *search, const bool *chosen);

#endif
