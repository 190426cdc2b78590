/* Text as a JSON string, quoted and escaped. */
#ifndef SMOTE_JSON_STRING_H
#define SMOTE_JSON_STRING_H

#include "support/text.h"
#include "value/value.h"

void json_append_string(SmoteText *json, SmoteValue text);

#endif
