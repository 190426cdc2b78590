/*
 * Functional dependencies: rows that agree in one column, the determinant, agree in another. They
 * may agree in its value, in whether it is missing, or in whether it has one particular value.
 */
#include "rules/kinds.h"
#include "rules/special_values.h"
#include "support/gaussian.h"
#include "support/hash_index.h"
#include "support/sort.h"

enum {
    LEAST_REPEATS = 3,
    MOST_VALUES_SINGLED_OUT = 5,
};

typedef enum Aspect {
    ASPECT_VALUE,
    ASPECT_MISSING,
    ASPECT_ONE_VALUE
} Aspect;

/* What the dependent is like in the rows that have one value of the determinant. */
typedef struct Outcome {
    uint64_t hash;
    SmoteValue example;
} Outcome;

typedef struct Dependency {
    Rule rule;
    Aspect aspect;
    bool repairs; /* false where a parent is at hand, whose own values are the better remedy */
    uint64_t one_value; /* its hash */
    HashIndex determinants;
    Outcome *outcomes; /* one for each of those */
    SmoteArena arena;
} Dependency;

/* By its double, which is all that the excerpt knows of a level. */
static uint64_t number_hash(SmoteValue number)
{
    return value_hash(smote_is_number(number) ? smote_real(smote_as_real(number)) : number);
}

/* Returns false if the row says nothing about the rule. */
static bool hash_pair(const Dependency *dependency, const Draft *draft, uint64_t hashes[2])
{
    const Table *table = draft->table;
    SmoteValue meanings[2];
    for (size_t i = 0; i < 2; i++) {
        size_t index = dependency->rule.columns[i];
        const Column *column = &table->columns[index];
        meanings[i] = column->width > 0 ? draft->numbers[column->feature]
                                        : table_meaning(table, index, draft->values[index]);
        if (column->width > 0 && !is_finite_number(meanings[i]))
            meanings[i] = smote_null();
        hashes[i] = column->width > 0 ? number_hash(meanings[i])
                                      : table_hash(table, index, draft->values[index]);
    }
    bool missing = meanings[1].type == SMOTE_NULL;
    if (dependency->aspect == ASPECT_MISSING)
        hashes[1] = missing;
    else if (dependency->aspect == ASPECT_ONE_VALUE && !missing)
        hashes[1] = hashes[1] == dependency->one_value;
    return meanings[0].type != SMOTE_NULL && (!missing || dependency->aspect == ASPECT_MISSING);
}

/* The outcome that the row should have and lacks, or NULL. */
static const Outcome *missed_outcome(const Dependency *dependency, const Draft *draft)
{
    uint64_t hashes[2];
    if (!hash_pair(dependency, draft, hashes))
        return NULL;
    uint32_t known = hash_index_find(&dependency->determinants, hashes[0]);
    return known != HASH_ABSENT && dependency->outcomes[known].hash != hashes[1]
               ? &dependency->outcomes[known]
               : NULL;
}

static bool holds(const Rule *rule, const Draft *draft)
{
    return !missed_outcome((const Dependency *)rule, draft);
}

