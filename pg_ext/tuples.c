#include "tuples.h"

#include "access/htup_details.h"
#include "utils/memutils.h"
#include "utils/plancache.h"

TupleMaker *tuple_maker(TupleDesc descriptor)
{
    int width = descriptor->natts;
    TupleMaker *maker = palloc(sizeof *maker);
    *maker = (TupleMaker){.descriptor = descriptor,
                          .origins = palloc(width * sizeof(Origin)),
                          .datums = palloc0(width * sizeof(Datum)),
                          .nulls = palloc(width * sizeof(bool))};
    for (int i = 0; i < width; i++)
        maker->origins[i] = (Origin){.place = -1};
    return maker;
}

/* A value that came compressed goes back as it came, which saves compressing it again. */
static inline Datum datum_of(const Origin *origin, SmoteValue value)
{
    if (value.stored_size)
        return PointerGetDatum(
            memcpy(palloc(value.stored_size), smote_stored_form(value), value.stored_size));
    return origin->codec ? codec_datum(origin->codec, value) : field_datum(origin->type, value);
}

void tuple_fill(const TupleMaker *maker, const SmoteValue *row, Datum *datums, bool *nulls)
{
    const Origin *origins = maker->origins;
    for (int i = 0, width = maker->descriptor->natts; i < width; i++) {
        int place = origins[i].place;
        nulls[i] = place < 0 || row[place].type == SMOTE_NULL;
        if (!nulls[i])
            datums[i] = datum_of(&origins[i], row[place]);
    }
}

HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row)
{
    tuple_fill(maker, row, maker->datums, maker->nulls);
    return heap_form_tuple(maker->descriptor, maker->datums, maker->nulls);
}

void tuples_store(TupleMaker *maker, SmoteResult *result, Tuplestorestate *store)
{
    MemoryContext own = CurrentMemoryContext;
    MemoryContext row_context = AllocSetContextCreate(own, "smote row", ALLOCSET_DEFAULT_SIZES);
    for (const SmoteValue *row; (row = result->next(result));) {
        MemoryContextSwitchTo(row_context);
        tuplestore_puttuple(store, tuple_make(maker, row));
        MemoryContextSwitchTo(own);
        MemoryContextReset(row_context);
    }
}

void require_column(TupleDesc descriptor, int number, Oid type, int32 typmod)
{
    Form_pg_attribute column =
        number <= descriptor->natts ? TupleDescAttr(descriptor, number - 1) : NULL;
    if (column && !column->attisdropped && column->atttypid == type &&
        (column->atttypmod == typmod || typmod < 0))
        return;
    ResetPlanCache();
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("the source's columns and the statement's do not match"),
            errdetail("Column %d was changed or dropped after the statement was parsed.", number),
            errhint("Run the statement again."));
}
