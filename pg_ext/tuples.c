/*
 * Most tuples hold only numbers and text. Writing those straight from the core's values is several
 * times as fast as making a Datum of each for heap_form_tuple(), and gives the same bytes.
 */
#include "tuples.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "utils/memutils.h"

/* What the inner loops need of an attribute, close together. */
typedef struct Cell {
    int16 place;
    int16 length; /* -1 for text */
    bool is_double;
    char alignment;
} Cell;

/* For its header, padding on both sides, and the digits if it comes as an integer. */
enum {
    TEXT_ROOM = 32
};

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

/* Its first block outlasts a reset, and has room for palloc()'s rounding. */
MemoryContext tuple_context(MemoryContext parent, size_t bytes)
{
    return AllocSetContextCreate(parent, "smote rows", 0, 3 * bytes, ALLOCSET_DEFAULT_MAXSIZE);
}

static inline SmoteValue value_at(int place, const SmoteValue *row)
{
    return place < 0 ? smote_null() : row[place];
}

static inline Datum datum_of(const Origin *origin, SmoteValue value)
{
    if (value.stored_size)
        return PointerGetDatum(
            memcpy(palloc(value.stored_size), smote_stored_form(value), value.stored_size));
    return origin->codec ? codec_datum(origin->codec, value) : field_datum(origin->type, value);
}

static void convert(TupleMaker *maker, const SmoteValue *row)
{
    const Origin *origins = maker->origins;
    Datum *datums = maker->datums;
    bool *nulls = maker->nulls;
    for (int i = 0, width = maker->descriptor->natts; i < width; i++) {
        SmoteValue value = value_at(origins[i].place, row);
        nulls[i] = value.type == SMOTE_NULL;
        if (value.type != SMOTE_NULL)
            datums[i] = datum_of(&origins[i], value);
    }
}

static bool is_plain_text(const Origin *origin, Form_pg_attribute attribute)
{
    const Codec *codec = origin->codec;
    if (attribute->attstorage == TYPSTORAGE_PLAIN)
        return false;
    return codec ? codec->representation == AS_TEXT && codec->base_type != BPCHAROID
                 : origin->type != SMOTE_GIVES_TEXT;
}

static void plan_cells(TupleMaker *maker)
{
    int width = maker->descriptor->natts;
    maker->cells = MemoryContextAlloc(GetMemoryChunkContext(maker), width * sizeof(Cell));
    maker->is_simple = true;
    for (int i = 0; i < width; i++) {
        Form_pg_attribute attribute = TupleDescAttr(maker->descriptor, i);
        const Origin *origin = &maker->origins[i];
        bool is_double = origin->codec && origin->codec->representation == AS_FLOAT8;
        maker->cells[i] =
            (Cell){(int16)origin->place, attribute->attlen, is_double, attribute->attalign};
        maker->is_simple &=
            origin->place < 0 || attribute->attbyval || is_plain_text(origin, attribute);
        maker->cells_room += attribute->attbyval ? sizeof(Datum) : TEXT_ROOM;
    }
}

/* Of the data, it sets nothing but the padding. */
static HeapTuple blank_tuple(const TupleMaker *maker, const SmoteValue *row)
{
    int width = maker->descriptor->natts;
    size_t room = maker->cells_room;
    bool has_nulls = false;
    for (int i = 0; i < width; i++) {
        SmoteValue value = value_at(maker->cells[i].place, row);
        if (likely(value.type == SMOTE_REAL))
            continue;
        has_nulls |= value.type == SMOTE_NULL;
        room += value.stored_size ? value.stored_size : value.size;
    }
    size_t header_size = MAXALIGN(SizeofHeapTupleHeader + (has_nulls ? BITMAPLEN(width) : 0));
    size_t size = HEAPTUPLESIZE + header_size + room;
    HeapTuple tuple = memset(palloc(size), 0, size);
    HeapTupleHeader header = tuple->t_data = (HeapTupleHeader)((char *)tuple + HEAPTUPLESIZE);
    ItemPointerSetInvalid(&tuple->t_self);
    ItemPointerSetInvalid(&header->t_ctid);
    HeapTupleHeaderSetNatts(header, width);
    header->t_hoff = (uint8)header_size;
    header->t_infomask = has_nulls ? HEAP_HASNULL : 0;
    for (int i = 0; has_nulls && i < width; i++)
        header->t_bits[i / 8] |= (value_at(maker->cells[i].place, row).type != SMOTE_NULL) << i % 8;
    return tuple;
}

/* Returns its end. */
static char *put_text(char *at, SmoteValue text)
{
    if (text.stored_size) {
        at = (char *)INTALIGN(at);
        text =
            smote_bytes(SMOTE_BLOB, smote_stored_form(text), text.stored_size); /* header and all */
    } else if (VARHDRSZ_SHORT + (size_t)text.size <= VARATT_SHORT_MAX) {
        SET_VARSIZE_SHORT(at, VARHDRSZ_SHORT + text.size);
        at += VARHDRSZ_SHORT;
    } else {
        at = (char *)INTALIGN(at);
        SET_VARSIZE(at, VARHDRSZ + text.size);
        at += VARHDRSZ;
    }
    memcpy(at, text.bytes, text.size);
    return at + text.size;
}

static HeapTuple simple_tuple(const TupleMaker *maker, const SmoteValue *row)
{
    HeapTuple tuple = blank_tuple(maker, row);
    char *at = GETSTRUCT(tuple), digits[SMOTE_NUMBER_CAPACITY];
    const Cell *cell = maker->cells;
    for (int i = 0, width = maker->descriptor->natts; i < width; i++, cell++) {
        if (likely(cell->is_double && row[cell->place].type == SMOTE_REAL)) {
            at = (char *)DOUBLEALIGN(at);
            *(double *)at = row[cell->place].real;
            at += sizeof(double);
            continue;
        }
        SmoteValue value = value_at(cell->place, row);
        if (value.type == SMOTE_NULL)
            continue;
        if (cell->length < 0) {
            tuple->t_data->t_infomask |= HEAP_HASVARWIDTH;
            at = put_text(at, as_text(value, digits));
        } else {
            at = (char *)att_align_nominal(at, cell->alignment);
            store_att_byval(at, datum_of(&maker->origins[i], value), cell->length);
            at += cell->length;
        }
    }
    tuple->t_len = (uint32)(at - (char *)tuple->t_data);
    return tuple;
}

HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row)
{
    if (!maker->cells)
        plan_cells(maker);
    if (maker->is_simple)
        return simple_tuple(maker, row);
    convert(maker, row);
    return heap_form_tuple(maker->descriptor, maker->datums, maker->nulls);
}
