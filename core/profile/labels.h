/* The different labels as they are stored, and from those the classes. Start it zeroed. */
#ifndef SMOTE_LABELS_H
#define SMOTE_LABELS_H

#include "support/hash_index.h"
#include "table/table.h"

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
    bool may_be_continuous; /* then labels past the limit are dropped, and are no error */
} Labels;

/* Returns the label's index. */
ClassId labels_add(Labels *labels, const Table *table, SmoteValue stored, size_t rows);

static inline bool label_is_grown(const Label *label, const Table *table, const size_t *targets)
{
    ClassId class_id = label->class_id;
    return class_id != NO_CLASS && targets[class_id] > table->classes[class_id].rows;
}

bool labels_look_continuous(const Labels *labels, const Table *table);

/* Sets the table's classes. Unless `confirmed`, refuses labels that look continuous or mistyped. */
void labels_form_classes(Labels *labels, Table *table, bool import, bool confirmed);

#endif
