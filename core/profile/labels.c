#include "profile/labels.h"

#include <stdlib.h>

#include "profile/roles.h"
#include "support/random.h"

enum {
    /* Fractional labels, such as ratings in half stars, are classes only while they are few. */
    MAX_FRACTIONAL_CLASSES = 20,
    MIN_CLASSES_TO_DOUBT = 5,
    LISTED_CLASSES = 12,
};

typedef struct Candidate {
    Label *label;
    SmoteValue meaning;
} Candidate;

static const char *label_name(const Table *table)
{
    return table_quote_column(table, table->label);
}

static _Noreturn void refuse_too_many(const Table *table, SmoteValue example)
{
    smote_fail(table->job, SMOTE_OVER_LIMIT,
               "label column %s looks continuous: it passes the limit of %d classes, with values "
               "such as %s" SMOTE_REMEDY "Name the column that holds the class, or group the "
               "values into classes with a view.",
               label_name(table), MAX_CLASSES, table_quote_value(table, table->label, example));
}

ClassId labels_add(Labels *labels, const Table *table, SmoteValue stored, size_t rows)
{
    SmoteJob *job = table->job;
    if (labels->may_be_continuous && labels->count > 2 * (size_t)MAX_CLASSES - 1)
        return 0;
    size_t index = hash_index_add(job, &labels->index, value_hash(stored));
    if (index == labels->count) {
        /* One class may have several spellings. */
        if (index == 2 * (size_t)MAX_CLASSES)
            refuse_too_many(table, stored);
        SMOTE_RESERVE(job, labels->labels, ++labels->count);
        labels->labels[index].stored = value_keep(job, &labels->arena, stored);
    }
    labels->labels[index].rows += rows;
    return (ClassId)index;
}

/* How the text among the labels could be read, if the table is an import. */
static Reading possible_reading(const SmoteJob *job, const Labels *labels)
{
    size_t numbers = 0, booleans = 0, values = 0;
    for (size_t i = 0; i < labels->count; i++) {
        SmoteValue stored = labels->labels[i].stored;
        Spelling spelling = stored.type == SMOTE_TEXT   ? spelling_of(trimmed(stored))
                            : stored.type == SMOTE_NULL ? SPELLS_NOTHING
                            : stored.type == SMOTE_BLOB ? SPELLS_WORDS
                                                        : SPELLS_REAL;
        values += spelling > SPELLS_MISSING;
        /* Integers past 64 bits would become doubles, and their classes merge. */
        numbers += spelling == SPELLS_REAL ||
                   (spelling == SPELLS_INTEGER &&
                    meaning_of_text(job, READ_AS_NUMBER, stored).type == SMOTE_INTEGER);
        booleans += spelling == SPELLS_BOOLEAN;
    }
    if (values == 0)
        return READ_AS_TEXT;
    return numbers == values ? READ_AS_NUMBER : booleans == values ? READ_AS_BOOLEAN : READ_AS_TEXT;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = value_compare(a->meaning, b->meaning);
    return order ? order : value_compare(a->label->stored, b->label->stored);
}

/* `hashes` is NULL unless labels compare loosely. It has room for one past the last class. */
static ClassId class_equal_to(const Table *table, SmoteValue meaning, uint64_t *hashes)
{
    size_t count = table->class_count;
    if (count > 0 && value_compare(table->classes[count - 1].meaning, meaning) == 0)
        return (ClassId)(count - 1);
    if (!smote_has_bytes(meaning) || !hashes)
        return NO_CLASS;
    SmoteSource *source = table->source;
    hashes[count] =
        source->equality_hash ? source->equality_hash(source, table->label, meaning) : 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(table->job, i);
        SmoteValue other = table->classes[i].meaning;
        if (hashes[i] == hashes[count] && other.type == meaning.type &&
            source->equal(source, table->label, other, meaning))
            return (ClassId)i;
    }
    return NO_CLASS;
}

static Class new_class(const Table *table, Labels *labels, const Candidate *candidate,
                       Reading reading)
{
    SmoteJob *job = table->job;
    SmoteValue stored = candidate->label->stored;
    SmoteValue shown = value_keep(job, &labels->arena, table_cell(table, table->label, stored));
    return (Class){
        .label = stored,
        .meaning = candidate->meaning,
        .name = smote_has_bytes(shown) ? shown.bytes : number_text(job, shown),
        .hash = value_hash(meaning_as(job, reading, stored)),
    };
}

static bool looks_continuous(size_t values, size_t rows, bool fractional)
{
    bool mostly_alone = values * 3 > rows * 2;
    bool many = values > MAX_FRACTIONAL_CLASSES;
    return values > MAX_CLASSES ||
           (fractional ? many || (mostly_alone && values >= MIN_CLASSES_TO_DOUBT)
                       : many && mostly_alone);
}

bool labels_look_continuous(const Labels *labels, const Table *table)
{
    size_t values = 0, rows = 0;
    bool fractional = false;
    for (const Label *label = labels->labels; label < labels->labels + labels->count; label++) {
        SmoteValue meaning = canonical(meaning_as(table->job, READ_AS_NUMBER, label->stored));
        values += meaning.type != SMOTE_NULL;
        rows += meaning.type != SMOTE_NULL ? label->rows : 0;
        fractional |= meaning.type == SMOTE_REAL;
    }
    return looks_continuous(values, rows, fractional);
}

