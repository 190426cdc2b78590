#include "call/sampler_rows.h"

#include "call/emission.h"
#include "samplers/sampler.h"

enum {
    FIELD_LABEL,
    FIELD_DATA,
    FIELD_SYNTHETIC
};

typedef struct SamplerRows {
    SmoteResult result;
    const Table *table;
    bool provenance;
    Emission *emission;
    JsonWriter json;
    SmoteText base;
    SmoteValue *values;
} SamplerRows;

static const Row *next_row(SamplerRows *rows, const Digits **digits)
{
    SmoteSource *source = rows->table->source;
    const Row *row = emission_next(rows->emission, &rows->result.position, digits);
    rows->result.synthetic = row && row->synthetic;
    if (rows->result.synthetic && source->check_row)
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
    if (table->label != NO_COLUMN)
        rows->values[FIELD_LABEL] = table_cell(table, table->label, row->values[table->label]);
    put_provenance(rows, row, rows->values + FIELD_SYNTHETIC);
    return rows->values;
}

static const SmoteValue *next_as_columns(SmoteResult *result)
{
    SamplerRows *rows = (SamplerRows *)result;
    const Row *row = next_row(rows, NULL);
    if (!row || !rows->provenance)
        return row ? row->values : NULL;
    size_t width = rows->table->column_count;
    memcpy(rows->values, row->values, width * sizeof *row->values);
    put_provenance(rows, row, rows->values + width);
    return rows->values;
}

SmoteResult *sampler_rows(const Sample *sample, int emit, SmoteForm form, bool provenance)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    SamplerRows *rows = SMOTE_NEW(job, SamplerRows, 1);
    *rows = (SamplerRows){
        .result = {.next = form == SMOTE_FORM_COLUMNS ? next_as_columns : next_as_fields,
                   .source = table->source},
        .table = table,
        .provenance = provenance,
        .emission = emission_new(sample, emit),
        .json = form == SMOTE_FORM_FIELDS ? json_writer(table) : (JsonWriter){0},
        .base = smote_text(job),
        .values =
            SMOTE_NEW(job, SmoteValue, table->column_count + smote_field_count(SAMPLER_FIELDS))};
    smote_phase(job, "returning rows", (int64_t)sample->row_count);
    return &rows->result;
}
