#include "call/target.h"

#include "profile/hints.h"

static const SmoteField PROVENANCE_FIELDS[] = {
    {"smote_synthetic", SMOTE_GIVES_BOOLEAN},
    {"smote_base", SMOTE_GIVES_CELL},
    {"smote_neighbor", SMOTE_GIVES_CELL},
    {"smote_gap", SMOTE_GIVES_REAL},
};

void target_describe(SmoteTarget *target, const SamplerCall *call, const Table *table)
{
    target->source = table->source;
    target->oversampled = call->sampler->oversamples || table->source->oversampled;
    target->extra_fields = PROVENANCE_FIELDS;
    target->extra_field_count = call->provenance ? SMOTE_COUNT_OF(PROVENANCE_FIELDS) : 0;
    const char **comments = SMOTE_NEW(table->job, const char *, smote_target_width(target));
    bool *keys = SMOTE_NEW(table->job, bool, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        comments[i] = table->columns[i].comment;
        keys[i] = table->columns[i].role == ROLE_KEY;
    }
    for (size_t i = 0; i < target->extra_field_count; i++) {
        if (table_match_column(table, PROVENANCE_FIELDS[i].name) != NO_COLUMN)
            smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                       "the source already has a column \"%s\"" SMOTE_REMEDY
                       "Rename or drop it, or do without provenance.",
                       PROVENANCE_FIELDS[i].name);
        comments[table->column_count + i] = PROVENANCE_COMMENT;
    }
    target->comments = comments;
    target->keys = keys;
}
