/* Which representation, and which of the core's kinds, each type has. */
#include "codec.h"

#include <float.h>
#include <math.h>

#include "access/htup_details.h"
#include "catalog/dependency.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "datatype/timestamp.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/datetime.h"
#include "utils/lsyscache.h"
#include "utils/pg_locale.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "expressions.h"

static const struct {
    Oid type;
    Representation representation;
    SmoteKind kind;
} BUILT_IN_TYPES[] = {
    {FLOAT8OID, AS_FLOAT8, SMOTE_KIND_FLOAT},      {FLOAT4OID, AS_FLOAT4, SMOTE_KIND_FLOAT},
    {INT8OID, AS_INT8, SMOTE_KIND_INTEGER},        {INT4OID, AS_INT4, SMOTE_KIND_INTEGER},
    {INT2OID, AS_INT2, SMOTE_KIND_INTEGER},        {NUMERICOID, AS_NUMERIC, SMOTE_KIND_DECIMAL},
    {MONEYOID, AS_INT8, SMOTE_KIND_MONEY},         {BOOLOID, AS_BOOL, SMOTE_KIND_BOOLEAN},
    {DATEOID, AS_DATE, SMOTE_KIND_TIME},           {TIMEOID, AS_INT8, SMOTE_KIND_TIME},
    {TIMESTAMPOID, AS_TIMESTAMP, SMOTE_KIND_TIME}, {TIMESTAMPTZOID, AS_TIMESTAMP, SMOTE_KIND_TIME},
    {INTERVALOID, AS_INTERVAL, SMOTE_KIND_TIME},   {TEXTOID, AS_TEXT, SMOTE_KIND_TEXT},
    {VARCHAROID, AS_TEXT, SMOTE_KIND_TEXT},        {BPCHAROID, AS_TEXT, SMOTE_KIND_TEXT},
    {CHAROID, AS_OUTPUT, SMOTE_KIND_ENUM},         {UUIDOID, AS_OPAQUE, SMOTE_KIND_UUID},
};

/* It may be installed in any schema, and anyone may name a type "vector". Only a superuser makes
 * base types, whereas an extension's owner can add any other to it. */
static bool is_pgvector(Oid type)
{
    Oid extension = get_extension_oid("vector", true);
    if (!OidIsValid(extension) || get_typtype(type) != TYPTYPE_BASE ||
        getExtensionOfObject(TypeRelationId, type) != extension)
        return false;
    HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
    bool found = strcmp(NameStr(((Form_pg_type)GETSTRUCT(tuple))->typname), "vector") == 0;
    ReleaseSysCache(tuple);
    return found;
}

static bool classify_array(Codec *codec, SmoteColumn *column)
{
    Oid element = get_element_type(codec->base_type);
    if (!OidIsValid(element) || get_array_type(element) != codec->base_type)
        return false;
    SmoteColumn described = *column;
    codec->element = palloc0(sizeof(Codec));
    codec_init(codec->element, element, codec->typmod, codec->collation, &described);
    if (described.packed || described.kind < SMOTE_KIND_INTEGER ||
        described.kind > SMOTE_KIND_DECIMAL)
        return false;
    *column = described;
    return true;
}

static size_t enum_size(Oid type)
{
    CatCList *values = SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(type));
    size_t size = (size_t)values->n_members;
    ReleaseCatCacheList(values);
    return size;
}

static Representation classify(Codec *codec, SmoteColumn *column)
{
    for (size_t i = 0; i < lengthof(BUILT_IN_TYPES); i++) {
        if (BUILT_IN_TYPES[i].type == codec->base_type) {
            column->kind = BUILT_IN_TYPES[i].kind;
            return BUILT_IN_TYPES[i].representation;
        }
    }
    char category;
    bool preferred;
    get_type_category_preferred(codec->base_type, &category, &preferred);
    if (type_is_enum(codec->base_type)) {
        column->kind = SMOTE_KIND_ENUM;
        column->enum_size = enum_size(codec->base_type);
        return AS_OUTPUT;
    }
    if (category == TYPCATEGORY_STRING) {
        column->kind = SMOTE_KIND_TEXT;
        return AS_OUTPUT;
    }
    if (classify_array(codec, column))
        return AS_ARRAY;
    column->kind = is_pgvector(codec->base_type) ? SMOTE_KIND_FLOAT : SMOTE_KIND_OTHER;
    return column->kind == SMOTE_KIND_FLOAT ? AS_VECTOR : AS_OPAQUE;
}