static void refuse_continuous(const Table *table)
{
    size_t rows = 0, count = table->class_count;
    const Class *fractional = NULL;
    for (size_t i = 0; i < count; i++) {
        const Class *class = &table->classes[i];
        rows += class->rows;
        if (canonical(class->meaning).type == SMOTE_REAL)
            fractional = class;
    }
    if (!looks_continuous(count, rows, fractional))
        return;
    const Class *example = fractional ? fractional : &table->classes[0];
    smote_fail(table->job, SMOTE_BAD_DATA,
               "label column %s looks continuous: %zu rows have %zu different values, such as "
               "%s" SMOTE_REMEDY "Name the column that holds the class, or group the values into "
               "classes with a view. If each value is a class, set %s.",
               label_name(table), rows, count,
               table_quote_class(table, (ClassId)(example - table->classes)),
               roles_override(table, table->label, ROLE_LABEL));
}

/* Equal for 1 and '1.0', and for 'Fraud' and 'fraud '. Single letters do differ by case. */
static uint64_t look_of(const Table *table, const Class *class)
{
    SmoteValue meaning = table_meaning(table, table->label, class->label);
    return meaning.size > 1 ? value_folded_hash(meaning) : meaning_hash(table->job, meaning);
}

/* Growing three rows of "Fraud " to a class of their own would be a wrong result. */
static void refuse_look_alikes(const Table *table)
{
    SmoteJob *job = table->job;
    HashIndex seen = {0};
    ClassId *first_seen = SMOTE_NEW(job, ClassId, table->class_count);
    for (size_t i = 0; i < table->class_count; i++) {
        size_t known = seen.count;
        uint32_t number = hash_index_add(job, &seen, look_of(table, &table->classes[i]));
        if (number < known)
            smote_fail(job, SMOTE_BAD_DATA,
                       "label column %s has %s and %s, which differ only in letter case, "
                       "spaces or the spelling of a number" SMOTE_REMEDY
                       "If they are one class, spell them alike, as with "
                       "lower(trim(...)). If they are two, set %s.",
                       label_name(table), table_quote_class(table, first_seen[number]),
                       table_quote_class(table, (ClassId)i),
                       roles_override(table, table->label, ROLE_LABEL));
        first_seen[number] = (ClassId)i;
    }
}

void labels_form_classes(Labels *labels, Table *table, bool import, bool confirmed)
{
    SmoteJob *job = table->job;
    Column *column = &table->columns[table->label];
    Reading possible = possible_reading(job, labels);
    bool converts = possible != READ_AS_TEXT && column->declared->kind != SMOTE_KIND_ENUM &&
                    (import || column->declared->kind == SMOTE_KIND_DECIMAL);
    column->reading = possible;

    Candidate *candidates = SMOTE_NEW(job, Candidate, labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        Label *label = &labels->labels[i];
        SmoteValue meaning = meaning_as(job, possible, label->stored);
        bool as_stored = meaning.type != SMOTE_NULL && !converts;
        candidates[i] = (Candidate){label, as_stored ? label->stored : meaning};
    }
    qsort(candidates, labels->count, sizeof *candidates, compare_candidates);

    bool loosely = labels->count > 0 && smote_has_bytes(candidates[labels->count - 1].meaning) &&
                   table->source->compares_loosely(table->source, table->label);
    uint64_t *hashes = loosely ? SMOTE_NEW(job, uint64_t, labels->count) : NULL;
    table->classes = SMOTE_NEW(job, Class, labels->count);
    table->class_count = 0;
    for (const Candidate *candidate = candidates; candidate < candidates + labels->count;
         candidate++) {
        Label *label = candidate->label;
        label->class_id = NO_CLASS;
        if (candidate->meaning.type == SMOTE_NULL)
            continue;
        label->class_id = class_equal_to(table, candidate->meaning, hashes);
        if (label->class_id == NO_CLASS) {
            if (table->class_count == MAX_CLASSES)
                refuse_too_many(table, label->stored);
            label->class_id = (ClassId)table->class_count;
            table->classes[table->class_count++] = new_class(table, labels, candidate, possible);
        }
        table->classes[label->class_id].rows += label->rows;
    }
    if (!confirmed) {
        refuse_continuous(table);
        refuse_look_alikes(table);
    }
}

ClassId table_find_class(const Table *table, const char *name)
{
    smote_check(table->job);
    for (size_t i = 0; i < table->class_count; i++)
        if (strcmp(table->classes[i].name, name) == 0)
            return (ClassId)i;

    const SmoteColumn *declared = table->columns[table->label].declared;
    if (declared->kind == SMOTE_KIND_BOOLEAN && (strcmp(name, "t") == 0 || strcmp(name, "f") == 0))
        name = name[0] == 't' ? "true" : "false";
    SmoteValue wanted = meaning_as(table->job, READ_AS_BOOLEAN, smote_string(name));
    ClassId found = NO_CLASS;
    for (size_t i = 0; i < table->class_count; i++) {
        SmoteValue label = meaning_as(table->job, READ_AS_BOOLEAN, table->classes[i].meaning);
        if (wanted.type == SMOTE_NULL || value_folded_hash(label) != value_folded_hash(wanted))
            continue;
        if (found != NO_CLASS)
            return NO_CLASS;
        found = (ClassId)i;
    }
    return found;
}

ClassId table_require_class(const Table *table, const char *name, const char *option)
{
    ClassId found = table_find_class(table, name);
    if (found != NO_CLASS)
        return found;
    SmoteText list = smote_text(table->job);
    for (size_t i = 0; i < SMOTE_MIN(table->class_count, LISTED_CLASSES); i++)
        smote_append_format(&list, "%s%s", i ? ", " : "", table_quote_class(table, (ClassId)i));
    smote_fail(table->job, SMOTE_BAD_ARGUMENT,
               "%s names class %s, which column %s does not hold" SMOTE_REMEDY
               "The classes are %s%s.",
               option, smote_quote(table->job, name, strlen(name)), label_name(table), list.bytes,
               table->class_count > LISTED_CLASSES ? " and more" : "");
}
