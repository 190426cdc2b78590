#include "profile/labels.h"

#include <stdlib.h>

#include "profile/survey.h"

enum {
    /* Fractional labels, such as ratings in half stars, are classes only while they are few. */
    MAX_FRACTIONAL_CLASSES = 20,
    MIN_CLASSES_TO_DOUBT = 5,
    MAX_WORDS_AMONG_QUANTITIES = 2,
    LISTED_CLASSES = 12,
    MAX_LABELS = 2 * MAX_CLASSES, /* one class may have several spellings */
};

#define CONTINUOUS_REMEDY \
    "If it is a quantity to predict, use smoter. Otherwise name the column that holds the class, " \
    "or group the values into classes with a view."

typedef struct Candidate {
    Label *label;
    SmoteValue meaning;
} Candidate;

static const char *label_name(const Table *table)
{
    return table_quote_column(table, table->label);
}

static Doubt doubt_too_many(const Labels *labels, const Table *table, SmoteValue example)
{
    const char *cause = smote_format(table->job,
                                     "label column %s looks continuous: it passes the limit of %d "
                                     "classes, with values such as %s",
                                     label_name(table), MAX_CLASSES,
                                     table_quote_value(table, table->label, example));
    if (!labels->tolerant)
        smote_fail(table->job, SMOTE_OVER_LIMIT, "%s" SMOTE_REMEDY CONTINUOUS_REMEDY, cause);
    return (Doubt){cause, CONTINUOUS_REMEDY};
}

ClassId labels_add(Labels *labels, const Table *table, SmoteValue stored, size_t rows)
{
    SmoteJob *job = table->job;
    if (labels->count > MAX_LABELS)
        return 0;
    size_t index = hash_index_add(job, &labels->index, value_hash(stored));
    if (index == labels->count) {
        if (index == MAX_LABELS && !labels->may_be_continuous)
            doubt_too_many(labels, table, stored);
        SMOTE_RESERVE(job, labels->labels, ++labels->count);
        labels->labels[index].stored = value_keep(job, &labels->arena, stored);
    }
    labels->labels[index].rows += rows;
    return (ClassId)index;
}

static bool is_absent(const SmoteJob *job, const Hint *hint, SmoteValue label)
{
    Format as_text = hint->given.format;
    as_text.reading = READ_AS_TEXT;
    return meaning_in(job, &as_text, label).type == SMOTE_NULL;
}

/* Codes stay apart: with a leading zero, or past 64 bits, where doubles would merge classes. */
static bool is_exact_number(const SmoteJob *job, const Numeral *numeral)
{
    return numeral_is_plain(numeral) &&
           (!numeral_is_integer(numeral, DECIMAL_POINT) ||
            (!numeral_has_leading_zero(numeral) &&
             numeral_value(job, numeral, DECIMAL_POINT).type == SMOTE_INTEGER));
}

/* Among numbers or booleans, NA is missing. None is a class even there. */
static Reading reading_of(const SmoteJob *job, const Labels *labels, const Hint *hint)
{
    size_t numbers = 0, booleans = 0, values = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const Label *label = &labels->labels[i];
        if (is_absent(job, hint, label->stored))
            continue;
        Parsed parsed;
        Spelling spelling = label->stored.type == SMOTE_TEXT
                                ? spelling_of(trimmed(label->stored), &parsed)
                                : SPELLS_WORDS;
        values += spelling != SPELLS_NULL && spelling != SPELLS_PLACEHOLDER;
        numbers += smote_is_number(label->stored) || spelling == SPELLS_INFINITY ||
                   (spelling == SPELLS_NUMBER && is_exact_number(job, &parsed.numeral));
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

static Class new_class(const Table *table, Labels *labels, const Candidate *candidate)
{
    SmoteJob *job = table->job;
    SmoteValue stored = candidate->label->stored;
    SmoteValue shown = value_keep(job, &labels->arena, table_cell(table, table->label, stored));
    return (Class){
        .label = stored,
        .meaning = candidate->meaning,
        .name = smote_has_bytes(shown) ? shown.bytes : number_text(job, shown),
        .hash = table_hash(table, table->label, stored),
    };
}

/* In any spelling, so 7,25 and $7.25 too. */
static bool has_fraction(SmoteValue label)
{
    Numeral numeral;
    if (label.type != SMOTE_TEXT)
        return canonical(label).type == SMOTE_REAL;
    return numeral_parse(trimmed(label), &numeral) &&
           numeral_has_fraction(&numeral, numeral_allows(&numeral, DECIMAL_POINT) ? DECIMAL_POINT
                                                                                  : DECIMAL_COMMA);
}

static bool looks_continuous(size_t values, size_t rows, size_t fractions)
{
    bool mostly_alone = values * 3 > rows * 2;
    bool many = values > MAX_FRACTIONAL_CLASSES;
    return fractions ? many || (mostly_alone && values >= MIN_CLASSES_TO_DOUBT)
                     : many && mostly_alone;
}

bool labels_look_continuous(const Labels *labels, const Table *table, const Hint *hint)
{
    Format format = hint->given.format;
    format.reading = READ_AS_NUMBER;
    HashIndex values = {0};
    size_t rows = 0, fractions = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const Label *label = &labels->labels[i];
        SmoteValue meaning = meaning_in(table->job, &format, label->stored);
        if (meaning.type == SMOTE_NULL)
            continue;
        hash_index_add(table->job, &values, value_hash(meaning));
        rows += label->rows;
        fractions += has_fraction(label->stored);
    }
    return values.count > MAX_CLASSES || looks_continuous(values.count, rows, fractions);
}

