/*
 * PostgreSQL stores all of a function's rows before it reads the first, which doubles the cost of
 * writing them. So where it can, a sampler in FROM is planned as a custom scan, which asks for rows
 * as they are needed. planner.c makes the plan, and scan.c runs it.
 */
#ifndef SMOTE_PG_SCAN_H
#define SMOTE_PG_SCAN_H

#include "call.h"

#include "fmgr.h"
#include "nodes/extensible.h"

void planner_install(void);

/* Its plan's custom_scan_tlist has a Var for each column that is used, and custom_exprs the call.
 */
extern const CustomScanMethods SCAN_METHODS;

/* Whether it is a scan that calls the function. */
bool scan_is_calling(FunctionCallInfo fcinfo);
/* Gives that scan the call to end, and its rows: of these `fields`, or else the source's columns.
 */
void scan_adopt(FunctionCallInfo fcinfo, Call *call, SmoteResult *result, const SmoteField *fields);

#endif
