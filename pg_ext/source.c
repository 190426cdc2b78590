#include "source.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/typcache.h"
#include "utils/varlena.h"

#include "comments.h"

RangeVar *parse_relation_name(const char *name, const char *role)
{
    List *words, *parts = NIL;
    if (!SplitIdentifierString(pstrdup(name), '.', &words) || words == NIL ||
        list_length(words) > 3)
        ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
                errmsg("%s \"%.200s\" is not the name of a table", role, name),
                errhint("Write table or schema.table, not a query. A name with spaces or capitals "
                        "needs double quotes, as in '\"My Table\"'."));
    for (int i = 0; i < list_length(words); i++)
        parts = lappend(parts, makeString(list_nth(words, i)));
    return makeRangeVarFromNameList(parts);
}

char *relation_sql(Oid relation)
{
    char *name = get_rel_name(relation);
    if (!name)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", relation));
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name);
}

Oid find_source(const char *name)
{
    Oid id = RangeVarGetRelid(parse_relation_name(name, "source"), AccessShareLock, true);
    if (!OidIsValid(id))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("no such table or view: \"%s\"", name),
                errhint("Add its schema if that is not on the search path. In a stored view, write "
                        "'name'::regclass, since a restore empties the path. A name with capitals "
                        "needs double quotes, as in '\"My Table\"'."));
    return id;
}

static Relation open_relation(const char *name)
{
    Relation relation = relation_open(find_source(name), NoLock);
    switch (relation->rd_rel->relkind) {
    case RELKIND_RELATION:
    case RELKIND_PARTITIONED_TABLE:
    case RELKIND_FOREIGN_TABLE:
    case RELKIND_VIEW:
    case RELKIND_MATVIEW:
        return relation;
    default:
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("\"%s\" is not a table or view", name), errhint("Name a table or a view."));
    }
}

/* The executor checks too, but later, and without saying which column is at fault. */
static void check_readable(Relation relation)
{
    Oid id = RelationGetRelid(relation);
    const char *name = RelationGetRelationName(relation);
    if (pg_class_aclcheck(id, GetUserId(), ACL_SELECT) == ACLCHECK_OK)
        return;
    if (pg_attribute_aclcheck_all(id, GetUserId(), ACL_SELECT, ACLMASK_ANY) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, get_relkind_objtype(relation->rd_rel->relkind), name);
    for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++) {
        Form_pg_attribute column = TupleDescAttr(RelationGetDescr(relation), i);
        if (!column->attisdropped &&
            pg_attribute_aclcheck(id, column->attnum, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
            ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                    errmsg("permission denied for column \"%s\" of \"%s\"",
                           NameStr(column->attname), name),
                    errhint("Every column is read. Name a view of those that you may read."));
    }
}

static void describe_columns(Source *source, const SmoteConstraint *constraints)
{
    int attributes = source->descriptor->natts;
    SmoteColumn *columns = palloc0(attributes * sizeof *columns);
    source->attributes = palloc(attributes * sizeof(int));
    source->codecs = palloc(attributes * sizeof(Codec));
    size_t count = 0;
    for (int i = 0; i < attributes; i++) {
        Form_pg_attribute attribute = TupleDescAttr(source->descriptor, i);
        if (attribute->attisdropped)
            continue;
        columns[count] = (SmoteColumn){
            .name = NameStr(attribute->attname),
            .comment = GetComment(source->relation, RelationRelationId, attribute->attnum),
            .constraint = constraints[i]};
        codec_init(&source->codecs[count], attribute->atttypid, attribute->atttypmod,
                   attribute->attcollation, &columns[count]);
        source->attributes[count++] = i;
    }
    if (count == 0)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("\"%s\" has no columns", source->base.name),
                errhint("Name a table or view that has some."));
    source->base.columns = columns;
    source->base.column_count = count;
}

/* Locks them too: a lock taken under a filter is released with its subtransaction. */
static void find_descendants(Source *source)
{
    List *family = find_all_inheritors(source->relation, AccessShareLock, NULL);
    for (int i = 0; i < list_length(family); i++) {
        char kind = get_rel_relkind(list_nth_oid(family, i));
        if (source->kind == RELKIND_PARTITIONED_TABLE && kind != RELKIND_PARTITIONED_TABLE)
            source->leaves = lappend_oid(source->leaves, list_nth_oid(family, i));
        source->base.remote |= kind == RELKIND_FOREIGN_TABLE;
    }
}

