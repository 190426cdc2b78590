#include "synthesis/traits.h"

#include "support/random.h"
#include "synthesis/one_hot.h"
#include "value/iso_time.h"
#include "value/spelling.h"

typedef struct Census {
    const Population *population;
    const Frame *frame;
    const Table *table;
    const Parents *parents;
    const Points *classes;
    uint64_t *hashes; /* scratch, for each point */
} Census;

static bool has_gaps(const Census *census, const Column *column)
{
    for (size_t i = 0; i < column->width; i++)
        if (census->population->space.spreads[column->feature + i].present < census->frame->count)
            return true;
    return false;
}

/* A category's code, the label's class, or which of a column's numbers are there. */
static uint64_t trait_value(const Census *census, size_t index, size_t point)
{
    const Column *column = &census->table->columns[index];
    if (column->role == ROLE_LABEL)
        return census->frame->classes[point];
    if (column->role == ROLE_CATEGORY)
        return census->frame->codes[point * census->table->categories + column->feature];
    const SmoteValue *numbers = parent_numbers(census->parents, point, index);
    uint64_t pattern = is_finite_number(*numbers);
    for (size_t i = 1; i < column->width; i++)
        pattern = is_finite_number(numbers[i]) ? pattern : random_draw(pattern, i);
    return pattern;
}

/* For each point, how many have its values in all the columns marked in `chosen`. */
static uint32_t *sharers_of(const Census *census, const bool *chosen)
{
    const Table *table = census->table;
    size_t count = census->frame->count;
    memset(census->hashes, 0, count * sizeof *census->hashes);
    for (size_t column = 0; column < table->column_count; column++) {
        for (size_t point = 0; chosen[column] && point < count; point++) {
            smote_check_step(table->job, point);
            census->hashes[point] =
                random_draw(census->hashes[point], trait_value(census, column, point));
        }
    }
    return count_sharers(table->job, census->hashes, count);
}

static bool *mark_rare(const Census *census, const uint32_t *sharers)
{
    bool *rare = NULL;
    for (size_t point = 0; point < census->frame->count; point++) {
        if (sharers[point] >= CROWD)
            continue;
        rare = rare ? rare : SMOTE_NEW(census->table->job, bool, census->frame->count);
        rare[point] = true;
    }
    return rare;
}

/* The one of `points` with the commonest value, if a crowd has it. */
static uint32_t commonest(SmoteJob *job, const Points *points, const uint32_t *sharers,
                          uint32_t otherwise)
{
    uint32_t found = otherwise, most = CROWD - 1;
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(job, i);
        if (sharers[points->rows[i]] > most) {
            found = points->rows[i];
            most = sharers[found];
        }
    }
    return found;
}

static void find_rare_values(const Census *census, const bool *chosen, Trait *trait)
{
    SmoteJob *job = census->table->job;
    uint32_t *sharers = sharers_of(census, chosen);
    trait->rare = mark_rare(census, sharers);
    if (trait->rare) {
        uint32_t *fallbacks = SMOTE_NEW(job, uint32_t, census->table->class_count);
        uint32_t anyone = commonest(job, &census->population->everyone, sharers, NO_DONOR);
        for (size_t i = 0; i < census->table->class_count; i++)
            fallbacks[i] = commonest(job, &census->classes[i], sharers, anyone);
        trait->fallbacks = fallbacks;
    }
    smote_free(job, sharers);
}

static const bool *find_rare_combinations(const Census *census, const bool *chosen)
{
    uint32_t *sharers = sharers_of(census, chosen);
    const bool *rare = mark_rare(census, sharers);
    smote_free(census->table->job, sharers);
    return rare;
}

/* Of all that a synthetic value copies from a donor's. Numbers are printed afresh. */
static uint64_t spelling_hash(const Census *census, size_t index, size_t point)
{
    const Column *column = &census->table->columns[index];
    SmoteValue value = parent_values(census->parents, point)[index];
    if (column->width == 0 || !is_finite_number(*parent_numbers(census->parents, point, index)))
        return value_hash(value);
    IsoTime time;
    if (column->reading != READ_AS_TIME || value.type != SMOTE_TEXT ||
        !iso_time_parse(trimmed(value), &time))
        return 0;
    int shape[] = {time.has_date, time.has_clock, time.has_seconds, time.separator,
                   time.fraction_digits};
    return hash_bytes(value_hash(time.zone), shape, sizeof shape);
}

/* A lone 'N/A', trailing space or time zone would point at its row as a rare value does. */
static const uint32_t *find_spellers(const Census *census, size_t column)
{
    SmoteJob *job = census->table->job;
    const Frame *frame = census->frame;
    size_t values = 0;
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(job, point);
        uint64_t value = trait_value(census, column, point);
        census->hashes[point] = random_draw(spelling_hash(census, column, point), value);
        values = SMOTE_MAX(values, value + 1);
    }
    uint32_t *sharers = count_sharers(job, census->hashes, frame->count), *spellers = NULL;
    uint32_t *best = SMOTE_NEW(job, uint32_t, 2 * values), *most = best + values;
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        uint32_t point = frame->order[i];
        uint64_t value = trait_value(census, column, point);
        if (sharers[point] > most[value]) {
            best[value] = point;
            most[value] = sharers[point];
        }
        if (sharers[point] < CROWD && !spellers)
            spellers = SMOTE_NEW(job, uint32_t, frame->count);
    }
    for (uint32_t point = 0; spellers && point < frame->count; point++) {
        smote_check_step(job, point);
        spellers[point] = sharers[point] < CROWD ? best[trait_value(census, column, point)] : point;
    }
    smote_free(job, best);
    smote_free(job, sharers);
    return spellers;
}

static bool spellings_may_differ(const Census *census, const Column *column)
{
    if (column->width == 0)
        return column->role == ROLE_CATEGORY || column->role == ROLE_LABEL;
    return !column->declared->packed &&
           (has_gaps(census, column) || (column->has_text && column->reading == READ_AS_TIME));
}

Trait *traits_learn(const Population *population, const Parents *parents, const Points *classes)
{
    const Frame *frame = population->frame;
    const Table *table = parents->table;
    SmoteJob *job = table->job;
    smote_phase(job, "finding rare values", 0);
    Census census = {population, frame,   table,
                     parents,    classes, SMOTE_NEW(job, uint64_t, frame->count)};
    size_t width = table->column_count;
    bool *categories = SMOTE_NEW(job, bool, 3 * width), *gaps = categories + width;
    bool *group = gaps + width;
    for (size_t i = 0; i < width; i++) {
        categories[i] = table->columns[i].role == ROLE_CATEGORY;
        gaps[i] = has_gaps(&census, &table->columns[i]);
    }
    const bool *rare_categories = find_rare_combinations(&census, categories);
    const bool *rare_gaps = find_rare_combinations(&census, gaps);

    const size_t *leaders = one_hot_leaders(frame);
    Trait *traits = SMOTE_NEW(job, Trait, width);
    for (size_t i = 0; i < width; i++) {
        if (leaders[i] != i) {
            traits[i] = traits[leaders[i]];
        } else if (categories[i] || gaps[i]) {
            traits[i] =
                (Trait){.leader = i, .rare_together = gaps[i] ? rare_gaps : rare_categories};
            for (size_t j = 0; j < width; j++)
                group[j] = leaders[j] == i;
            find_rare_values(&census, group, &traits[i]);
        }
        traits[i].spellers =
            spellings_may_differ(&census, &table->columns[i]) ? find_spellers(&census, i) : NULL;
    }
    smote_free(job, census.hashes);
    return traits;
}
