#include "synthesis/variables.h"

#include "support/random.h"
#include "support/sort.h"
#include "synthesis/bands.h"
#include "synthesis/one_hot.h"

/* Like a band's number, these take the place of a hash in Learner.hashes. */
enum {
    SETTLED_EARLIER = MOST_BANDS,
    MISSING
};

enum {
    SEARCH_ROWS = 500 /* in which anchors and cycles are looked for */
};

typedef struct Learner {
    SmoteJob *job;
    const Training *training;
    Variables *variables;
    uint64_t *hashes; /* by position: the level of the choice that is being learned */
} Learner;

static void add(Learner *learner, const Variable *variable)
{
    Variables *variables = learner->variables;
    SMOTE_RESERVE(learner->job, variables->items, variables->count + 1);
    variables->items[variables->count++] = *variable;
}

/* Numbers the hashes that a crowd has, commonest first. Returns how many differ, rare or not. */
static size_t find_levels(const Learner *learner, Variable *choice)
{
    SmoteJob *job = learner->job;
    const Training *training = learner->training;
    choice->levels = SMOTE_NEW(job, uint32_t, training->count);
    Holders holders = holders_count(&training->population->people, training->rows, learner->hashes,
                                    training->count);
    size_t values = holders.index.count, count = 0;
    choice->examples = SMOTE_NEW(job, uint32_t, values);

    SmoteMark mark = smote_mark(job);
    uint64_t *rarities = SMOTE_NEW(job, uint64_t, values);
    uint32_t *order = SMOTE_NEW(job, uint32_t, 2 * values), *level_of = order + values;
    for (size_t i = 0; i < training->count; i++)
        rarities[choice->levels[i] = hash_index_find(&holders.index, learner->hashes[i])]--;
    for (size_t value = 0; value < values; value++) {
        if (holders.crowded[value] && holders.index.hashes[value] != SETTLED_EARLIER) {
            rarities[count] = rarities[value];
            order[count++] = (uint32_t)value;
        }
    }
    sort_by_key(job, rarities, order, count);
    for (size_t value = 0; value < values; value++)
        level_of[value] = (uint32_t)count;
    for (size_t level = 0; level < count; level++)
        level_of[order[level]] = (uint32_t)level;
    for (size_t i = 0; i < training->count; i++) {
        choice->levels[i] = level_of[choice->levels[i]];
        if (choice->levels[i] < count)
            choice->examples[choice->levels[i]] = (uint32_t)i;
    }
    choice->level_count = count;
    smote_release(job, mark);
    smote_free(job, holders.crowded);
    hash_index_clear(job, &holders.index);
    return values;
}

/* Rare values that become NULL are together one level. Other rare ones are never drawn. */
static uint32_t drawn_code(const Population *population, size_t category, const uint32_t *codes)
{
    const Masking *masking = &population->maskings[category];
    return masking->blanks ? masked_code(masking, codes[category]) : codes[category];
}

/* The column `leader`, with the others of its one-hot group. */
static void add_categories(Learner *learner, const size_t *leaders, size_t leader)
{
    const Training *training = learner->training;
    const Table *table = training->population->table;
    size_t width = 0;
    for (size_t i = leader; i < table->column_count; i++)
        width += leaders[i] == leader;
    size_t *categories = SMOTE_NEW(learner->job, size_t, width);
    for (size_t i = leader, member = 0; member < width; i++)
        if (leaders[i] == leader)
            categories[member++] = table->columns[i].feature;

    for (size_t i = 0; i < training->count; i++) {
        smote_check_step(learner->job, i);
        const uint32_t *codes = training_features(training, i).codes;
        learner->hashes[i] = 0;
        for (size_t member = 0; member < width; member++)
            learner->hashes[i] = random_draw(
                learner->hashes[i], drawn_code(training->population, categories[member], codes));
    }
    Variable choice = {.kind = CHOICE_OF_CATEGORIES, .categories = categories, .width = width};
    choice.distinct = find_levels(learner, &choice);
    add(learner, &choice);
}

