/*
 * The generator 'blend': each variable is drawn in turn, given the class and those before it.
 * docs/synthetic.md describes the method.
 */
#include "support/random.h"
#include "support/sort.h"
#include "synthesis/generator.h"
#include "synthesis/link.h"
#include "synthesis/quantiles.h"

typedef struct Chain {
    Generator generator;
    const Link **links;          /* by variable; NULL for a choice without alternatives */
    const Quantiles **quantiles; /* by quantity, then class */
} Chain;

/* A batch that is being drawn, one variable at a time. */
typedef struct Drawing {
    const Chain *chain;
    const CandidateBatch *batch;
    const Table *table;
    Cell **cells;
    uint64_t *keys; /* with `rows`, room to rank the batch */
    uint32_t *rows;
} Drawing;

static void draw_choice(const Drawing *drawing, size_t turn)
{
    const Variables *variables = drawing->chain->generator.variables;
    const Variable *choice = &variables->items[turn];
    const Link *link = drawing->chain->links[turn];
    const CandidateBatch *batch = drawing->batch;
    uint64_t stream = random_draw(batch->stream, turn);
    for (size_t i = 0; i < batch->count; i++) {
        Features row = features_at(drawing->table, batch->first, i);
        uint32_t level = (uint32_t)choice->level_count;
        if (variable_is_open(choice, row)) {
            LinkQuery query = {drawing->cells, i, batch->class_id, random_draw(stream, i)};
            level = link ? link_draw_level(link, &query) : 0;
            variable_choose(variables, choice, level, row);
        }
        drawing->cells[turn][i].level = level;
    }
}

/* The draws give only the order of the rows. The values are the class's own quantiles. */
static void draw_quantity(const Drawing *drawing, size_t turn)
{
    const Variables *variables = drawing->chain->generator.variables;
    const Variable *quantity = &variables->items[turn];
    const CandidateBatch *batch = drawing->batch;
    uint64_t stream = random_draw(batch->stream, turn);
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!variable_is_open(quantity, features_at(drawing->table, batch->first, i)))
            continue;
        LinkQuery query = {drawing->cells, i, batch->class_id, random_draw(stream, i)};
        drawing->keys[count] = sort_key_of(link_draw_score(drawing->chain->links[turn], &query));
        drawing->rows[count++] = (uint32_t)i;
    }
    sort_by_key(drawing->table->job, drawing->keys, drawing->rows, count);

    const Quantiles *quantiles = &drawing->chain->quantiles[turn][batch->class_id];
    for (size_t rank = 0; rank < count; rank++) {
        size_t i = drawing->rows[rank];
        Features row = features_at(drawing->table, batch->first, i);
        double share =
            ((double)rank + random_unit(random_draw(stream, MOST_BATCH + rank))) / (double)count;
        row.numbers[quantity->feature] =
            variable_origin(variables, quantity, row) +
            quantiles_read(quantiles, share, &drawing->cells[turn][i].score);
    }
}

static void draw_batch(const Generator *generator, const CandidateBatch *batch)
{
    const Variables *variables = generator->variables;
    const Table *table = variables->training.population->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    Drawing drawing = {.chain = (const Chain *)generator,
                       .batch = batch,
                       .table = table,
                       .cells = SMOTE_NEW(job, Cell *, variables->count),
                       .keys = SMOTE_NEW(job, uint64_t, batch->count),
                       .rows = SMOTE_NEW(job, uint32_t, batch->count)};
    Cell *cells = smote_alloc(job, variables->count * batch->count, sizeof *cells);
    for (size_t i = 0; i < batch->count; i++)
        variables_clear(variables, features_at(table, batch->first, i));
    for (size_t turn = 0; turn < variables->count; turn++) {
        smote_check(job);
        drawing.cells[turn] = cells + turn * batch->count;
        if (variables->items[turn].kind == QUANTITY)
            draw_quantity(&drawing, turn);
        else
            draw_choice(&drawing, turn);
    }
    smote_release(job, mark);
}

static Cell *training_cells(Chain *chain, size_t turn)
{
    const Variables *variables = chain->generator.variables;
    const Variable *variable = &variables->items[turn];
    SmoteJob *job = variables->training.population->table->job;
    size_t count = variables->training.count;
    Cell *cells = SMOTE_NEW(job, Cell, count);
    if (variable->kind != QUANTITY) {
        for (size_t i = 0; i < count; i++)
            cells[i].level = variable->levels[i];
        return cells;
    }
    float *scores = SMOTE_NEW(job, float, count);
    chain->quantiles[turn] = quantiles_learn(variables, variable, scores);
    for (size_t i = 0; i < count; i++)
        cells[i].score = scores[i];
    smote_free(job, scores);
    return cells;
}

Generator *chain_new(const Variables *variables, size_t leaf_rows)
{
    SmoteJob *job = variables->training.population->table->job;
    Chain *chain = SMOTE_NEW(job, Chain, 1);
    *chain = (Chain){.generator = {variables, draw_batch},
                     .links = SMOTE_NEW(job, const Link *, variables->count),
                     .quantiles = SMOTE_NEW(job, const Quantiles *, variables->count)};
    Cell **cells = SMOTE_NEW(job, Cell *, variables->count);
    LinkTraining training = {.variables = variables, .cells = cells, .leaf_rows = leaf_rows};
    smote_phase(job, "fitting the columns", (int64_t)variables->count);
    for (size_t turn = 0; turn < variables->count; turn++) {
        smote_advance(job, (int64_t)turn);
        const Variable *variable = &variables->items[turn];
        cells[turn] = training_cells(chain, turn);
        training.turn = turn;
        if (variable->kind == QUANTITY || variable->level_count > 1)
            chain->links[turn] = link_fit(&training);
        inputs_add(&training.earlier, variables, turn);
    }
    return &chain->generator;
}
