/*
 * The cost of a packing is its chi-squared distance from the quotas, plus a large penalty for each
 * class that a part lacks. Bundles are placed greedily in random order, then moved or swapped while
 * that lowers the cost. If a part still lacks a class, a random walk looks for a way to supply it.
 */
#include "evaluation/packing.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    MOST_PASSES = 12,
    MOST_BUNDLES_TO_SWAP = 250,
    MOST_WALK_STEPS = 20000,
    MOST_WALK_WORK = 20000000
};

static const double LACK_PENALTY = 1e10;
static const double LEAST_GAIN = 1e-4;

/* The rows that a bundle has in one stratum. */
typedef struct Portion {
    uint32_t stratum, rows;
} Portion;

typedef struct Packing {
    SmoteJob *job;
    const Quotas *quotas;
    size_t bundle_count;
    Portion *portions;
    uint32_t *first_portions; /* by bundle, and one more */
    uint8_t *parts;           /* by bundle */
    uint32_t *held;           /* rows, by stratum and then part */
    uint32_t *most_parts;     /* by stratum: how many parts could hold some of it */
} Packing;

/* The rise in cost from adding a bundle, which is now in no part, to `part`. */
static double cost_of_adding(const Packing *packing, size_t bundle, size_t part)
{
    const Quotas *quotas = packing->quotas;
    double cost = 0;
    for (size_t i = packing->first_portions[bundle]; i < packing->first_portions[bundle + 1]; i++) {
        Portion portion = packing->portions[i];
        size_t cell = portion.stratum * quotas->parts + part;
        double held = packing->held[cell], wanted = quotas->rows[cell];
        cost += portion.rows * (2 * held + portion.rows) / SMOTE_MAX(wanted, 0.01);
        if (held == 0 && wanted > 0 && portion.stratum + 1 < quotas->strata)
            cost -= LACK_PENALTY * (part == 0 && quotas->parts == 2 ? 1.01 : 1);
    }
    return cost;
}

static void put_in(Packing *packing, size_t bundle, size_t part)
{
    packing->parts[bundle] = (uint8_t)part;
    for (size_t i = packing->first_portions[bundle]; i < packing->first_portions[bundle + 1]; i++)
        packing->held[packing->portions[i].stratum * packing->quotas->parts + part] +=
            packing->portions[i].rows;
}

/* Returns what it cost where it was. */
static double take_out(Packing *packing, size_t bundle)
{
    size_t part = packing->parts[bundle];
    for (size_t i = packing->first_portions[bundle]; i < packing->first_portions[bundle + 1]; i++)
        packing->held[packing->portions[i].stratum * packing->quotas->parts + part] -=
            packing->portions[i].rows;
    return cost_of_adding(packing, bundle, part);
}

/* Leaves `usual` only for a part that costs clearly less. */
static size_t cheapest_part(const Packing *packing, size_t bundle, size_t usual)
{
    size_t best = usual;
    double least = cost_of_adding(packing, bundle, usual);
    for (size_t part = 0; part < packing->quotas->parts; part++) {
        double cost = cost_of_adding(packing, bundle, part);
        if (cost < least - LEAST_GAIN) {
            least = cost;
            best = part;
        }
    }
    return best;
}

static bool move_bundles(Packing *packing)
{
    bool moved = false;
    for (size_t bundle = 0; bundle < packing->bundle_count; bundle++) {
        smote_check_step(packing->job, bundle);
        size_t from = packing->parts[bundle];
        take_out(packing, bundle);
        put_in(packing, bundle, cheapest_part(packing, bundle, from));
        moved |= packing->parts[bundle] != from;
    }
    return moved;
}

/* Returns the rise in cost. */
static double move(Packing *packing, size_t bundle, size_t part)
{
    double saved = take_out(packing, bundle), cost = cost_of_adding(packing, bundle, part);
    put_in(packing, bundle, part);
    return cost - saved;
}

static bool swap_bundles(Packing *packing)
{
    bool swapped = false;
    for (size_t a = 0; a < packing->bundle_count; a++) {
        smote_check(packing->job);
        for (size_t b = 0; b < a; b++) {
            size_t part_a = packing->parts[a], part_b = packing->parts[b];
            if (part_a == part_b)
                continue;
            double rise = move(packing, a, part_b);
            if (rise + move(packing, b, part_a) < -LEAST_GAIN) {
                swapped = true;
                continue;
            }
            move(packing, a, part_a);
            move(packing, b, part_b);
        }
    }
    return swapped;
}

static void improve(Packing *packing)
{
    bool may_swap = packing->bundle_count <= MOST_BUNDLES_TO_SWAP;
    for (size_t pass = 0; pass < MOST_PASSES; pass++)
        if (!move_bundles(packing) && !(may_swap && swap_bundles(packing)))
            break;
}

/* Counts the cells that lack a class which is in fewer parts than it could be, and draws one. */
static size_t count_gaps(const Packing *packing, uint64_t stream, size_t *drawn_cell)
{
    const Quotas *quotas = packing->quotas;
    size_t gaps = 0, cells = 0;
    for (size_t s = 0; s + 1 < quotas->strata; s++) {
        size_t first = s * quotas->parts, present = 0;
        for (size_t part = 0; part < quotas->parts; part++)
            present += packing->held[first + part] > 0;
        if (present >= packing->most_parts[s])
            continue;
        gaps += packing->most_parts[s] - present;
        for (size_t cell = first; cell < first + quotas->parts; cell++)
            if (packing->held[cell] == 0 && random_below(random_draw(stream, cell), ++cells) == 0)
                *drawn_cell = cell;
    }
    return gaps;
}

