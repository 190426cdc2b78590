/* The different labels as they are stored, and from those the classes. Start it zeroed. */
#ifndef SMOTE_LABELS_H
#define SMOTE_LABELS_H

#include "profile/hints.h"
#include "support/hash_index.h"

typedef struct Label {
    SmoteValue stored;
    size_t rows;
    bool partial;     /* some of its rows were not kept */
    ClassId class_id; /* set by labels_form_classes() */
} Label;

typedef struct Labels {
    Label *labels;
    size_t count;
    HashIndex index;
    SmoteArena arena;
    bool may_be_continuous; /* then labels past the limit are dropped */
    bool tolerant;          /* too many classes are a doubt like any other, and no error */
} Labels;

/* Returns the label's index. */
ClassId labels_add(Labels *labels, const Table *table, SmoteValue stored, size_t rows);

static inline bool label_is_grown(const Label *label, const Table *table, const size_t *targets)
{
    ClassId class_id = label->class_id;
    return class_id != NO_CLASS && targets[class_id] > table->classes[class_id].rows;
}

bool labels_look_continuous(const Labels *labels, const Table *table, const Hint *hint);

/* Sets the table's classes, and completes its label column. Labels that look continuous, mistyped
 * or missing make that ambiguous, unless the hint confirms them. */
void labels_form_classes(Labels *labels, Table *table, const Hint *hint);

#endif
