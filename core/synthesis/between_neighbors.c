/* The generator 'smote': a row between a random base and one of its nearest in the class. */
#include "support/random.h"
#include "synthesis/generator.h"

/* What a candidate draws. */
enum {
    DRAW_BASE,
    DRAW_NEIGHBOR,
    DRAW_GAP,
    DRAW_DONORS,
};

/* The rows of one class, by their training positions. */
typedef struct Neighborhoods {
    size_t first, count;
    uint32_t *members; /* for each row: itself, then its nearest */
    size_t size;
} Neighborhoods;

typedef struct BetweenNeighbors {
    Generator generator;
    Neighborhoods *classes;
} BetweenNeighbors;

typedef struct Parentage {
    const uint32_t *neighborhood;
    size_t size;
    uint32_t nearer, farther;
    double gap; /* from the nearer parent */
    uint64_t stream;
} Parentage;

static Parentage draw_parents(const Neighborhoods *own, uint64_t stream)
{
    size_t base = random_below(random_draw(stream, DRAW_BASE), own->count);
    const uint32_t *neighborhood = own->members + base * own->size;
    size_t neighbor = 1 + random_below(random_draw(stream, DRAW_NEIGHBOR), own->size - 1);
    double gap = random_unit(random_draw(stream, DRAW_GAP));
    return (Parentage){.neighborhood = neighborhood,
                       .size = own->size,
                       .nearer = neighborhood[gap < 0.5 ? 0 : neighbor],
                       .farther = neighborhood[gap < 0.5 ? neighbor : 0],
                       .gap = fmin(gap, 1 - gap),
                       .stream = stream};
}

/* The nearer parent; or, if its value is rare, a neighbour whose value is not. It may fail. */
static uint32_t find_donor(const Variable *variable, const Parentage *parents, size_t turn)
{
    uint32_t donor = parents->nearer;
    for (size_t i = 0; i < parents->size && !variable_has(variable, donor); i++)
        donor = parents->neighborhood[(random_draw(parents->stream, DRAW_DONORS + turn) + i) %
                                      parents->size];
    return donor;
}

static double interpolate(const Variables *variables, const Variable *quantity,
                          const Parentage *parents, uint32_t donor)
{
    const Training *training = &variables->training;
    if (!variable_has(quantity, donor))
        return quantity->mean;
    /* Where the other parent lacks the number, the donor's must not pass unchanged. */
    double from = training_features(training, donor).numbers[quantity->feature];
    double to = variable_has(quantity, parents->farther) && parents->farther != donor
                    ? training_features(training, parents->farther).numbers[quantity->feature]
                    : quantity->mean;
    return from + parents->gap * (to - from);
}

static void draw_row(const Variables *variables, const Parentage *parents, Features row)
{
    uint32_t level = 0;
    variables_clear(variables, row);
    for (size_t turn = 0; turn < variables->count; turn++) {
        const Variable *variable = &variables->items[turn];
        if (variable->cycle != CYCLE_NONE || !variable_is_open(variable, row, level)) {
            level = variable->kind == QUANTITY ? level : (uint32_t)variable->level_count;
            continue;
        }
        uint32_t donor = find_donor(variable, parents, turn);
        if (variable->kind == QUANTITY) {
            row.numbers[variable->feature] = interpolate(variables, variable, parents, donor);
        } else {
            level = variable_has(variable, donor) ? variable->levels[donor] : 0;
            variable_choose(variables, variable, level, row);
        }
    }
}

static void draw_batch(const Generator *generator, const CandidateBatch *batch)
{
    const Table *table = generator->variables->training.population->table;
    const Neighborhoods *own = &((const BetweenNeighbors *)generator)->classes[batch->class_id];
    for (size_t i = 0; i < batch->count; i++) {
        smote_check_step(table->job, 16 * i);
        Parentage parents = draw_parents(own, random_draw(batch->stream, i));
        draw_row(generator->variables, &parents, features_at(table, batch->first, i));
    }
}

static void keep_neighbors(void *context, size_t member, const Neighbor *neighbors, size_t count)
{
    const Neighborhoods *own = context;
    uint32_t *neighborhood = own->members + member * own->size;
    neighborhood[0] = (uint32_t)(own->first + member);
    for (size_t i = 0; i < count; i++)
        neighborhood[i + 1] = (uint32_t)own->first + neighbors[i].position;
}

Generator *between_neighbors_new(const Variables *variables, const Distance *distance,
                                 const size_t *targets, size_t k)
{
    const Training *training = &variables->training;
    const Table *table = training->population->table;
    BetweenNeighbors *between = SMOTE_NEW(table->job, BetweenNeighbors, 1);
    *between = (BetweenNeighbors){{variables, draw_batch},
                                  SMOTE_NEW(table->job, Neighborhoods, table->class_count)};
    for (size_t i = 0; i < table->class_count; i++) {
        if (targets[i] == 0)
            continue;
        Neighborhoods *own = &between->classes[i];
        own->first = training->class_starts[i];
        own->count = training_class_size(training, i);
        own->size = SMOTE_MIN(k + 1, own->count);
        own->members = smote_alloc(table->job, own->count * own->size, sizeof *own->members);
        Points members = {distance->real.numbers, distance->real.codes, training->rows + own->first,
                          own->count};
        knn_search(table->job, &(Search){.metric = &distance->space.metric,
                                         .references = members,
                                         .queries = members,
                                         .k = own->size - 1,
                                         .visit = keep_neighbors,
                                         .context = own});
    }
    return &between->generator;
}
