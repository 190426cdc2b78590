/* From a host's source to a table whose columns have roles and whose rows have classes. */
#ifndef SMOTE_READ_H
#define SMOTE_READ_H

#include "profile/targets.h"

typedef struct ReadOptions {
    const char *label_column, *roles, *filter; /* each may be NULL */
    /* A label that looks continuous sets table->continuous, and is no error. */
    bool label_may_be_continuous;
    /* Any numeric label sets it, and any other label is an error. */
    bool label_is_continuous;
} ReadOptions;

#define TAKES_LABEL(read) PARAMETER_IN(read, label_column, TEXT, .required = true)
#define TAKES_OPTIONAL_LABEL(read) PARAMETER_IN(read, label_column, TEXT)
#define TAKES_ROLES_AND_FILTER(read) \
    PARAMETER_IN(read, roles, TEXT), PARAMETER_IN(read, filter, TEXT)

Table *table_read(SmoteJob *job, const char *name, const ReadOptions *options);

/* These two keep no rows. */

/* Never fails over a column's values, but gives such a column the role ambiguous. */
Table *table_describe(SmoteJob *job, const char *name, const ReadOptions *options);
/* Looks at the label alone, so the other columns have no roles. */
Table *table_count_classes(SmoteJob *job, const char *name, const ReadOptions *options);

/*
 * Gives the columns the roles and features of their namesakes in `reference`, so that the rows of
 * the two can be compared. Fails if the tables differ in more than keys and carried columns.
 * Classes are the table's own: match them with table_find_class(). `filter` may be NULL.
 */
Table *table_read_like(const Table *reference, const char *name, const char *filter);

/* The steps of table_read(), for a caller that chooses how many of the rows to hold. */
typedef struct Intake Intake;

/* Checks the options against the source's columns, and reads no row. */
Intake *intake_open(SmoteJob *job, const char *name, const ReadOptions *options);
SmoteSource *intake_source(const Intake *intake);
/* Whether the schema or the options name a key, so that rows are not known by their position. */
bool intake_declares_key(const Intake *intake);

Table *intake_read_all(Intake *intake);

/*
 * These two hold every row of the classes that `balance` grows, and perhaps few others. Roles and
 * class sizes are still those of the whole source.
 */

/* Fetches only those rows, and asks for counts of the rest. On NULL, read it another way. */
Table *intake_read_narrowed(Intake *intake, const Balance *balance);
/* Surveys every row, but keeps few of the label that most rows have. Returns NULL if that label
 * turns out to be one that grows; the source must then be opened again. */
Table *intake_read_without_majority(Intake *intake, const Balance *balance);

#endif