/* That a value is present, or is not that one, does not say what it should be. */
static void repair(const Rule *rule, Draft *draft)
{
    const Dependency *dependency = (const Dependency *)rule;
    const Outcome *outcome = dependency->repairs ? missed_outcome(dependency, draft) : NULL;
    if (!outcome || (dependency->aspect != ASPECT_VALUE && !outcome->hash))
        return;
    size_t index = rule->columns[1];
    const Column *column = &draft->table->columns[index];
    draft->values[index] = outcome->example;
    draft->inherited[index] = true;
    if (column->width > 0)
        table_numbers(draft->table, index, outcome->example, draft->numbers + column->feature);
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Dependency *dependency = (Dependency *)rule;
    SmoteJob *job = draft->table->job;
    uint64_t hashes[2];
    if (!hash_pair(dependency, draft, hashes))
        return true;
    size_t known = dependency->determinants.count;
    uint32_t level = hash_index_add(job, &dependency->determinants, hashes[0]);
    SMOTE_RESERVE(job, dependency->outcomes, dependency->determinants.count);
    Outcome *outcome = &dependency->outcomes[level];
    if (level == known)
        outcome->hash = hashes[1];
    /* Of several spellings the lowest is kept, so that the order of the rows does not show. */
    SmoteValue value = draft->values[rule->columns[1]];
    bool repairs = dependency->repairs && (dependency->aspect == ASPECT_VALUE || hashes[1]);
    if (repairs && (level == known || value_compare(value, outcome->example) < 0))
        outcome->example = value_keep(job, &dependency->arena, value);
    return outcome->hash == hashes[1];
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Dependency *dependency = (const Dependency *)rule;
    bool gives = dependency->aspect == ASPECT_VALUE;
    smote_append_format(words, gives ? "%s gives %s" : "%s says whether %s is ",
                        rule_column_name(rule, table, 0), rule_column_name(rule, table, 1));
    if (dependency->aspect == ASPECT_MISSING)
        smote_append(words, "missing");
    for (size_t i = 0; dependency->aspect == ASPECT_ONE_VALUE; i++) {
        if (dependency->outcomes[i].hash) {
            append_value(words, table, rule->columns[1], dependency->outcomes[i].example);
            break;
        }
    }
}

static const RuleMethods METHODS = {RULE_DETERMINES, sizeof(Dependency), holds,
                                    describe,        .repair = repair,   .confirm = confirm};

typedef struct DependencySearch {
    Learner *learner;
    const Excerpt *excerpt;
    size_t *determinants; /* the columns that could be one, from fewest levels to most */
    size_t determinant_count;
    double needed_evidence;
    /* Scratch space. For each level of the determinant: its outcome, and the test that set it. */
    uint32_t *outcomes, *tests, test;
    uint32_t *tallies, *aspects;
    size_t *chosen;
} DependencySearch;

/* `outcomes` has one for each row, or MISSING_LEVEL. */
static bool determines(DependencySearch *search, size_t determinant, const uint32_t *outcomes)
{
    const uint32_t *levels = search->excerpt->columns[determinant].levels;
    search->test++;
    for (size_t row = 0; row < search->excerpt->row_count; row++) {
        uint32_t level = levels[row];
        if (level == MISSING_LEVEL || outcomes[row] == MISSING_LEVEL)
            continue;
        if (search->tests[level] != search->test) {
            search->tests[level] = search->test;
            search->outcomes[level] = outcomes[row];
        } else if (search->outcomes[level] != outcomes[row]) {
            return false;
        }
    }
    return true;
}

/*
 * By chance, a second row agrees with the first as often as any two rows do, and each further row
 * at most as often as the commonest outcome occurs.
 */
static double evidence_for(DependencySearch *search, size_t determinant, const uint32_t *outcomes)
{
    const Excerpt *excerpt = search->excerpt;
    const uint32_t *levels = excerpt->columns[determinant].levels;
    uint32_t *level_rows = search->outcomes, *outcome_rows = search->tallies;
    memset(level_rows, 0, excerpt->row_count * sizeof *level_rows);
    memset(outcome_rows, 0, (excerpt->row_count + 1) * sizeof *outcome_rows);
    double rows = 0, agreeing_pairs = 0, commonest = 0, seconds = 0, further = 0;
    for (size_t row = 0; row < excerpt->row_count; row++) {
        if (levels[row] == MISSING_LEVEL || outcomes[row] == MISSING_LEVEL)
            continue;
        rows++;
        agreeing_pairs += outcome_rows[outcomes[row]]++;
        commonest = SMOTE_MAX(commonest, outcome_rows[outcomes[row]]);
        uint32_t earlier = level_rows[levels[row]]++;
        seconds += earlier == 1;
        further += earlier > 1;
    }
    if (seconds == 0)
        return 0;
    return -seconds * portable_log(agreeing_pairs / (rows * (rows - 1) / 2)) -
           further * portable_log(commonest / rows);
}

static bool is_discrete(const DependencySearch *search, size_t column)
{
    return search->learner->table->columns[column].width == 0;
}

