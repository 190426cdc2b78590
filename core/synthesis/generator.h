/* An endless supply of candidate rows for each class. */
#ifndef SMOTE_GENERATOR_H
#define SMOTE_GENERATOR_H

#include "synthesis/distance.h"
#include "synthesis/variables.h"

enum {
    MOST_BATCH = 12000
};

/* Room for up to MOST_BATCH candidates of one class. They depend on `stream` and `count` alone. */
typedef struct CandidateBatch {
    ClassId class_id;
    uint64_t stream;
    Features first;
    size_t count;
} CandidateBatch;

/* Its maker embeds it at the start of whatever it needs. */
typedef struct Generator Generator;
struct Generator {
    const Variables *variables;
    /* The class is a crowd. Numbers are not yet rounded, and no rule is yet kept. */
    void (*draw)(const Generator *generator, const CandidateBatch *batch);
};

/* The generator 'blend'. Each value is drawn among at least `leaf_rows` real rows. */
Generator *chain_new(const Variables *variables, size_t leaf_rows);

/* The generator 'smote', for the classes whose target is not 0. */
Generator *between_neighbors_new(const Variables *variables, const Distance *distance,
                                 const size_t *targets, size_t k);

#endif
