/*
 * Tuples of numbers with the same NULLs are laid out alike. Copying one and overwriting its values
 * is several times as fast as forming another.
 */
#include "tuples.h"

#include "access/htup_details.h"
#include "utils/memutils.h"

/* Scattered NULLs would change the model on every row. */
enum {
    MISFITS_PER_MODEL = 64
};

typedef struct Cell {
    int16 offset;       /* in the model's data */
    int16 length;       /* 0 where it has NULL */
    int16 double_place; /* its origin's, if it is a float8, as most are; or else -1 */
} Cell;

static bool is_all_by_value(TupleDesc descriptor)
{
    for (int i = 0; i < descriptor->natts; i++)
        if (!TupleDescAttr(descriptor, i)->attbyval)
            return false;
    return true;
}

TupleMaker *tuple_maker(TupleDesc descriptor)
{
    int width = descriptor->natts;
    TupleMaker *maker = palloc(sizeof *maker);
    *maker =
        (TupleMaker){.descriptor = descriptor,
                     .origins = palloc(width * sizeof(Origin)),
                     .datums = palloc0(width * sizeof(Datum)),
                     .nulls = palloc(width * sizeof(bool)),
                     .cells = is_all_by_value(descriptor) ? palloc(width * sizeof(Cell)) : NULL};
    for (int i = 0; i < width; i++)
        maker->origins[i] = (Origin){.place = -1};
    return maker;
}

/* Its first block outlasts a reset, and has room for palloc()'s rounding. */
MemoryContext tuple_context(MemoryContext parent, size_t bytes)
{
    return AllocSetContextCreate(parent, "smote rows", 0, 3 * bytes, ALLOCSET_DEFAULT_MAXSIZE);
}

static inline SmoteValue value_at(const Origin *origin, const SmoteValue *row)
{
    return origin->place < 0 ? smote_null() : row[origin->place];
}

static inline Datum datum_of(const Origin *origin, SmoteValue value)
{
    return origin->codec ? codec_datum(origin->codec, value) : field_datum(origin->type, value);
}

void tuple_convert(TupleMaker *maker, const SmoteValue *row)
{
    const Origin *origins = maker->origins;
    Datum *datums = maker->datums;
    bool *nulls = maker->nulls;
    for (int i = 0, width = maker->descriptor->natts; i < width; i++) {
        SmoteValue value = value_at(&origins[i], row);
        nulls[i] = value.type == SMOTE_NULL;
        if (value.type != SMOTE_NULL)
            datums[i] = datum_of(&origins[i], value);
    }
}

static void take_as_model(TupleMaker *maker, HeapTuple tuple)
{
    if (maker->model)
        heap_freetuple(maker->model);
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(maker));
    maker->model = heap_copytuple(tuple);
    MemoryContextSwitchTo(caller);
    for (int i = 0, end = 0; i < maker->descriptor->natts; i++) {
        Form_pg_attribute attribute = TupleDescAttr(maker->descriptor, i);
        maker->cells[i] = (Cell){.double_place = -1};
        if (maker->nulls[i])
            continue;
        int offset = (int)att_align_nominal(end, attribute->attalign);
        const Origin *origin = &maker->origins[i];
        bool is_double = origin->codec && origin->codec->representation == AS_FLOAT8;
        maker->cells[i] =
            (Cell){(int16)offset, attribute->attlen, (int16)(is_double ? origin->place : -1)};
        end = offset + attribute->attlen;
    }
}

/* NULL if the row does not fit the model. */
static HeapTuple make_like_model(const TupleMaker *maker, const SmoteValue *row)
{
    HeapTuple tuple = heap_copytuple(maker->model);
    char *data = GETSTRUCT(tuple);
    const Origin *origin = maker->origins;
    for (const Cell *cell = maker->cells, *end = cell + maker->descriptor->natts; cell < end;
         cell++, origin++) {
        if (likely(cell->double_place >= 0 && row[cell->double_place].type == SMOTE_REAL)) {
            *(double *)(data + cell->offset) = row[cell->double_place].real;
            continue;
        }
        SmoteValue value = value_at(origin, row);
        if ((value.type == SMOTE_NULL) != (cell->length == 0)) {
            heap_freetuple(tuple);
            return NULL;
        }
        if (cell->length > 0)
            store_att_byval(data + cell->offset, datum_of(origin, value), cell->length);
    }
    return tuple;
}

HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row)
{
    HeapTuple tuple = maker->model ? make_like_model(maker, row) : NULL;
    if (tuple)
        return tuple;
    tuple_convert(maker, row);
    tuple = heap_form_tuple(maker->descriptor, maker->datums, maker->nulls);
    if (maker->cells && maker->misfits++ % MISFITS_PER_MODEL == 0)
        take_as_model(maker, tuple);
    return tuple;
}
