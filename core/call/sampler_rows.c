#include "call/sampler_rows.h"

#include "call/emission.h"
#include "read/intake.h"
#include "samplers/sampler.h"

enum {
    FIELD_LABEL,
    FIELD_DATA,
    FIELD_SYNTHETIC,
    PROVENANCE_WIDTH = 4
};

const SmoteField SAMPLER_FIELDS[] = {
    {"label", SMOTE_GIVES_CELL},
    {"data", SMOTE_GIVES_JSON},
    {"synthetic", SMOTE_GIVES_BOOLEAN},
    {"base", SMOTE_GIVES_CELL},
    {"neighbor", SMOTE_GIVES_CELL},
    {"gap", SMOTE_GIVES_REAL},
    {0},
};

static const SmoteField PROVENANCE_FIELDS[PROVENANCE_WIDTH] = {
    {"smote_synthetic", SMOTE_GIVES_BOOLEAN},
    {"smote_base", SMOTE_GIVES_CELL},
    {"smote_neighbor", SMOTE_GIVES_CELL},
    {"smote_gap", SMOTE_GIVES_REAL},
};

typedef struct SamplerRows {
    SmoteResult result;
    const Table *table;
    Emission *emission;
    JsonWriter json;
    SmoteText base;
    SmoteValue *values;
} SamplerRows;

static const Row *next_row(SamplerRows *rows, const Digits **digits)
{
    SmoteSource *source = rows->table->source;
    const Row *row = emission_next(rows->emission, &rows->result.position, digits);
    if (row && row->synthetic && source->check_row)
        source->check_row(source, row->values);
    return row;
}

static void put_provenance(SamplerRows *rows, const Row *row, SmoteValue *values)
{
    const Table *table = rows->table;
    SmoteValue base = table_base_cell(table, row->base);
    if (smote_has_bytes(base)) { /* the neighbour's text is about to replace it */
        rows->base.size = 0;
        smote_append_bytes(&rows->base, base.bytes, base.size);
        base = smote_bytes(base.type, rows->base.bytes, base.size);
    }
    values[0] = smote_integer(row->synthetic);
    values[1] = base;
    values[2] = table_base_cell(table, row->neighbor);
    values[3] = row->gap;
}

static const SmoteValue *next_as_fields(SmoteResult *result)
{
    SamplerRows *rows = (SamplerRows *)result;
    const Table *table = rows->table;
    const Digits *digits = NULL;
    const Row *row = next_row(rows, result->unread_fields & 1U << FIELD_DATA ? NULL : &digits);
    if (!row)
        return NULL;
    if (digits)
        rows->values[FIELD_DATA] = json_join_row(&rows->json, row->values, digits);
    rows->values[FIELD_LABEL] = table_cell(table, table->label, row->values[table->label]);
    put_provenance(rows, row, rows->values + FIELD_SYNTHETIC);
    return rows->values;
}

static const SmoteValue *next_as_columns(SmoteResult *result)
{
    SamplerRows *rows = (SamplerRows *)result;
    const Row *row = next_row(rows, NULL);
    if (!row || result->extra_field_count == 0)
        return row ? row->values : NULL;
    size_t width = rows->table->column_count;
    memcpy(rows->values, row->values, width * sizeof *row->values);
    put_provenance(rows, row, rows->values + width);
    return rows->values;
}

static void describe_copy(SmoteResult *result, const Table *table, bool provenance)
{
    const char **comments =
        SMOTE_NEW(table->job, const char *, table->column_count + PROVENANCE_WIDTH);
    for (size_t i = 0; i < table->column_count; i++)
        comments[i] = table->columns[i].comment;
    result->comments = comments;
    result->extra_fields = PROVENANCE_FIELDS;
    result->extra_field_count = provenance ? PROVENANCE_WIDTH : 0;
    for (size_t i = 0; i < result->extra_field_count; i++) {
        if (table_match_column(table, PROVENANCE_FIELDS[i].name) != NO_COLUMN)
            smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                       "the source already has a column \"%s\"" SMOTE_REMEDY
                       "Rename or drop it, or do without provenance.",
                       PROVENANCE_FIELDS[i].name);
        comments[table->column_count + i] = PROVENANCE_COMMENT;
    }
}

SmoteResult *sampler_rows(SmoteJob *job, const SmoteFunction *sampler, const SmoteOptions *options,
                          SmoteForm form, bool provenance, const char *target)
{
    bool starts_as_copy = options->emit == EMIT_ALL && !options->filter && !provenance;
    Errand copy = {starts_as_copy ? smote_host(job)->start_writing : NULL, NULL};
    bool only_new_rows = options->emit == EMIT_SYNTHETIC || copy.run;
    const Table *table = sampler->needs_only_grown_classes && only_new_rows
                             ? table_read_grown(job, options, provenance)
                             : table_read(job, options->source, options);
    SamplerRows *rows = SMOTE_NEW(job, SamplerRows, 1);
    if (form == SMOTE_FORM_COLUMNS)
        describe_copy(&rows->result, table, provenance);
    else
        rows->json = json_writer(table);

    rows->result.next = form == SMOTE_FORM_COLUMNS ? next_as_columns : next_as_fields;
    rows->result.source = table->source;
    rows->result.target = target;
    rows->result.plain_source_rows = starts_as_copy ? table->row_count : 0;
    rows->result.must_copy = starts_as_copy && table->skimmed;

    Sample *sample = sample_new(table);
    copy.context = &rows->result;
    sample->errand = sampler->needs_only_grown_classes && copy.run ? &copy : NULL;
    sampler->resample(sample, options);
    sample->errand = NULL;
    if (sample->dropped_span > 0)
        rows->result.plain_source_rows = 0;

    rows->table = table;
    rows->emission = emission_new(sample, options->emit);
    rows->base = smote_text(job);
    rows->values = SMOTE_NEW(job, SmoteValue, table->column_count + SMOTE_MAX_FIELDS);
    smote_phase(job, "returning rows", (int64_t)sample->row_count);
    return &rows->result;
}

SmoteResult *smote_run(SmoteJob *job, const SmoteArguments *arguments, SmoteForm form)
{
    const SmoteFunction *function = arguments->function;
    const SmoteOptions *options = smote_check_arguments(job, arguments);
    if (function->shape != SMOTE_SAMPLER)
        return function->run(job, options);
    return sampler_rows(job, function, options, form, form == SMOTE_FORM_FIELDS, NULL);
}

SmoteSource *smote_describe(SmoteJob *job, const SmoteArguments *arguments)
{
    const SmoteOptions *options = smote_check_arguments(job, arguments);
    return intake_open(job, options->source, options)->table->source;
}
