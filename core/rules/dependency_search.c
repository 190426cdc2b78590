/* Tries each determinant on each dependent. */
#include "rules/dependency.h"
#include "rules/special_values.h"
#include "support/gaussian.h"
#include "support/sort.h"

enum {
    LEAST_REPEATS = 3,
    MOST_VALUES_SINGLED_OUT = 5,
    ROWS_PER_COMMON_VALUE = 20,
};

typedef struct Determinant {
    Aspect aspect;
    ExcerptColumn held;
} Determinant;

typedef struct DependencySearch {
    Learner *learner;
    const Excerpt *excerpt;
    Determinant *determinants;
    uint32_t *order; /* of the determinants, from fewest levels to most */
    size_t determinant_count;
    double needed_evidence;
    /* Scratch space. For each level of the determinant: its outcome, and the test that set it. */
    uint32_t *outcomes, *tests, test;
    uint32_t *tallies, *levels;
    const Determinant **chosen;
} DependencySearch;

/* Both lists have a level for each row, or MISSING_LEVEL. */
static bool determines(DependencySearch *search, const uint32_t *levels, const uint32_t *outcomes)
{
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
static double evidence_for(DependencySearch *search, const uint32_t *levels,
                           const uint32_t *outcomes)
{
    const Excerpt *excerpt = search->excerpt;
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

/* Whether a row that has one parent takes the aspect from it, whatever the rules. */
static bool comes_from_parent(const DependencySearch *search, const Aspect *aspect)
{
    return is_discrete(search, aspect->column) || aspect->kind == ASPECT_IS_MISSING;
}

static bool is_special(const DependencySearch *search, size_t column, uint32_t level)
{
    const SpecialValues *special = search->learner->columns[column].special;
    const double *values = search->excerpt->columns[column].values;
    return values && special && special_values_include(special, values[level]);
}

static bool is_common(const ExcerptColumn *column, uint32_t level)
{
    return (size_t)column->level_rows[level] * ROWS_PER_COMMON_VALUE >= column->present;
}

static uint32_t commonest_level(const ExcerptColumn *column)
{
    uint32_t commonest = 0;
    for (uint32_t level = 0; level < column->level_count; level++)
        commonest = column->level_rows[level] > column->level_rows[commonest] ? level : commonest;
    return commonest;
}

/* A sampler's rows keep their class. */
static bool takes_part(const DependencySearch *search, size_t column)
{
    const ExcerptColumn *held = &search->excerpt->columns[column];
    return held->levels && held->level_count > 0 &&
           !(search->learner->one_parent && column == search->learner->table->label);
}

/* A release has no groups, so whether one is missing says nothing. */
static bool may_be_missing(const DependencySearch *search, size_t column)
{
    return search->excerpt->columns[column].present < search->excerpt->row_count &&
           search->learner->table->columns[column].role != ROLE_GROUP;
}

/* Rows that were entered twice, with a new time, agree in nearly everything. That is no rule. */
static bool repeats_are_near_copies(DependencySearch *search, const uint32_t *levels)
{
    const Table *table = search->learner->table;
    for (size_t i = 0; i < table->column_count; i++)
        if (excerpt_is_quantity(search->excerpt, i) && table->columns[i].role != ROLE_TIME &&
            !determines(search, levels, search->excerpt->columns[i].levels))
            return false;
    return true;
}

/* Whether new rows will mostly hold numbers that no real row has. */
static bool is_continuous(const DependencySearch *search, size_t column)
{
    const SpecialValues *special = search->learner->columns[column].special;
    return !is_discrete(search, column) && !(special && special->only) &&
           search->excerpt->columns[column].level_count > FEW_VALUES;
}

/* A heap of zeros among numbers that never repeat would seem to decide whatever goes with 0. */
static bool repeats_enough(DependencySearch *search, const Aspect *aspect,
                           const ExcerptColumn *held)
{
    size_t rows = held->present, levels = held->level_count;
    if (aspect->kind == ASPECT_VALUE && is_continuous(search, aspect->column)) {
        rows -= held->level_rows[commonest_level(held)];
        levels--;
    }
    size_t repeats = rows - levels;
    return repeats >= LEAST_REPEATS &&
           (repeats * 4 >= rows || (is_discrete(search, aspect->column) &&
                                    !repeats_are_near_copies(search, held->levels)));
}

static void offer_determinant(DependencySearch *search, Aspect aspect)
{
    SmoteJob *job = search->learner->table->job;
    size_t places = search->excerpt->row_count + 1;
    uint32_t *space =
        aspect.kind == ASPECT_VALUE ? search->levels : SMOTE_NEW(job, uint32_t, places);
    ExcerptColumn held = aspect_in_excerpt(&aspect, search->excerpt, space, search->tallies);
    if (held.level_count < 2 || !repeats_enough(search, &aspect, &held))
        return;
    SMOTE_RESERVE(job, search->determinants, search->determinant_count + 1);
    search->determinants[search->determinant_count++] = (Determinant){aspect, held};
}

static void list_determinants(DependencySearch *search)
{
    const Table *table = search->learner->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *column = &search->excerpt->columns[i];
        if (!takes_part(search, i))
            continue;
        smote_check(table->job);
        offer_determinant(search, (Aspect){i, .kind = ASPECT_VALUE});
        if (may_be_missing(search, i))
            offer_determinant(search, (Aspect){i, .kind = ASPECT_IS_MISSING});
        bool has_many_times =
            table->columns[i].role == ROLE_TIME && column->level_count > FEW_VALUES;
        for (AspectKind part = ASPECT_HOUR; has_many_times && part < ASPECT_KIND_COUNT; part++)
            offer_determinant(search, (Aspect){i, .kind = part});
        if (!is_continuous(search, i))
            continue;
        uint32_t commonest = commonest_level(column);
        bool stands_out = is_common(column, commonest) || is_special(search, i, commonest);
        if (stands_out)
            offer_determinant(search, aspect_of_level(search->excerpt, i, commonest));
        if (column->values[0] == 0 && (commonest != 0 || !stands_out))
            offer_determinant(search, aspect_of_level(search->excerpt, i, 0));
    }
    uint64_t *keys = SMOTE_NEW(table->job, uint64_t, search->determinant_count);
    search->order = SMOTE_NEW(table->job, uint32_t, search->determinant_count);
    for (uint32_t i = 0; i < search->determinant_count; i++) {
        const Determinant *determinant = &search->determinants[i];
        keys[i] =
            2 * determinant->held.level_count + !is_discrete(search, determinant->aspect.column);
        search->order[i] = i;
    }
    sort_by_key(table->job, keys, search->order, search->determinant_count);
}

/* If town gives county and county gives country, it goes without saying that town gives country. */
static bool is_implied(DependencySearch *search, const Determinant *determinant,
                       size_t chosen_count)
{
    for (size_t i = 0; i < chosen_count; i++) {
        const Determinant *between = search->chosen[i];
        if ((between->held.present == search->excerpt->row_count ||
             between->aspect.column == determinant->aspect.column) &&
            determines(search, determinant->held.levels, between->held.levels))
            return true;
    }
    return false;
}

static bool is_worth_trying(const DependencySearch *search, const Aspect *determinant,
                            const Aspect *dependent)
{
    if (determinant->column == dependent->column)
        return false;
    if (search->learner->one_parent && comes_from_parent(search, determinant) &&
        (comes_from_parent(search, dependent) ||
         (dependent->kind == ASPECT_IS_ONE_VALUE &&
          is_special(search, dependent->column, dependent->level))))
        return false;
    /* Its few repeated numbers would seem to say more than they do. */
    return dependent->kind == ASPECT_VALUE || determinant->kind != ASPECT_VALUE ||
           !is_continuous(search, determinant->column);
}

static bool find_differing_rows(const Excerpt *excerpt, const uint32_t *outcomes, size_t rows[2])
{
    size_t found = 0;
    for (size_t row = 0; row < excerpt->row_count && found < 2; row++)
        if (outcomes[row] != MISSING_LEVEL && (found == 0 || outcomes[row] != outcomes[rows[0]]))
            rows[found++] = row;
    return found == 2;
}

/* Adds a rule for each determinant. Returns how many it has chosen, with those chosen before. */
static size_t add_determinants(DependencySearch *search, Aspect dependent, size_t chosen_count)
{
    smote_check(search->learner->table->job);
    const uint32_t *outcomes =
        aspect_in_excerpt(&dependent, search->excerpt, search->levels, search->tallies).levels;
    /* Two rows that differ turn away most determinants at once, even if the columns are sparse. */
    size_t rows[2];
    if (!find_differing_rows(search->excerpt, outcomes, rows))
        return chosen_count;
    for (size_t i = 0; i < search->determinant_count; i++) {
        const Determinant *determinant = &search->determinants[search->order[i]];
        const uint32_t *levels = determinant->held.levels;
        /* Two flags that decide one thing say the same, as when many columns go missing at once. */
        if (chosen_count > 0 && determinant->held.level_count == 2 &&
            search->chosen[0]->held.level_count == 2 &&
            search->chosen[0]->held.present == search->excerpt->row_count)
            continue;
        if ((levels[rows[0]] == levels[rows[1]] && levels[rows[0]] != MISSING_LEVEL) ||
            !is_worth_trying(search, &determinant->aspect, &dependent) ||
            !determines(search, levels, outcomes) ||
            evidence_for(search, levels, outcomes) < search->needed_evidence ||
            is_implied(search, determinant, chosen_count))
            continue;
        dependency_add(search->learner, determinant->aspect, dependent);
        search->chosen[chosen_count++] = determinant;
        /* Columns that all say "no internet" together need one link each, not one for each pair. */
        if (dependent.kind == ASPECT_IS_ONE_VALUE && is_discrete(search, dependent.column) &&
            is_discrete(search, determinant->aspect.column))
            break;
    }
    return chosen_count;
}

/* Tries the commonest value and the least; and each category or special value, if there are few. */
static void find_single_values(DependencySearch *search, size_t index, size_t chosen_count)
{
    const ExcerptColumn *column = &search->excerpt->columns[index];
    const SpecialValues *special = search->learner->columns[index].special;
    size_t listed = column->hashes ? column->level_count : special ? special->count : 0;
    uint32_t commonest = commonest_level(column);
    for (uint32_t level = 0; level < column->level_count; level++) {
        if (column->level_rows[level] < LEAST_REPEATS)
            continue;
        bool is_least = column->values && level == 0;
        bool is_listed = listed <= MOST_VALUES_SINGLED_OUT &&
                         (column->hashes || is_special(search, index, level));
        if (is_least || is_listed || (level == commonest && is_common(column, level)))
            add_determinants(search, aspect_of_level(search->excerpt, index, level), chosen_count);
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
    size_t places = learner->excerpt->row_count + 1, first = learner->count;
    DependencySearch search = {
        .learner = learner,
        .excerpt = learner->excerpt,
        .needed_evidence = evidence_needed(learner) + 2 * portable_log((double)table->column_count),
        .outcomes = SMOTE_NEW(job, uint32_t, places),
        .tests = SMOTE_NEW(job, uint32_t, places),
        .tallies = SMOTE_NEW(job, uint32_t, places),
        .levels = SMOTE_NEW(job, uint32_t, places),
    };
    list_determinants(&search);
    search.chosen = SMOTE_NEW(job, const Determinant *, search.determinant_count);
    for (size_t i = 0; i < table->column_count && search.determinant_count > 0; i++) {
        const ExcerptColumn *column = &learner->excerpt->columns[i];
        if (!takes_part(&search, i))
            continue;
        size_t chosen_count = 0;
        if (may_be_missing(&search, i))
            add_determinants(&search, (Aspect){i, .kind = ASPECT_IS_MISSING}, 0);
        if (column->level_count > 1 && column->level_count < column->present)
            chosen_count = add_determinants(&search, (Aspect){i, .kind = ASPECT_VALUE}, 0);
        /* With two levels, one of them says no more than the whole value does. */
        if (column->level_count > 2)
            find_single_values(&search, i, chosen_count);
    }
    learner_sort(learner, first, repair_order);
}
