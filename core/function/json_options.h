/* Options given as JSON, read by the host's parser. */
#ifndef SMOTE_JSON_OPTIONS_H
#define SMOTE_JSON_OPTIONS_H

#include "function/parameters.h"

typedef struct JsonMember {
    const char *key;
    SmoteValue value;
} JsonMember;

typedef struct JsonMembers {
    JsonMember *members;
    size_t count;
} JsonMembers;

/* These fail, naming `option` and showing `example`, unless `json` has that shape. */
JsonMembers json_read_object(SmoteJob *job, const char *json, const char *option,
                             const char *example);
JsonMembers json_read_array(SmoteJob *job, const char *json, const char *option,
                            const char *example);

#endif