/* Its `distinct` stays 0, so it is drawn before the elements, which have at least 1. */
static void add_gaps(Learner *learner, const Column *array)
{
    const Training *training = learner->training;
    for (size_t i = 0; i < training->count; i++) {
        smote_check_step(learner->job, i);
        learner->hashes[i] =
            gaps_hash(training_features(training, i).numbers + array->feature, array->width);
    }
    Variable choice = {.kind = CHOICE_OF_GAPS, .feature = array->feature, .width = array->width};
    find_levels(learner, &choice);
    add(learner, &choice);
}

static void add_quantity(Learner *learner, const Variable *choice, uint32_t band)
{
    const Training *training = learner->training;
    bool is_alone = choice->level_count == 1; /* then the choice is left out */
    Variable quantity = {.kind = QUANTITY,
                         .feature = choice->feature,
                         .width = 1,
                         .levels = is_alone ? choice->levels
                                            : SMOTE_NEW(learner->job, uint32_t, training->count),
                         .level_count = 1,
                         .band = is_alone ? ONLY_BAND : band,
                         .distinct = choice->distinct};
    for (size_t i = 0, count = 0; i < training->count; i++) {
        smote_check_step(learner->job, i);
        quantity.levels[i] = choice->levels[i] != band;
        if (variable_has(&quantity, i))
            quantity.mean +=
                (training_features(training, i).numbers[choice->feature] - quantity.mean) /
                (double)++count;
    }
    add(learner, &quantity);
}

static void add_number(Learner *learner, size_t feature, bool in_array)
{
    for (size_t i = 0; i < learner->training->count; i++)
        learner->hashes[i] = in_array ? SETTLED_EARLIER : MISSING;
    size_t distinct = bands_mark(learner->training, feature, learner->hashes);
    Variable choice = {.kind = CHOICE_OF_SPECIAL_VALUE,
                       .feature = feature,
                       .width = 1,
                       .distinct = SMOTE_MAX(distinct, 1)};
    find_levels(learner, &choice);
    choice.is_band = SMOTE_NEW(learner->job, bool, choice.level_count + 1);
    for (size_t level = 0; level < choice.level_count; level++)
        choice.is_band[level] = learner->hashes[choice.examples[level]] < MOST_BANDS;
    if (choice.level_count != 1 || !choice.is_band[0])
        add(learner, &choice);
    for (uint32_t level = 0; level < choice.level_count; level++)
        if (choice.is_band[level])
            add_quantity(learner, &choice, level);
}

static void put_in_turn(SmoteJob *job, Variables *variables)
{
    Variable *items = SMOTE_NEW(job, Variable, variables->count);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, variables->count);
    uint32_t *order = SMOTE_NEW(job, uint32_t, variables->count);
    for (size_t i = 0; i < variables->count; i++) {
        keys[i] = variables->items[i].distinct;
        order[i] = (uint32_t)i;
    }
    sort_by_key(job, keys, order, variables->count);
    for (size_t i = 0; i < variables->count; i++)
        items[i] = variables->items[order[i]];
    variables->items = items;
}

static size_t rows_to_search(const Training *training, const Variable *quantity, Features *rows)
{
    size_t present = 0, count = 0;
    for (size_t i = 0; i < training->count; i++)
        present += variable_has(quantity, i);
    for (size_t i = 0, seen = 0; i < training->count; i++)
        if (variable_has(quantity, i) && seen++ % (present / SEARCH_ROWS + 1) == 0)
            rows[count++] = training_features(training, i);
    return count;
}

static void add_with_phases(Learner *learner, Variable quantity, const AnchorSearch *search)
{
    add(learner, &quantity);
    bool weekly = cycle_shows(CYCLE_WEEK, search, &quantity.anchor);
    quantity.cycle = CYCLE_WEEK;
    if (weekly)
        add(learner, &quantity);
    /* A date needs it too, or rounding might carry it into the next day of the week. */
    quantity.cycle = CYCLE_DAY;
    if (weekly || cycle_shows(CYCLE_DAY, search, &quantity.anchor))
        add(learner, &quantity);
}

