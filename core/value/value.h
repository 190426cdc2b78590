/* One cell, as it passes between a host and the core. */
#ifndef SMOTE_VALUE_H
#define SMOTE_VALUE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum SmoteType {
    SMOTE_NULL,
    SMOTE_INTEGER,
    SMOTE_REAL,
    SMOTE_TEXT,
    SMOTE_BLOB,
} SmoteType;

enum {
    SMOTE_STORED_SIZE_BITS = 24
};

/*
 * Bytes are borrowed. In rows that the core keeps or makes, a zero follows them. After that a host
 * may put its stored form of the value, such as a compressed one, which the core carries along
 * unread. So to change `bytes` or `size`, make a new value.
 */
typedef struct SmoteValue {
    SmoteType type : 8;
    uint32_t stored_size : SMOTE_STORED_SIZE_BITS;
    uint32_t size;
    union {
        int64_t integer;
        double real;
        const char *bytes;
    };
} SmoteValue;

static inline SmoteValue smote_null(void)
{
    return (SmoteValue){.type = SMOTE_NULL};
}

static inline SmoteValue smote_integer(int64_t integer)
{
    return (SmoteValue){.type = SMOTE_INTEGER, .integer = integer};
}

static inline SmoteValue smote_real(double real)
{
    return (SmoteValue){.type = SMOTE_REAL, .real = real};
}

static inline SmoteValue smote_bytes(SmoteType type, const void *bytes, size_t size)
{
    return (SmoteValue){.type = type, .size = (uint32_t)size, .bytes = bytes};
}

static inline SmoteValue smote_string(const char *string)
{
    return smote_bytes(SMOTE_TEXT, string, strlen(string));
}

static inline bool smote_has_bytes(SmoteValue value)
{
    return value.type >= SMOTE_TEXT;
}

static inline const char *smote_stored_form(SmoteValue value)
{
    return value.bytes + value.size + 1;
}

/* What a copy of its bytes must take in. */
static inline size_t smote_span(SmoteValue value)
{
    return value.size + (value.stored_size ? (size_t)value.stored_size + 1 : 0);
}

static inline bool smote_is_number(SmoteValue value)
{
    return value.type == SMOTE_INTEGER || value.type == SMOTE_REAL;
}

static inline double smote_as_real(SmoteValue number)
{
    return number.type == SMOTE_INTEGER ? (double)number.integer : number.real;
}

#endif
