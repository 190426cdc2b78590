/* What a source's schema demands of a new row: checks, generated columns, domains and bounds. */
#include "source.h"

#include "access/sysattr.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "expressions.h"

typedef struct Evaluator {
    Node *tree;
    ExprState *state; /* NULL until it is first needed */
    ExprContext *context;
} Evaluator;

struct Constraints {
    SmoteExpression *expressions;
    List *evaluators; /* one for each expression */
    TupleTableSlot *row;
};

static size_t column_of(const Source *source, int attribute_number)
{
    size_t column = 0;
    while (source->attributes[column] + 1 != attribute_number)
        column++;
    return column;
}

/* `reads` is as pull_varattnos() gives it. The result lasts until the next is added. */
static SmoteExpression *add(Source *source, const char *sql, const Bitmapset *reads, Node *tree)
{
    size_t *columns = palloc(source->base.column_count * sizeof *columns), column_count = 0;
    bool whole_row = bms_is_member(-FirstLowInvalidHeapAttributeNumber, reads);
    for (size_t i = 0; i < source->base.column_count; i++)
        if (whole_row ||
            bms_is_member(source->attributes[i] + 1 - FirstLowInvalidHeapAttributeNumber, reads))
            columns[column_count++] = i;

    Constraints *constraints = source->constraints;
    int count = list_length(constraints->evaluators);
    Evaluator *evaluator = palloc0(sizeof *evaluator);
    evaluator->tree = tree;
    constraints->evaluators = lappend(constraints->evaluators, evaluator);
    constraints->expressions =
        repalloc(constraints->expressions, (count + 1) * sizeof(SmoteExpression));
    constraints->expressions[count] = (SmoteExpression){
        sql, columns, column_count, .can_evaluate = tree && expression_is_built_in(tree)};
    return &constraints->expressions[count];
}

static SmoteExpression *add_expression(Source *source, Node *tree)
{
    Datum sql = DirectFunctionCall3(pg_get_expr_ext, CStringGetTextDatum(nodeToString(tree)),
                                    ObjectIdGetDatum(source->relation), BoolGetDatum(true));
    Bitmapset *reads = NULL;
    pull_varattnos(tree, 1, &reads);
    return add(source, TextDatumGetCString(sql), reads, tree);
}

static Bitmapset *add_attribute(Bitmapset *reads, int number)
{
    return bms_add_member(reads, number - FirstLowInvalidHeapAttributeNumber);
}

static Node *put_column_for_value(Node *node, void *column)
{
    if (!node || !IsA(node, CoerceToDomainValue))
        return expression_tree_mutator(node, put_column_for_value, column);
    return (Node *)makeRelabelType(column, exprType(node), exprTypmod(node), exprCollation(node),
                                   COERCE_IMPLICIT_CAST);
}

static void add_domain_checks(Source *source, size_t column)
{
    const Codec *codec = &source->codecs[column], *element = codec->element;
    Form_pg_attribute attribute = TupleDescAttr(source->descriptor, source->attributes[column]);
    List *checks = codec->type != codec->base_type ? domain_checks(codec->type) : NIL;
    Var *value = makeVar(1, attribute->attnum, codec->type, attribute->atttypmod,
                         attribute->attcollation, 0);
    for (int i = 0; i < list_length(checks); i++)
        add_expression(source, put_column_for_value(list_nth(checks, i), value));
    if (codec->representation == AS_ARRAY && element->type != element->base_type &&
        !element->checks_domain)
        add(source,
            psprintf("%s holds values of %s", NameStr(attribute->attname),
                     format_type_be(element->type)),
            add_attribute(NULL, attribute->attnum), NULL);
}

static void add_foreign_key(Source *source, const ForeignKeyCacheInfo *key)
{
    StringInfoData names;
    initStringInfo(&names);
    Bitmapset *reads = NULL;
    for (int i = 0; i < key->nkeys; i++) {
        const char *name = source->base.columns[column_of(source, key->conkey[i])].name;
        appendStringInfo(&names, "%s%s", i ? ", " : "", quote_identifier(name));
        reads = add_attribute(reads, key->conkey[i]);
    }
    add(source, psprintf("FOREIGN KEY (%s)", names.data), reads, NULL);
}

static SmoteValue run(Source *source, const SmoteExpression *expression, Evaluator *evaluator,
                      const SmoteValue *row)
{
    TupleTableSlot *slot = ExecClearTuple(source->constraints->row);
    for (size_t i = 0; i < expression->column_count; i++) {
        size_t column = expression->columns[i];
        int attribute = source->attributes[column];
        slot->tts_isnull[attribute] = row[column].type == SMOTE_NULL;
        if (!slot->tts_isnull[attribute])
            slot->tts_values[attribute] = codec_datum(&source->codecs[column], row[column]);
    }
    evaluator->context->ecxt_scantuple = ExecStoreVirtualTuple(slot);
    bool is_null;
    Datum datum = ExecEvalExpr(evaluator->state, evaluator->context, &is_null);
    if (!expression->generates)
        return smote_integer(is_null || DatumGetBool(datum));
    if (is_null)
        return smote_null();
    SmoteValue value = codec_value(&source->codecs[expression->generated_column], datum);
    if (!smote_has_bytes(value))
        return value;
    /* The core expects a zero after the bytes. */
    return smote_bytes(value.type, memcpy(palloc0(value.size + 1), value.bytes, value.size),
                       value.size);
}

