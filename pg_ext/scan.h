/*
 * PostgreSQL stores all of a function's rows before it reads the first, in a temporary file if they
 * are many. So where it can, a sampler in FROM is planned as a custom scan, which asks for rows as
 * they are needed. planner.c makes the plan, and scan.c runs it.
 */
#ifndef SMOTE_PG_SCAN_H
#define SMOTE_PG_SCAN_H

#include "tuples.h"

#include "fmgr.h"
#include "nodes/extensible.h"

void planner_install(void);

/* In its plan, custom_exprs holds the call, and custom_scan_tlist the columns that are used. */
extern const CustomScanMethods SCAN_METHODS;

/* Whether it is a scan that calls the function. */
bool scan_is_calling(FunctionCallInfo fcinfo);
/* Hands that scan the rows. Returns true if it streams them, and so will end the call itself. */
bool scan_take_rows(FunctionCallInfo fcinfo, Call *call, const TupleMaker *all_columns,
                    SmoteResult *result);

#endif