static Codec *codec_of(SmoteSource *source, size_t column)
{
    return &((Source *)source)->codecs[column];
}

static bool compares_loosely(SmoteSource *source, size_t column)
{
    const Codec *codec = codec_of(source, column);
    SmoteKind kind = source->columns[column].kind;
    if (codec->representation == AS_TEXT)
        return (codec->base_type == BPCHAROID && codec->typmod < 0) ||
               (OidIsValid(codec->collation) && !get_collation_isdeterministic(codec->collation));
    return codec->representation > AS_TEXT && kind != SMOTE_KIND_ENUM && kind != SMOTE_KIND_UUID;
}

static bool values_equal(SmoteSource *source, size_t column, SmoteValue a, SmoteValue b)
{
    Codec *codec = codec_of(source, column);
    TypeCacheEntry *type = lookup_type_cache(codec->base_type, TYPECACHE_EQ_OPR_FINFO);
    if (!OidIsValid(type->eq_opr))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
                errmsg("label column \"%s\" is of type %s, which has no equality",
                       source->columns[column].name, format_type_be(codec->type)),
                errhint("Cast it to text in a view."));
    MemoryContext caller = codec_enter(codec, &codec->scratch);
    Datum equal = FunctionCall2Coll(&type->eq_opr_finfo, codec->collation, codec_datum(codec, a),
                                    codec_datum(codec, b));
    MemoryContextSwitchTo(caller);
    return DatumGetBool(equal);
}

static uint64_t equality_hash(SmoteSource *source, size_t column, SmoteValue value)
{
    Codec *codec = codec_of(source, column);
    TypeCacheEntry *type =
        lookup_type_cache(codec->base_type, TYPECACHE_EQ_OPR | TYPECACHE_HASH_PROC_FINFO);
    if (!OidIsValid(type->hash_proc))
        return 0;
    MemoryContext caller = codec_enter(codec, &codec->scratch);
    Datum hash =
        FunctionCall1Coll(&type->hash_proc_finfo, codec->collation, codec_datum(codec, value));
    MemoryContextSwitchTo(caller);
    return DatumGetUInt32(hash);
}

static const SmoteValue *unpack(SmoteSource *source, size_t column, SmoteValue packed,
                                size_t *count)
{
    return codec_unpack(codec_of(source, column), packed, count);
}

static SmoteValue pack(SmoteSource *source, size_t column, const SmoteValue *elements,
                       SmoteValue like)
{
    return codec_pack(codec_of(source, column), elements, like);
}

static SmoteValue to_text(SmoteSource *source, size_t column, SmoteValue value)
{
    return codec_text(codec_of(source, column), value);
}

static size_t print_number(const SmoteSource *source, size_t column, SmoteValue number,
                           char text[SMOTE_NUMBER_CAPACITY])
{
    return codec_print_number(&((const Source *)source)->codecs[column], number, text);
}

static bool append_json(SmoteSource *source, size_t column, SmoteValue value, SmoteText *json)
{
    return codec_append_json(codec_of(source, column), value, json);
}

static const SmoteArrays ARRAYS = {unpack, pack};
static const SmotePrinting PRINTING = {to_text, print_number, append_json};

SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter)
{
    Relation relation = open_relation(name);
    check_readable(relation);
    Source *source = palloc(sizeof *source);
    *source = (Source){.base = {.name = name,
                                .scan = source_scan,
                                .compares_loosely = compares_loosely,
                                .equal = values_equal,
                                .equality_hash = equality_hash,
                                .narrowing = &NARROWING,
                                .arrays = &ARRAYS,
                                .printing = &PRINTING},
                       .call = call_of(job),
                       .relation = RelationGetRelid(relation),
                       .kind = relation->rd_rel->relkind,
                       .own_name = pstrdup(RelationGetRelationName(relation)),
                       .filter = filter,
                       .descriptor = CreateTupleDescCopyConstr(RelationGetDescr(relation))};
    describe_columns(source, source_read_keys(source, relation));
    source_read_constraints(source, relation);
    relation_close(relation, NoLock);
    find_descendants(source);
    source->base.oversampled = holds_oversampled_rows(source->relation);
    /* Our lock does not keep partitions from coming and going. */
    source->base.rereadable =
        (source->kind == RELKIND_RELATION || source->kind == RELKIND_MATVIEW) &&
        !has_subclass(source->relation) &&
        check_enable_rls(source->relation, InvalidOid, true) != RLS_ENABLED;
    return &source->base;
}