static void fill_gap(Packing *packing, size_t cell, uint64_t stream)
{
    size_t stratum = cell / packing->quotas->parts, holders = 0, drawn = 0;
    for (size_t bundle = 0; bundle < packing->bundle_count; bundle++)
        for (size_t i = packing->first_portions[bundle]; i < packing->first_portions[bundle + 1];
             i++)
            if (packing->portions[i].stratum == stratum &&
                random_below(random_draw(stream, i), ++holders) == 0)
                drawn = bundle;
    if (holders > 0)
        move(packing, drawn, cell % packing->quotas->parts);
}

/* Filling one gap may open another, as in WalkSAT. Keeps the packing with the fewest. */
static void walk_to_fill_gaps(Packing *packing, uint64_t stream)
{
    size_t cell = 0, fewest = count_gaps(packing, stream, &cell);
    if (fewest == 0)
        return;
    uint8_t *best = SMOTE_NEW(packing->job, uint8_t, packing->bundle_count);
    memcpy(best, packing->parts, packing->bundle_count);
    size_t work = packing->first_portions[packing->bundle_count] +
                  packing->quotas->strata * packing->quotas->parts;
    size_t steps = SMOTE_MIN(MOST_WALK_WORK / work, (size_t)MOST_WALK_STEPS);
    for (size_t step = 0; step < steps && fewest > 0; step++) {
        smote_check(packing->job);
        fill_gap(packing, cell, random_draw(stream, 2 * step));
        size_t gaps = count_gaps(packing, random_draw(stream, 2 * step + 1), &cell);
        if (gaps < fewest) {
            fewest = gaps;
            memcpy(best, packing->parts, packing->bundle_count);
        }
    }
    for (size_t bundle = 0; bundle < packing->bundle_count; bundle++)
        move(packing, bundle, best[bundle]);
    improve(packing);
}

/* `keys` are sorted, and within a bundle so are the strata of `rows`. */
static void list_portions(Packing *packing, const Sample *sample, const uint64_t *keys,
                          const uint32_t *rows, size_t count)
{
    size_t portions = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(packing->job, i);
        uint32_t stratum = (uint32_t)stratum_of(sample, rows[i]);
        bool new_bundle = i == 0 || keys[i] != keys[i - 1];
        if (new_bundle)
            packing->first_portions[packing->bundle_count++] = (uint32_t)portions;
        if (new_bundle || packing->portions[portions - 1].stratum != stratum) {
            packing->portions[portions++].stratum = stratum;
            packing->most_parts[stratum]++;
        }
        packing->portions[portions - 1].rows++;
    }
    packing->first_portions[packing->bundle_count] = (uint32_t)portions;
    for (size_t s = 0; s < packing->quotas->strata; s++)
        packing->most_parts[s] =
            SMOTE_MIN(packing->most_parts[s], (uint32_t)packing->quotas->parts);
}

void pack_bundles(const Sample *sample, const uint64_t *bundles, const Quotas *quotas,
                  uint64_t seed, uint8_t *parts)
{
    SmoteJob *job = sample->table->job;
    SmoteMark mark = smote_mark(job);
    Packing packing = {.job = job,
                       .quotas = quotas,
                       .held = SMOTE_NEW(job, uint32_t, quotas->strata * quotas->parts),
                       .most_parts = SMOTE_NEW(job, uint32_t, quotas->strata)};
    uint32_t *rows = SMOTE_NEW(job, uint32_t, sample->row_count);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, sample->row_count);
    size_t count = 0;
    for (uint32_t row = 0; row < sample->row_count; row++) {
        smote_check_step(job, row);
        size_t stratum = stratum_of(sample, row);
        if (sample_has(sample, row) && bundles[row]) {
            keys[count] = stratum;
            rows[count++] = row;
        } else if (sample_has(sample, row) &&
                   packing.held[stratum * quotas->parts + parts[row]]++ == 0) {
            packing.most_parts[stratum]++;
        }
    }
    sort_by_key(job, keys, rows, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = random_draw(seed, bundles[rows[i]]);
    sort_by_key(job, keys, rows, count);

    packing.portions = SMOTE_NEW(job, Portion, count);
    packing.first_portions = SMOTE_NEW(job, uint32_t, count + 1);
    packing.parts = SMOTE_NEW(job, uint8_t, count);
    list_portions(&packing, sample, keys, rows, count);
    for (size_t bundle = 0; bundle < packing.bundle_count; bundle++) {
        smote_check_step(job, bundle);
        put_in(&packing, bundle, cheapest_part(&packing, bundle, 0));
    }
    improve(&packing);
    walk_to_fill_gaps(&packing, seed);

    for (size_t i = 0, bundle = 0; i < count; i++) {
        bundle += i > 0 && keys[i] != keys[i - 1];
        parts[rows[i]] = packing.parts[bundle];
    }
    smote_release(job, mark);
}