static Doubt doubt_continuous(const Table *table)
{
    size_t rows = 0, fractions = 0, words = 0, example = 0;
    for (size_t i = 0; i < table->class_count; i++) {
        SmoteValue label = table->classes[i].label;
        Numeral numeral;
        rows += table->classes[i].rows;
        words += label.type == SMOTE_TEXT && !numeral_parse(trimmed(label), &numeral);
        if (has_fraction(label)) {
            fractions++;
            example = i;
        }
    }
    /* Codes such as 250.1 stand among others such as V45. */
    if (!looks_continuous(table->class_count, rows,
                          words > MAX_WORDS_AMONG_QUANTITIES ? 0 : fractions))
        return (Doubt){0};
    return (Doubt){
        smote_format(
            table->job,
            "label column %s looks continuous: %zu rows have %zu different values, such as %s",
            label_name(table), rows, table->class_count,
            table_quote_class(table, (ClassId)example)),
        smote_format(table->job, CONTINUOUS_REMEDY " If each value is a class, set %s.",
                     roles_override(table, table->label, ROLE_LABEL))};
}

/* Equal for 1 and '1.0', and for 'Fraud' and 'fraud '. Single letters do differ by case. */
static uint64_t look_of(const Table *table, const Class *class)
{
    SmoteValue meaning = table_meaning(table, table->label, class->label);
    bool one_letter = meaning.size == 1 && is_letter(meaning.bytes[0]);
    return one_letter ? value_hash(meaning) : class->hash;
}

/* Growing three rows of "Fraud " to a class of their own would be a wrong result. */
static Doubt doubt_look_alikes(const Table *table)
{
    SmoteJob *job = table->job;
    HashIndex seen = {0};
    for (size_t i = 0; i < table->class_count; i++) {
        uint32_t first = hash_index_add(job, &seen, look_of(table, &table->classes[i]));
        if (first < i)
            return (Doubt){smote_format(job,
                                        "label column %s has %s and %s, which differ only in "
                                        "letter case, spaces or the spelling of a number",
                                        label_name(table), table_quote_class(table, (ClassId)first),
                                        table_quote_class(table, (ClassId)i)),
                           smote_format(job,
                                        "If they are one class, spell them alike, as with "
                                        "lower(trim(...)). If they are two, set %s.",
                                        roles_override(table, table->label, ROLE_LABEL))};
    }
    return (Doubt){0};
}

/* NA may be North America, or no label at all. */
static Doubt doubt_false_classes(const Table *table)
{
    SmoteJob *job = table->job;
    for (size_t i = 0; i < table->class_count; i++) {
        if (table->classes[i].label.type != SMOTE_TEXT)
            continue;
        SmoteValue label = trimmed(table->classes[i].label);
        Parsed parsed;
        bool is_total = table->classes[i].rows == 1 && spells_total(label);
        if (!is_total && spelling_of(label, &parsed) != SPELLS_NULL)
            continue;
        return (Doubt){
            smote_format(job, "label column %s has %s, which may be a class or %s",
                         label_name(table), table_quote_class(table, (ClassId)i),
                         is_total ? "a row of totals" : "a missing label"),
            smote_format(job, "If it is no class, set %s; if it is one, set %s.",
                         roles_setting(table, table->label,
                                       &(Setting){.missing = missing_list(job, &label, 1)}),
                         roles_override(table, table->label, ROLE_LABEL))};
    }
    return (Doubt){0};
}