/* Rows that were entered twice, with a new time, agree in nearly everything. That is no rule. */
static bool repeats_are_near_copies(DependencySearch *search, size_t determinant)
{
    const Table *table = search->learner->table;
    for (size_t i = 0; i < table->column_count; i++)
        if (excerpt_is_quantity(search->excerpt, i) && table->columns[i].role != ROLE_TIME &&
            !determines(search, determinant, search->excerpt->columns[i].levels))
            return false;
    return true;
}

static bool may_determine(DependencySearch *search, size_t index)
{
    const ExcerptColumn *column = &search->excerpt->columns[index];
    size_t repeats = column->present - column->level_count;
    if (!column->levels || column->level_count < 2 || repeats < LEAST_REPEATS ||
        (search->learner->one_parent && index == search->learner->table->label))
        return false;
    return repeats * 4 >= column->present ||
           (is_discrete(search, index) && !repeats_are_near_copies(search, index));
}

static void list_determinants(DependencySearch *search)
{
    const Table *table = search->learner->table;
    uint64_t *keys = SMOTE_NEW(table->job, uint64_t, table->column_count);
    uint32_t *columns = SMOTE_NEW(table->job, uint32_t, table->column_count);
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        smote_check(table->job);
        if (may_determine(search, i)) {
            keys[count] = 2 * search->excerpt->columns[i].level_count + !is_discrete(search, i);
            columns[count++] = (uint32_t)i;
        }
    }
    sort_by_key(table->job, keys, columns, count);
    for (size_t i = 0; i < count; i++)
        search->determinants[i] = columns[i];
    search->determinant_count = count;
}

/* If town gives county and county gives country, it goes without saying that town gives country. */
static bool is_implied(DependencySearch *search, size_t determinant, size_t chosen_count)
{
    for (size_t i = 0; i < chosen_count; i++) {
        const ExcerptColumn *between = &search->excerpt->columns[search->chosen[i]];
        if (between->present == search->excerpt->row_count &&
            determines(search, determinant, between->levels))
            return true;
    }
    return false;
}

/* One thing about a column that another may decide. */
typedef struct Dependent {
    size_t column;
    Aspect aspect;
    uint64_t one_value;
    const uint32_t *outcomes;
    bool from_parent; /* a row that has one parent takes this from it anyway */
} Dependent;

static bool find_differing_rows(const Excerpt *excerpt, const uint32_t *outcomes, size_t rows[2])
{
    size_t found = 0;
    for (size_t row = 0; row < excerpt->row_count && found < 2; row++)
        if (outcomes[row] != MISSING_LEVEL && (found == 0 || outcomes[row] != outcomes[rows[0]]))
            rows[found++] = row;
    return found == 2;
}

/* Adds a rule for each determinant. Returns how many it has chosen, with those chosen before. */
static size_t add_determinants(DependencySearch *search, Dependent dependent, size_t chosen_count)
{
    Learner *learner = search->learner;
    smote_check(learner->table->job);
    /* Two rows that differ turn away most determinants at once, even if the columns are sparse. */
    size_t rows[2];
    if (!find_differing_rows(search->excerpt, dependent.outcomes, rows))
        return chosen_count;
    for (size_t i = 0; i < search->determinant_count; i++) {
        size_t columns[2] = {search->determinants[i], dependent.column};
        bool comes_free =
            learner->one_parent && dependent.from_parent && is_discrete(search, columns[0]);
        const uint32_t *levels = search->excerpt->columns[columns[0]].levels;
        if (columns[0] == dependent.column || comes_free ||
            (levels[rows[0]] == levels[rows[1]] && levels[rows[0]] != MISSING_LEVEL) ||
            !determines(search, columns[0], dependent.outcomes) ||
            evidence_for(search, columns[0], dependent.outcomes) < search->needed_evidence ||
            is_implied(search, columns[0], chosen_count))
            continue;
        Dependency *dependency = learner_add(learner, &METHODS, columns, 2);
        dependency->rule.needs_one_parent = learner->one_parent && dependent.aspect == ASPECT_VALUE;
        dependency->aspect = dependent.aspect;
        dependency->one_value = dependent.one_value;
        dependency->repairs = !learner->one_parent;
        search->chosen[chosen_count++] = columns[0];
        /* Columns that all say "no internet" together need one link each, not one for each pair. */
        if (dependent.aspect == ASPECT_ONE_VALUE && is_discrete(search, dependent.column) &&
            is_discrete(search, columns[0]))
            break;
    }
    return chosen_count;
}

