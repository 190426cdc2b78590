/*
 * All that a host includes. A host makes a job, finds a function in the catalogue, hands over its
 * arguments, and converts the rows that come back. See docs/architecture.md.
 */
#ifndef SMOTE_H
#define SMOTE_H

#include "call/call.h"
#include "host/constraints.h"
#include "support/hash_index.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/text.h"
#include "support/threads.h"

#endif
