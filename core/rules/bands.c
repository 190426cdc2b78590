/* A category that is cut from a number, as an age group is from an age. */
#include "rules/kinds.h"
#include "support/gaussian.h"
#include "support/hash_index.h"

enum {
    MOST_BANDS = 32
};

typedef struct Band {
    uint64_t category;
    double least, most;
} Band;

typedef struct Bands {
    Rule rule;
    Band list[MOST_BANDS];
    size_t count;
} Bands;

/* Returns false if the row lacks the number or the category. */
static bool read_pair(const Rule *rule, const Draft *draft, double *number, uint64_t *category)
{
    SmoteValue value = draft->values[rule->columns[1]];
    *number = draft_number(draft, rule->columns[0]);
    *category = table_hash(draft->table, rule->columns[1], value);
    return !isnan(*number) &&
           table_meaning(draft->table, rule->columns[1], value).type != SMOTE_NULL;
}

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
    double number;
    uint64_t category;
    if (!read_pair(rule, draft, &number, &category))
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
    double number;
    uint64_t category;
    if (!read_pair(rule, draft, &number, &category))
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
    smote_append_format(words, "%s gives %s, in %zu bands", rule_column_name(rule, table, 0),
                        rule_column_name(rule, table, 1), ((const Bands *)rule)->count);
}

static const RuleMethods METHODS = {RULE_DETERMINES, sizeof(Bands), holds, describe,
                                    .confirm = confirm};

/* The evidence that the rows of each category lie together, or 0 if some do not. */
static double band_evidence(const Excerpt *excerpt, const ExcerptColumn *quantity,
                            const ExcerptColumn *category)
{
    uint32_t least[MOST_BANDS], most[MOST_BANDS], rows[MOST_BANDS] = {0};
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
    ExcerptColumn shared = {.level_rows = rows, .level_count = count, .present = all};
    return excerpt_arrangements(&shared) - log_factorial(count);
}

void find_bands(Learner *learner)
{
    const Table *table = learner->table;
    const Excerpt *excerpt = learner->excerpt;
    double needed = ENOUGH_EVIDENCE + 2 * portable_log((double)table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *category = &excerpt->columns[i];
        if (table->columns[i].role != ROLE_CATEGORY || category->level_count < 2 ||
            category->level_count > MOST_BANDS || excerpt_arrangements(category) < needed)
            continue;
        smote_check(table->job);
        for (size_t j = 0; j < table->column_count; j++) {
            const ExcerptColumn *quantity = &excerpt->columns[j];
            /* With one number to a band, it is a functional dependency. */
            if (excerpt_is_quantity(excerpt, j) && quantity->level_count > category->level_count &&
                band_evidence(excerpt, quantity, category) >= needed)
                learner_add(learner, &METHODS, (size_t[]){j, i}, 2);
        }
    }
}
