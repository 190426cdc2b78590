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
    size_t latest_choice;
    /* The rows in which the present variable is open, and what its link drew for each. */
    uint32_t *rows;
    uint64_t *results;
    size_t count;
} Drawing;

static void draw_from_link(Drawing *drawing, size_t turn)
{
    const Variable *variable = &drawing->chain->generator.variables->items[turn];
    const CandidateBatch *batch = drawing->batch;
    drawing->count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        drawing->rows[drawing->count] = i;
        drawing->count += variable_is_open(variable, features_at(drawing->table, batch->first, i),
                                           drawing->cells[drawing->latest_choice][i].level);
    }
    if (!drawing->chain->links[turn])
        memset(drawing->results, 0, drawing->count * sizeof *drawing->results);
    else
        link_draw(drawing->table->job, drawing->chain->links[turn],
                  &(LinkDraw){drawing->cells, drawing->rows, drawing->count, batch->class_id,
                              random_draw(batch->stream, 2 * turn), drawing->results});
}

static void set_choice(Drawing *drawing, size_t turn)
{
    const Variables *variables = drawing->chain->generator.variables;
    const Variable *choice = &variables->items[turn];
    drawing->latest_choice = turn;
    for (size_t i = 0; i < drawing->batch->count; i++)
        drawing->cells[turn][i].level = (uint32_t)choice->level_count;
    for (size_t i = 0; i < drawing->count; i++) {
        uint32_t row = drawing->rows[i], level = (uint32_t)drawing->results[i];
        drawing->cells[turn][row].level = level;
        variable_choose(variables, choice, level,
                        features_at(drawing->table, drawing->batch->first, row));
    }
}

/* The draws give only the order of the rows. The values are the class's own quantiles. */
static void set_quantity(const Drawing *drawing, size_t turn)
{
    const Variables *variables = drawing->chain->generator.variables;
    const Variable *quantity = &variables->items[turn];
    const Quantiles *quantiles = &drawing->chain->quantiles[turn][drawing->batch->class_id];
    uint64_t stream = random_draw(drawing->batch->stream, 2 * turn + 1);
    sort_by_key(drawing->table->job, drawing->results, drawing->rows, drawing->count);
    for (size_t rank = 0; rank < drawing->count; rank++) {
        size_t i = drawing->rows[rank];
        Features row = features_at(drawing->table, drawing->batch->first, i);
        double share =
            ((double)rank + random_unit(random_draw(stream, rank))) / (double)drawing->count;
        variable_write(quantity, quantiles_read(quantiles, share, &drawing->cells[turn][i].score),
                       row);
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
                       .results = SMOTE_NEW(job, uint64_t, batch->count),
                       .rows = SMOTE_NEW(job, uint32_t, batch->count)};
    Cell *cells = smote_alloc(job, variables->count * batch->count, sizeof *cells);
    for (size_t i = 0; i < batch->count; i++)
        variables_clear(variables, features_at(table, batch->first, i));
    for (size_t turn = 0; turn < variables->count; turn++) {
        smote_check(job);
        drawing.cells[turn] = cells + turn * batch->count;
        draw_from_link(&drawing, turn);
        if (variables->items[turn].kind == QUANTITY)
            set_quantity(&drawing, turn);
        else
            set_choice(&drawing, turn);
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