/* Lists the variables again, giving single numbers their anchors and times their phases. */
static void refine_quantities(Learner *learner)
{
    const Table *table = learner->training->population->table;
    const Column **columns = SMOTE_NEW(table->job, const Column *, table->numbers);
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].width == 1)
            columns[table->columns[i].feature] = &table->columns[i];
    const Column **earlier = SMOTE_NEW(table->job, const Column *, table->numbers);
    Features rows[SEARCH_ROWS];
    AnchorSearch search = {learner->training->population, rows, .earlier = earlier};

    Variables plain = *learner->variables;
    *learner->variables = (Variables){.training = plain.training};
    for (Variable *variable = plain.items; variable < plain.items + plain.count; variable++) {
        smote_check(table->job);
        const Column *column =
            variable->kind >= CHOICE_OF_SPECIAL_VALUE ? columns[variable->feature] : NULL;
        if (search.column && search.column != column)
            earlier[search.earlier_count++] = search.column;
        search.column = column;
        if (column && variable->kind == QUANTITY) {
            search.row_count = rows_to_search(learner->training, variable, rows);
            variable->anchor = anchor_find(&search);
            add_with_phases(learner, *variable, &search);
        } else {
            add(learner, variable);
        }
    }
}

Variables *variables_learn(const Training *training)
{
    const Table *table = training->population->table;
    SmoteJob *job = table->job;
    smote_phase(job, "finding rare and special values", 0);
    Variables *variables = SMOTE_NEW(job, Variables, 1);
    variables->training = *training;
    Learner learner = {job, training, variables, SMOTE_NEW(job, uint64_t, training->count)};
    const size_t *leaders = one_hot_leaders(training->population->frame);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        bool is_array = column->declared->packed && column->width > 0;
        if (column->role == ROLE_CATEGORY && leaders[i] == i)
            add_categories(&learner, leaders, i);
        if (is_array)
            add_gaps(&learner, column);
        for (size_t element = 0; element < column->width; element++)
            add_number(&learner, column->feature + element, is_array);
    }
    smote_free(job, learner.hashes);
    put_in_turn(job, variables);
    refine_quantities(&learner);
    return variables;
}

void variables_clear(const Variables *variables, Features row)
{
    for (size_t i = 0; i < variables->training.population->table->numbers; i++)
        row.numbers[i] = UNSETTLED;
}

static void choose_nothing(const Variables *variables, const Variable *choice, Features row)
{
    const HashIndex *levels = variables->training.population->frame->levels;
    for (size_t i = 0; i < choice->width; i++) {
        if (choice->kind == CHOICE_OF_CATEGORIES)
            row.codes[choice->categories[i]] = (uint32_t)levels[choice->categories[i]].count;
        else
            row.numbers[choice->feature + i] = NAN;
    }
}

void variable_choose(const Variables *variables, const Variable *choice, uint32_t level,
                     Features row)
{
    if (choice->level_count == 0) {
        choose_nothing(variables, choice, row);
        return;
    }
    Features example = training_features(&variables->training, choice->examples[level]);
    if (choice->kind == CHOICE_OF_CATEGORIES) {
        for (size_t i = 0; i < choice->width; i++)
            row.codes[choice->categories[i]] =
                drawn_code(variables->training.population, choice->categories[i], example.codes);
    } else if (choice->kind == CHOICE_OF_GAPS) {
        for (size_t i = choice->feature; i < choice->feature + choice->width; i++)
            row.numbers[i] = isnan(example.numbers[i]) ? NAN : UNSETTLED;
    } else if (!choice->is_band[level]) {
        row.numbers[choice->feature] = example.numbers[choice->feature];
    }
}

double variable_read(const Variable *quantity, Features row)
{
    double number = row.numbers[quantity->feature];
    return quantity->cycle ? cycle_phase(quantity->cycle, number)
                           : anchor_remove(&quantity->anchor, row, number);
}

void variable_write(const Variable *quantity, double drawn, Features row)
{
    double *number = &row.numbers[quantity->feature];
    *number = quantity->cycle ? cycle_move(quantity->cycle, *number, drawn)
                              : anchor_restore(&quantity->anchor, row, drawn);
}
