/* The rows that a sampler returns. Workers make them, and print their numbers, ahead of need. */
#ifndef SMOTE_EMISSION_H
#define SMOTE_EMISSION_H

#include "sample/json.h"
#include "sample/sample.h"

typedef struct Emission Emission;

/* `emit` is the option. */
Emission *emission_new(const Sample *sample, int emit);

/*
 * The first row from `*position` on, which it then moves past; or NULL. If `digits` is given, it
 * gets the row's numbers as JSON. Both last until the next row.
 */
const Row *emission_next(Emission *emission, size_t *position, const Digits **digits);

#endif
