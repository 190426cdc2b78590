/*
 * An aspect of one column that is cut from a number, as an age group is from an age, or as postage
 * is free above some amount.
 */
#include "rules/aspect.h"
#include "rules/special_values.h"
#include "support/gaussian.h"

enum {
    MOST_BANDS = 32
};

typedef struct Band {
    uint64_t category;
    double least, most;
} Band;

typedef struct Bands {
    Rule rule;
    Aspect category;
    SmoteArena arena;
    Band list[MOST_BANDS];
    size_t count;
} Bands;

static size_t band_of(const Bands *bands, uint64_t category)
{
    size_t place = 0;
    while (place < bands->count && bands->list[place].category != category)
        place++;
    return place;
}

/* The cut lies somewhere between two bands, so only a band's own span is sure. The outer two are
 * open at their far ends. */
static bool holds(const Rule *rule, const Draft *draft)
{
    const Bands *bands = (const Bands *)rule;
    double number = draft_number(draft, rule->columns[0]);
    uint64_t category;
    if (isnan(number) || !aspect_in_draft(&bands->category, draft, &category))
        return true;
    const Band *own = bands->list + band_of(bands, category), *end = bands->list + bands->count;
    if (own == end || (number >= own->least && number <= own->most))
        return true;
    for (const Band *other = bands->list; other < end; other++)
        if (number < own->least ? other->most < own->least : other->least > own->most)
            return false;
    return true;
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Bands *bands = (Bands *)rule;
    double number = draft_number(draft, rule->columns[0]);
    uint64_t category;
    if (isnan(number) || !aspect_in_real_row(&bands->category, draft, &bands->arena, &category))
        return true;
    Band *own = bands->list + band_of(bands, category);
    if (own == bands->list + MOST_BANDS)
        return false;
    if (own == bands->list + bands->count)
        bands->list[bands->count++] = (Band){category, number, number};
    else if (number >= own->least && number <= own->most)
        return true;
    own->least = SMOTE_MIN(own->least, number);
    own->most = SMOTE_MAX(own->most, number);
    for (const Band *other = bands->list; other < bands->list + bands->count; other++)
        if (other != own && other->least <= own->most && own->least <= other->most)
            return false;
    return true;
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Bands *bands = (const Bands *)rule;
    smote_append(words, rule_column_name(rule, table, 0));
    aspect_describe_as_decided(&bands->category, table, words);
    smote_append_format(words, ", in %zu bands", bands->count);
}

static const RuleMethods METHODS = {RULE_DETERMINES, sizeof(Bands), holds, describe,
                                    .confirm = confirm};

/* The evidence that the rows of each category lie together, or 0 if some do not. */
static double band_evidence(const Excerpt *excerpt, const ExcerptColumn *quantity,
                            const ExcerptColumn *category)
{
    uint32_t least[MOST_BANDS] = {0}, most[MOST_BANDS] = {0}, rows[MOST_BANDS] = {0};
    size_t count = category->level_count, all = 0;
    for (size_t row = 0; row < excerpt->row_count; row++) {
        uint32_t rank = quantity->levels[row], band = category->levels[row];
        if (rank == MISSING_LEVEL || band == MISSING_LEVEL)
            continue;
        all++;
        if (rows[band]++ == 0)
            least[band] = most[band] = rank;
        else if (rank >= least[band] && rank <= most[band])
            continue;
        least[band] = SMOTE_MIN(least[band], rank);
        most[band] = SMOTE_MAX(most[band], rank);
        for (size_t other = 0; other < count; other++)
            if (other != band && rows[other] && least[other] <= most[band] &&
                least[band] <= most[other])
                return 0;
    }
    /* That 0 goes with one category, and all greater numbers with the other, is a dependency. */
    if (count == 2 && rows[0] && rows[1] && quantity->values[SMOTE_MIN(most[0], most[1])] == 0 &&
        SMOTE_MIN(most[0], most[1]) == 0)
        return 0;
    ExcerptColumn shared = {.level_rows = rows, .level_count = count, .present = all};
    return excerpt_arrangements(&shared) - log_factorial(count);
}

/* `space` is for aspect_in_excerpt(). */
static void try_aspect(Learner *learner, Aspect aspect, uint32_t *space)
{
    const Table *table = learner->table;
    const Excerpt *excerpt = learner->excerpt;
    double needed = evidence_needed(learner) + 2 * portable_log((double)table->column_count);
    ExcerptColumn category =
        aspect_in_excerpt(&aspect, excerpt, space, space + excerpt->row_count + 1);
    if (category.level_count < 2 || category.level_count > MOST_BANDS ||
        excerpt_arrangements(&category) < needed)
        return;
    smote_check(table->job);
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *quantity = &excerpt->columns[i];
        /* With few numbers, it is a functional dependency. */
        if (i == aspect.column || !excerpt_is_quantity(excerpt, i) ||
            quantity->level_count <=
                (aspect.kind == ASPECT_VALUE ? category.level_count : FEW_VALUES) ||
            band_evidence(excerpt, quantity, &category) < needed)
            continue;
        Bands *bands = learner_add(learner, &METHODS, (size_t[]){i, aspect.column}, 2);
        bands->category = aspect;
        bands->rule.strength = aspect.kind == ASPECT_VALUE ? STRENGTH_BANDS : STRENGTH_WHETHER;
    }
}

void find_bands(Learner *learner)
{
    const Table *table = learner->table;
    const Excerpt *excerpt = learner->excerpt;
    uint32_t *space = SMOTE_NEW(table->job, uint32_t, 2 * (excerpt->row_count + 1));
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *held = &excerpt->columns[i];
        const SpecialValues *special = held->levels ? learner->columns[i].special : NULL;
        if (table->columns[i].role == ROLE_CATEGORY || (special && special->only))
            try_aspect(learner, (Aspect){i, .kind = ASPECT_VALUE}, space);
        if (special && held->level_count > 2 && held->values[0] == 0 &&
            special_values_include(special, 0))
            try_aspect(learner, aspect_of_level(excerpt, i, 0), space);
    }
}