static void prepare(Source *source, Evaluator *evaluator)
{
    Constraints *constraints = source->constraints;
    MemoryContextSwitchTo(source->call->context);
    if (!constraints->row)
        constraints->row =
            MakeSingleTupleTableSlot(CreateTupleDescCopy(source->descriptor), &TTSOpsVirtual);
    if (!evaluator->context)
        evaluator->context = CreateStandaloneExprContext();
    evaluator->state = ExecInitExpr(expression_planner((Expr *)evaluator->tree), NULL);
}

/* The functions that we run hold only memory, so catching their errors needs no subtransaction. */
static bool evaluate(SmoteSource *base, size_t number, const SmoteValue *row, SmoteValue *result)
{
    Source *source = (Source *)base;
    const SmoteExpression *expression = &source->constraints->expressions[number];
    Evaluator *evaluator = list_nth(source->constraints->evaluators, (int)number);
    MemoryContext caller = CurrentMemoryContext;
    volatile bool holds = false;
    PG_TRY();
    {
        if (!evaluator->state)
            prepare(source, evaluator);
        ResetExprContext(evaluator->context);
        MemoryContextSwitchTo(evaluator->context->ecxt_per_tuple_memory);
        SmoteValue value = run(source, expression, evaluator, row);
        holds = expression->generates || value.integer;
        if (expression->generates)
            *result = value;
    }
    PG_CATCH();
    {
        if (ERRCODE_TO_CATEGORY(geterrcode()) != ERRCODE_DATA_EXCEPTION)
            PG_RE_THROW();
        MemoryContextSwitchTo(caller);
        FlushErrorState();
    }
    PG_END_TRY();
    MemoryContextSwitchTo(caller);
    return holds;
}

static const SmoteExpression *list_expressions(SmoteSource *base, size_t *count)
{
    const Constraints *constraints = ((Source *)base)->constraints;
    *count = (size_t)list_length(constraints->evaluators);
    return constraints->expressions;
}

static const SmoteConstraints CONSTRAINTS = {list_expressions, evaluate};

static void explain_domain_failure(void *column_name)
{
    if (geterrcode() != ERRCODE_CHECK_VIOLATION && geterrcode() != ERRCODE_NOT_NULL_VIOLATION)
        return;
    errdetail("A synthetic row cannot have a valid value in column \"%s\".", (char *)column_name);
    errhint("Cast the column to its base type in a view; or, in any sampler but synthesize, give "
            "it the role carried, so that it keeps real values.");
}

/* Nothing else checks what a function returns. */
static void check_domains(SmoteSource *source, const SmoteValue *row)
{
    ErrorContextCallback explanation = {error_context_stack, explain_domain_failure, NULL};
    error_context_stack = &explanation;
    for (size_t i = 0; i < source->column_count; i++) {
        Codec *codec = &((Source *)source)->codecs[i];
        explanation.arg = (char *)source->columns[i].name;
        bool is_null = row[i].type == SMOTE_NULL;
        if (is_null && codec->forbids_null)
            ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
                    errmsg("domain %s does not allow null values", format_type_be(codec->type)));
        if (!codec->checks_domain)
            continue;
        MemoryContext caller = codec_enter(codec, &codec->scratch);
        domain_check(is_null ? (Datum)0 : codec_datum(codec, row[i]), is_null, codec->type,
                     &codec->domain_cache, codec->home);
        MemoryContextSwitchTo(caller);
    }
    error_context_stack = explanation.previous;
}

/* A generated column cannot read another, so their order is free. */
void source_read_constraints(Source *source, Relation relation)
{
    source->constraints = palloc0(sizeof(Constraints));
    source->constraints->expressions = palloc(0);
    const TupleConstr *declared = source->descriptor->constr;
    for (int i = 0; declared && i < declared->num_defval; i++) {
        AttrNumber number = declared->defval[i].adnum;
        if (!TupleDescAttr(source->descriptor, number - 1)->attgenerated)
            continue;
        SmoteExpression *expression =
            add_expression(source, stringToNode(declared->defval[i].adbin));
        expression->generates = true;
        expression->generated_column = column_of(source, number);
    }
    for (int i = 0; declared && i < declared->num_check; i++)
        add_expression(source, stringToNode(declared->check[i].ccbin));
    List *bounds = partition_checks(relation);
    for (int i = 0; i < list_length(bounds); i++)
        add_expression(source, list_nth(bounds, i));
    for (size_t i = 0; i < source->base.column_count; i++) {
        add_domain_checks(source, i);
        if (source->codecs[i].checks_domain || source->codecs[i].forbids_null)
            source->base.check_row = check_domains;
    }
    List *foreign_keys = copyObjectImpl(RelationGetFKeyList(relation));
    for (int i = 0; i < list_length(foreign_keys); i++)
        if (list_nth_node(ForeignKeyCacheInfo, foreign_keys, i)->nkeys > 1)
            add_foreign_key(source, list_nth(foreign_keys, i));
    if (source->constraints->evaluators != NIL)
        source->base.constraints = &CONSTRAINTS;
}
