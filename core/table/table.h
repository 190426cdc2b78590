/* A source that has been read: its rows, the role of each column and the class of each row. */
#ifndef SMOTE_TABLE_H
#define SMOTE_TABLE_H

#include "function/parameters.h"
#include "table/spool.h"
#include "value/meaning.h"

typedef enum Role {
    ROLE_NUMBER,
    ROLE_INTEGER,
    ROLE_TIME,
    ROLE_CATEGORY,
    ROLE_CARRIED,
    ROLE_KEY,
    ROLE_LABEL,
    ROLE_GROUP,     /* an entity that several rows describe; outside the distance */
    ROLE_AMBIGUOUS, /* only in a table that was read to be described; see read/read.h */
    ROLE_COUNT
} Role;

extern const char *const ROLE_NAMES[ROLE_COUNT];

enum {
    FEWEST_GROUPS = 20 /* a column with fewer different entities is a category */
};

static inline bool role_is_numeric(Role role)
{
    return role <= ROLE_TIME;
}

static inline bool role_is_feature(Role role)
{
    return role <= ROLE_CATEGORY;
}

/* What a column's values leave open, as the two halves of a message. */
typedef struct Doubt {
    const char *cause, *remedy;
} Doubt;

typedef struct Column {
    const SmoteColumn *declared;
    Role role;
    const char *reason;
    const char *remedy;  /* if it is ambiguous */
    const char *comment; /* what a copy of the column needs to be read alike, or NULL */
    Format format;
    /* Its values or a setting chose these parts of the format, so they hold for another table. */
    bool decimal_chosen, order_chosen;
    SmoteValue unit_pattern; /* a value with a unit, if only its zeros have none; else NULL */
    size_t missing;          /* exact only after table_describe() */
    bool names_people; /* a category of names, emails or phone numbers, unless roles made it one */
    bool confirmed;    /* a label whose every value the user has called a class */
    /* Some values are not stored as the numbers that they mean: read them with table_meaning(),
     * and write them with spell_number(). */
    bool spelled;
    bool whole; /* synthetic values are rounded to integers */
    /* The common cases, made quick: one number, to be rounded to no more than its type or to 1. */
    bool plain_double, plain_whole;
    size_t width;   /* numbers in one value: 1, an array's length, or 0 if it is not numeric */
    size_t feature; /* its first place among a row's numbers, or its place among its codes */
} Column;

static inline void column_set_doubt(Column *column, Doubt doubt)
{
    column->role = ROLE_AMBIGUOUS;
    column->reason = doubt.cause;
    column->remedy = doubt.remedy;
}

typedef uint16_t ClassId;
#define NO_CLASS UINT16_MAX
#define NO_COLUMN SIZE_MAX

typedef struct Class {
    SmoteValue label; /* as stored; the lowest, if it has several spellings */
    SmoteValue meaning;
    const char *name;
    uint64_t hash; /* the same on both hosts, to seed the class's random numbers */
    size_t rows;
} Class;

typedef struct Table {
    SmoteJob *job;
    SmoteSource *source;
    Column *columns;
    size_t column_count;
    size_t label; /* or NO_COLUMN: then all rows form one class, which has no name */
    /* The label is a quantity. Its column has a numeric role, and is a feature like any other. The
     * rows that have a label form one class, which has no name. */
    bool continuous;
    size_t key;                 /* identifies a row on its own, or is NO_COLUMN */
    size_t numbers, categories; /* the features of one row */

    Spool *spool;
    size_t row_count;
    bool partial;         /* it lacks rows of a class that is not to grow; see read/read.h */
    ClassId *row_classes; /* NO_CLASS where the label is missing */
    Class *classes;       /* in order of label */
    size_t class_count;
} Table;

/*
 * The same rows, parted into other strata than the label's. It borrows `row_classes`, which has a
 * number below `class_count`, or NO_CLASS, for each row. The new classes have sizes but no label.
 */
Table *table_with_classes(const Table *table, ClassId *row_classes, size_t class_count);

/* The same rows, with another role for one column. The new role is not a numeric one. */
Table *table_with_role(const Table *table, size_t column, Role role);

/* Gives each column its place among the features, from the roles. */
void table_number_features(Table *table);

/* Whether the classes are the values of a label column. */
static inline bool table_has_classes(const Table *table)
{
    return table->label != NO_COLUMN && !table->continuous;
}

/* Matches exactly, else ignoring case and padding. NO_COLUMN unless one column matches. */
size_t table_match_column(const Table *table, const char *name);
/* The same, but fails, naming `option`. */
size_t table_find_column(const Table *table, const char *name, const char *option);
_Noreturn void table_refuse_column(const Table *table, const char *name, const char *option);

/* The class that a user, or another table, calls `name`; or NO_CLASS. */
ClassId table_find_class(const Table *table, const char *name);
/* Fails, naming `option` and listing the classes, if there is none. */
ClassId table_require_class(const Table *table, const char *name, const char *option);

/* For methods that judge rows by their neighbours: fails if rows have nothing to measure. */
void table_require_features(const Table *table);

/* The numeric columns in which some numbers are text. */
size_t table_spelled_numbers(const Table *table);

size_t *table_class_sizes(const Table *table);

/* These are for messages, and come in double quotes. */
const char *table_quote_column(const Table *table, size_t column);
const char *table_quote_class(const Table *table, ClassId class_id);
const char *table_quote_value(const Table *table, size_t column, SmoteValue value);

/* A value as a field of type SMOTE_GIVES_CELL. It lasts until the next call for that column. */
SmoteValue table_cell(const Table *table, size_t column, SmoteValue value);
/* The same for a row's base or neighbor. */
SmoteValue table_base_cell(const Table *table, SmoteValue base);

static inline SmoteValue table_meaning(const Table *table, size_t column, SmoteValue value)
{
    return meaning_in(table->job, &table->columns[column].format, value);
}

/* Equal for values that mean the same, however they are typed or spelled. Workers may call this. */
uint64_t table_hash(const Table *table, size_t column, SmoteValue value);

/* A number of ticks or coins in microseconds or in money, as the same value in text would be. */
static inline double column_in_common_unit(const Column *column, double number)
{
    double unit = column->declared->unit;
    return unit <= 0 ? number : unit < 1 ? number / rint(1 / unit) : number * unit;
}

/* Writes the meanings of the `width` numbers in a value of a numeric column. */
void table_numbers(const Table *table, size_t column, SmoteValue value, SmoteValue *numbers);

#endif
