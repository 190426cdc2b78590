/* One category fixes a number that other categories leave open, as men have no pregnancies. */
#include "rules/dependency.h"
#include "rules/special_values.h"
#include "support/gaussian.h"

enum {
    MOST_CATEGORIES = 32
};

/*
 * Sets `fixed` to the level of the number, or MISSING_LEVEL, that each category has in all of its
 * rows. Returns a bit for each category that has one.
 */
static uint32_t find_fixed_levels(const Excerpt *excerpt, const ExcerptColumn *category,
                                  const ExcerptColumn *number, uint32_t open, uint32_t *fixed)
{
    uint32_t seen = 0;
    for (size_t row = 0; row < excerpt->row_count && open; row++) {
        uint32_t level = category->levels[row];
        if (level == MISSING_LEVEL)
            continue;
        uint32_t bit = UINT32_C(1) << level;
        if (!(seen & bit))
            fixed[level] = number->levels[row];
        else if (fixed[level] != number->levels[row])
            open &= ~bit;
        seen |= bit;
    }
    return open;
}

/* The chance that `drawn` rows, taken at random, are all among `fitting` ones. */
static double evidence_for(size_t drawn, size_t fitting, size_t all)
{
    return log_factorial(all) - log_factorial(all - drawn) - log_factorial(fitting) +
           log_factorial(fitting - drawn);
}

static void try_pair(Learner *learner, size_t category_column, size_t number_column, uint32_t open,
                     double needed_evidence)
{
    const Excerpt *excerpt = learner->excerpt;
    const ExcerptColumn *category = &excerpt->columns[category_column];
    const ExcerptColumn *number = &excerpt->columns[number_column];
    const SpecialValues *special = learner->columns[number_column].special;
    uint32_t fixed[MOST_CATEGORIES] = {0};
    uint32_t found = find_fixed_levels(excerpt, category, number, open, fixed);
    uint32_t all = UINT32_MAX >> (32 - category->level_count);
    /* If every category fixes the number, that is a functional dependency. */
    for (uint32_t level = 0; found && found != all && level < category->level_count; level++) {
        if (!(found >> level & 1))
            continue;
        bool missing = fixed[level] == MISSING_LEVEL;
        size_t fitting =
            missing ? excerpt->row_count - number->present : number->level_rows[fixed[level]];
        bool comes_free =
            learner->one_parent &&
            (missing || (special && special_values_include(special, number->values[fixed[level]])));
        if (!comes_free && evidence_for(category->level_rows[level], fitting, excerpt->row_count) >=
                               needed_evidence)
            condition_add(learner, aspect_of_level(excerpt, category_column, level),
                          missing ? (Aspect){number_column, .kind = ASPECT_IS_MISSING}
                                  : aspect_of_level(excerpt, number_column, fixed[level]));
    }
}

void find_conditions(Learner *learner)
{
    const Table *table = learner->table;
    const Excerpt *excerpt = learner->excerpt;
    for (size_t i = 0; i < table->column_count; i++) {
        const ExcerptColumn *category = &excerpt->columns[i];
        if (table->columns[i].role != ROLE_CATEGORY || category->level_count < 2 ||
            category->level_count > MOST_CATEGORIES)
            continue;
        smote_check(table->job);
        double tries = (double)(table->column_count * table->column_count * category->level_count);
        /* A few rows that agree in a number are more likely to be one person's. */
        uint32_t open = 0;
        for (uint32_t level = 0; level < category->level_count; level++)
            open |= (uint32_t)(category->level_rows[level] >= FEW_VALUES) << level;
        for (size_t j = 0; j < table->column_count; j++)
            if (excerpt_is_quantity(excerpt, j))
                try_pair(learner, i, j, open, evidence_needed(learner) + portable_log(tries));
    }
}
