/* What a column's name suggests. The values must agree before a suggestion decides a role. */
#ifndef SMOTE_NAMES_H
#define SMOTE_NAMES_H

#include "value/value.h"

typedef enum IdName {
    NAME_NO_ID,
    NAME_ENDS_IN_ID, /* one word, which may be no id at all: thyroid */
    NAME_INDEX,      /* what pandas and R call the index that they write */
    NAME_ENTITY,     /* store, patient: an id if it holds whole numbers */
    NAME_NUMBERING,  /* account_no, but also CabinNumber */
    NAME_ID,         /* customer_id, userid */
} IdName;

typedef struct NameClues {
    IdName id;
    bool time, quantity; /* a time is a quantity too */
    bool code, phone;
    bool personal_name, personal_detail, birth; /* last_name; address; dob */
    bool person;                                /* manager, which may also hold yes or no */
    bool owner;                                 /* patient: whom the row is about */
} NameClues;

NameClues name_clues(const char *name);

/* Whether an import made the name up, for a blank in the header. */
bool name_is_blank(const char *name);

#endif
