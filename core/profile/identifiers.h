/* The role rules for values that name something rather than measure it. */
#ifndef SMOTE_IDENTIFIERS_H
#define SMOTE_IDENTIFIERS_H

#include "profile/decision.h"

/* The reason that from_row_numbers() gives. */
extern const char ROW_NUMBERS[];

Decision from_id_name(const Evidence *column);
/* Emails, uuids and phone numbers. */
Decision from_contacts(const Evidence *column);
Decision from_codes(const Evidence *column);
Decision from_row_numbers(const Evidence *column);

/* Whether text that repeats stands for entities: it is like H114874, or is named like patient. */
bool text_names_entities(const Evidence *column);

/* Whether a category holds people's names or the means to reach them. */
bool names_people(const Evidence *column);

#endif