/* Of a type such as "interval day to hour", in microseconds. */
static int64 smallest_field(int32 typmod)
{
    static const struct {
        int field;
        int64 size;
    } FIELDS[] = {{SECOND, 1},
                  {MINUTE, USECS_PER_MINUTE},
                  {HOUR, USECS_PER_HOUR},
                  {DAY, USECS_PER_DAY},
                  {MONTH, USECS_PER_DAY * DAYS_PER_MONTH},
                  {YEAR, USECS_PER_DAY * DAYS_PER_MONTH * MONTHS_PER_YEAR}};
    for (size_t i = 0; typmod >= 0 && i < lengthof(FIELDS); i++)
        if (INTERVAL_RANGE(typmod) & INTERVAL_MASK(FIELDS[i].field))
            return FIELDS[i].size;
    return 1;
}

static void describe_precision(const Codec *codec, SmoteColumn *column)
{
    int32 typmod = codec->typmod;
    column->single_precision |=
        codec->representation == AS_FLOAT4 || codec->representation == AS_VECTOR;
    switch (codec->base_type) {
    case NUMERICOID:
        column->has_scale = typmod >= VARHDRSZ;
        column->scale = numeric_typmod_scale(typmod);
        break;
    case MONEYOID: {
        int digits = (unsigned char)PGLC_localeconv()->frac_digits;
        column->unit = pow(10, digits <= 10 ? -digits : -2);
        break;
    }
    case DATEOID:
        column->unit = (double)USECS_PER_DAY;
        break;
    case TIMEOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
        column->step = typmod >= 0 ? llround(pow(10, MAX_TIMESTAMP_PRECISION - typmod)) : 0;
        break;
    case INTERVALOID:
        column->step = smallest_field(typmod);
        break;
    case VARCHAROID:
    case BPCHAROID:
        column->max_length = typmod >= VARHDRSZ ? (size_t)(typmod - VARHDRSZ) : 0;
        break;
    default:
        break;
    }
}

static void set_range(SmoteColumn *column, double least, double most)
{
    column->least = least;
    column->most = most;
}

static void describe_range(const Codec *codec, SmoteColumn *column)
{
    switch (codec->base_type) {
    case INT2OID:
        set_range(column, PG_INT16_MIN, PG_INT16_MAX);
        break;
    case INT4OID:
        set_range(column, PG_INT32_MIN, PG_INT32_MAX);
        break;
    case NUMERICOID:
        if (column->has_scale) {
            double bound = pow(10, numeric_typmod_precision(codec->typmod) - column->scale);
            double most = fmin(bound - pow(10, -column->scale), nextafter(bound, 0));
            set_range(column, -most, most);
        }
        break;
    case TIMEOID:
        set_range(column, 0, USECS_PER_DAY);
        break;
    case DATEOID:
        set_range(column, DATETIME_MIN_JULIAN - POSTGRES_EPOCH_JDATE,
                  DATE_END_JULIAN - POSTGRES_EPOCH_JDATE - 1);
        break;
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
        set_range(column, (double)MIN_TIMESTAMP, (double)(END_TIMESTAMP - USECS_PER_SEC));
        break;
    default:
        if (column->single_precision)
            set_range(column, -FLT_MAX, FLT_MAX);
    }
}

void codec_init(Codec *codec, Oid type, int32 typmod, Oid collation, SmoteColumn *column)
{
    *codec = (Codec){
        .type = type, .typmod = typmod, .collation = collation, .home = CurrentMemoryContext};
    codec->base_type = getBaseTypeAndTypmod(type, &codec->typmod);
    codec->checks_domain = type != codec->base_type && domain_is_safe(type);
    codec->forbids_null = domain_forbids_null(type);
    get_typlenbyvalalign(codec->base_type, &codec->length, &codec->by_value, &codec->alignment);
    codec->representation = classify(codec, column);
    column->packed = codec->representation > AS_OPAQUE;
    describe_precision(codec, column);
    describe_range(codec, column);

    Oid function;
    bool is_varlena;
    getTypeOutputInfo(codec->base_type, &function, &is_varlena);
    fmgr_info(function, &codec->output);
    getTypeInputInfo(codec->base_type, &function, &codec->io_parameter);
    fmgr_info(function, &codec->input);
}

Oid field_type(SmoteFieldType type)
{
    static const Oid TYPES[] = {
        [SMOTE_GIVES_TEXT] = TEXTOID,    [SMOTE_GIVES_JSON] = JSONOID,
        [SMOTE_GIVES_BOOLEAN] = BOOLOID, [SMOTE_GIVES_INTEGER] = INT8OID,
        [SMOTE_GIVES_REAL] = FLOAT8OID,  [SMOTE_GIVES_CELL] = TEXTOID,
    };
    return TYPES[type];
}
