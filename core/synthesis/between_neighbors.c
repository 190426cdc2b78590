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

typedef struct Lineup {
    const uint32_t *neighborhood;
    size_t size;
    uint32_t nearer, farther;
    double gap; /* from the nearer parent */
    uint64_t stream;
} Lineup;

static Lineup draw_parents(const Neighborhoods *own, uint64_t stream)
{
    size_t base = random_below(random_draw(stream, DRAW_BASE), own->count);
    const uint32_t *neighborhood = own->members + base * own->size;
    size_t neighbor = 1 + random_below(random_draw(stream, DRAW_NEIGHBOR), own->size - 1);
    double gap = random_unit(random_draw(stream, DRAW_GAP));
    return (Lineup){.neighborhood = neighborhood,
                    .size = own->size,
                    .nearer = neighborhood[gap < 0.5 ? 0 : neighbor],
                    .farther = neighborhood[gap < 0.5 ? neighbor : 0],
                    .gap = fmin(gap, 1 - gap),
                    .stream = stream};
}

/* The nearer parent; or, if its value is rare, a neighbour whose value is not. It may fail. */
static uint32_t find_donor(const Variable *variable, const Lineup *lineup, size_t turn)
{
    uint32_t donor = lineup->nearer;
    for (size_t i = 0; i < lineup->size && !variable_has(variable, donor); i++)
        donor = lineup->neighborhood[(random_draw(lineup->stream, DRAW_DONORS + turn) + i) %
                                     lineup->size];
    return donor;
}

static double interpolate(const Variables *variables, const Variable *quantity,
                          const Lineup *lineup, uint32_t donor)
{
    const Training *training = &variables->training;
    if (!variable_has(quantity, donor))
        return training->population->spreads[quantity->feature].mean;
    /* Where the other parent lacks the number, the donor's must not pass unchanged. */
    double from = training_features(training, donor).numbers[quantity->feature];
    double to = variable_has(quantity, lineup->farther) && lineup->farther != donor
                    ? training_features(training, lineup->farther).numbers[quantity->feature]
                    : training->population->spreads[quantity->feature].mean;
    return from + lineup->gap * (to - from);
}

static void draw_batch(const Generator *generator, const CandidateBatch *batch)
{
    const Variables *variables = generator->variables;
    const Table *table = variables->training.population->table;
    const Neighborhoods *own = &((const BetweenNeighbors *)generator)->classes[batch->class_id];
    for (size_t i = 0; i < batch->count; i++) {
        smote_check_step(table->job, 16 * i);
        Features row = features_at(table, batch->first, i);
        Lineup lineup = draw_parents(own, random_draw(batch->stream, i));
        variables_clear(variables, row);
        for (size_t turn = 0; turn < variables->count; turn++) {
            const Variable *variable = &variables->items[turn];
            if (!variable_is_open(variable, row))
                continue;
            uint32_t donor = find_donor(variable, &lineup, turn);
            if (variable->kind == QUANTITY)
                row.numbers[variable->feature] = interpolate(variables, variable, &lineup, donor);
            else
                variable_choose(variables, variable,
                                variable_has(variable, donor) ? variable->levels[donor] : 0, row);
        }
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
