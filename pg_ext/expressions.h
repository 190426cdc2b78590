/*
 * Stored expressions, and which of them we may run. Selecting from a table runs none of its owner's
 * code, so resampling it must not either.
 */
#ifndef SMOTE_PG_EXPRESSIONS_H
#define SMOTE_PG_EXPRESSIONS_H

#include "postgres.h"

#include "nodes/pg_list.h"
#include "utils/relcache.h"

/* Whether it calls nothing but PostgreSQL's own functions that are immutable or handle times. */
bool expression_is_built_in(Node *expression);

/* The CHECK expressions of a type and of the domains under it. */
List *domain_checks(Oid type);
/* Whether those call nothing but such functions and the current user's. */
bool domain_is_safe(Oid type);
bool domain_forbids_null(Oid type);

/* partitions.c: conditions under which a partitioned table, or a partition, takes a row. */
List *partition_checks(Relation table);

#endif