static void find_missing_patterns(DependencySearch *search, size_t index)
{
    const ExcerptColumn *column = &search->excerpt->columns[index];
    /* A release has no groups, so whether one is missing says nothing. */
    if (column->present == search->excerpt->row_count ||
        search->learner->table->columns[index].role == ROLE_GROUP)
        return;
    for (size_t row = 0; row < search->excerpt->row_count; row++)
        search->aspects[row] = column->levels[row] == MISSING_LEVEL;
    add_determinants(search, (Dependent){index, ASPECT_MISSING, 0, search->aspects, true}, 0);
}

/* Tries the commonest value and the least; and each category or special value, if there are few. */
static void find_single_values(DependencySearch *search, size_t index, size_t chosen_count)
{
    const ExcerptColumn *column = &search->excerpt->columns[index];
    const SpecialValues *special = search->learner->columns[index].special;
    size_t listed = column->hashes ? column->level_count : special ? special->count : 0;
    uint32_t commonest = 0;
    for (uint32_t level = 0; level < column->level_count; level++)
        commonest = column->level_rows[level] > column->level_rows[commonest] ? level : commonest;
    for (uint32_t level = 0; level < column->level_count; level++) {
        if (column->level_rows[level] < LEAST_REPEATS)
            continue;
        bool from_parent =
            column->hashes || (special && special_values_include(special, column->values[level]));
        bool is_least = column->values && level == 0;
        if (level != commonest && !is_least && !(from_parent && listed <= MOST_VALUES_SINGLED_OUT))
            continue;
        for (size_t row = 0; row < search->excerpt->row_count; row++)
            search->aspects[row] =
                column->levels[row] == MISSING_LEVEL ? MISSING_LEVEL : column->levels[row] == level;
        uint64_t hash =
            column->hashes ? column->hashes[level] : value_hash(smote_real(column->values[level]));
        add_determinants(search,
                         (Dependent){index, ASPECT_ONE_VALUE, hash, search->aspects, from_parent},
                         chosen_count);
    }
}

/* So that one pass of repairs follows a chain, the determinants with most levels go first. */
static double repair_order(const Learner *learner, const Rule *rule)
{
    return -(double)learner->excerpt->columns[rule->columns[0]].level_count;
}

void find_dependencies(Learner *learner)
{
    const Table *table = learner->table;
    SmoteJob *job = table->job;
    size_t rows = learner->excerpt->row_count, columns = table->column_count,
           first = learner->count;
    DependencySearch search = {
        .learner = learner,
        .excerpt = learner->excerpt,
        .determinants = SMOTE_NEW(job, size_t, columns),
        .needed_evidence = ENOUGH_EVIDENCE + 2 * portable_log((double)columns),
        .outcomes = SMOTE_NEW(job, uint32_t, rows),
        .tests = SMOTE_NEW(job, uint32_t, rows),
        .tallies = SMOTE_NEW(job, uint32_t, rows + 1),
        .aspects = SMOTE_NEW(job, uint32_t, rows),
        .chosen = SMOTE_NEW(job, size_t, columns),
    };
    list_determinants(&search);
    for (size_t i = 0; i < columns && search.determinant_count > 0; i++) {
        const ExcerptColumn *column = &learner->excerpt->columns[i];
        if (!column->levels || column->level_count == 0 ||
            (learner->one_parent && i == table->label))
            continue;
        size_t chosen_count = 0;
        if (column->level_count > 1 && column->level_count < column->present)
            chosen_count = add_determinants(
                &search, (Dependent){i, ASPECT_VALUE, 0, column->levels, is_discrete(&search, i)},
                0);
        find_missing_patterns(&search, i);
        /* With two levels, one of them says no more than the whole value does. */
        if (column->level_count > 2)
            find_single_values(&search, i, chosen_count);
    }
    learner_sort(learner, first, repair_order);
}