static Candidate *sorted_candidates(Labels *labels, const Table *table)
{
    const Column *column = &table->columns[table->label];
    bool converts =
        column->format.reading != READ_AS_TEXT && column->declared->kind != SMOTE_KIND_ENUM;
    Candidate *candidates = SMOTE_NEW(table->job, Candidate, labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        Label *label = &labels->labels[i];
        SmoteValue meaning = table_meaning(table, table->label, label->stored);
        candidates[i] =
            (Candidate){label, converts || meaning.type == SMOTE_NULL ? meaning : label->stored};
        label->class_id = NO_CLASS;
    }
    qsort(candidates, labels->count, sizeof *candidates, compare_candidates);
    return candidates;
}

static Doubt gather_classes(Labels *labels, Table *table)
{
    const Candidate *candidates = sorted_candidates(labels, table),
                    *end = candidates + labels->count;
    bool loosely = labels->count > 0 && smote_has_bytes(end[-1].meaning) &&
                   table->source->compares_loosely(table->source, table->label);
    uint64_t *hashes = loosely ? SMOTE_NEW(table->job, uint64_t, labels->count) : NULL;
    table->classes = SMOTE_NEW(table->job, Class, labels->count);
    table->class_count = 0;
    for (const Candidate *candidate = candidates; candidate < end; candidate++) {
        Label *label = candidate->label;
        if (candidate->meaning.type == SMOTE_NULL) {
            table->columns[table->label].missing += label->rows;
            continue;
        }
        label->class_id = class_equal_to(table, candidate->meaning, hashes);
        if (label->class_id == NO_CLASS) {
            if (table->class_count == MAX_CLASSES)
                return doubt_too_many(labels, table, label->stored);
            label->class_id = (ClassId)table->class_count;
            table->classes[table->class_count++] = new_class(table, labels, candidate);
        }
        table->classes[label->class_id].rows += label->rows;
    }
    return labels->count > MAX_LABELS ? doubt_too_many(labels, table, end[-1].label->stored)
                                      : (Doubt){0};
}

void labels_form_classes(Labels *labels, Table *table, const Hint *hint)
{
    Column *column = &table->columns[table->label];
    *column = (Column){.declared = column->declared,
                       .role = ROLE_LABEL,
                       .reason = "the label column",
                       .format = hint->given.format,
                       .confirmed =
                           hint->given.has_role || (hint->reference && hint->reference->confirmed)};
    column->format.reading = reading_of(table->job, labels, hint);
    column->format.number.decimal = DECIMAL_POINT;

    Doubt doubt = gather_classes(labels, table);
    if (!doubt.cause && !column->confirmed && column->declared->kind != SMOTE_KIND_ENUM)
        doubt = doubt_false_classes(table);
    if (!doubt.cause && !column->confirmed && !hint->reference) /* a test table may be tiny */
        doubt = doubt_continuous(table);
    if (!doubt.cause && !column->confirmed)
        doubt = doubt_look_alikes(table);
    if (doubt.cause)
        column_set_doubt(column, doubt);

    /* A small part of a table with many classes could look continuous. */
    Setting setting = hint->given;
    setting.has_role = column->confirmed || table->class_count >= MIN_CLASSES_TO_DOUBT;
    setting.role = ROLE_LABEL;
    column->comment = hint_comment(table->job, hint, &setting);
}

/* Equal for true and 1, for 2.0 and 2, and whatever the letter case. */
static uint64_t loose_hash(const SmoteJob *job, SmoteValue label)
{
    SmoteValue meaning = meaning_as(job, READ_AS_BOOLEAN, label);
    return value_folded_hash(meaning.type == SMOTE_NULL ? meaning_as(job, READ_AS_TEXT, label)
                                                        : meaning);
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
    uint64_t wanted = loose_hash(table->job, smote_string(name));
    ClassId found = NO_CLASS;
    for (size_t i = 0; i < table->class_count; i++) {
        if (loose_hash(table->job, table->classes[i].meaning) != wanted)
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
