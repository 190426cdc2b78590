/* Past these a call is refused. docs/reference.md states them. */
#ifndef SMOTE_LIMITS_OF_USE_H
#define SMOTE_LIMITS_OF_USE_H

enum {
    MAX_NEIGHBORS = 1000,
    MAX_CLASSES = 10000,
    MAX_FEATURES = 65536, /* each element of an array counts */
    MAX_ROWS_READ = 2000000000,
    MAX_ROWS_MADE = 1000000000, /* with the rows read, they number in 32 bits */
};

#endif
