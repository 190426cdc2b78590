/* smote_config(name) returns a setting of this connection, and a second argument sets it. */
#ifndef SMOTE_SQLITE_SETTINGS_H
#define SMOTE_SQLITE_SETTINGS_H

#include "call.h"

/* `argument` is an Invocation. */
void settings_run(SmoteJob *job, void *argument);

#endif
