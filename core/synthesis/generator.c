#include "synthesis/generator.h"

#include "support/random.h"
#include "synthesis/blend.h"
#include "synthesis/traits.h"

static const double BLEND_NOISE = 0.35;

/* What a candidate draws. */
enum {
    DRAW_BASE,
    DRAW_FIRST_NEIGHBOR,
    DRAW_SECOND_NEIGHBOR,
    DRAW_FIRST_CUT,
    DRAW_SECOND_CUT,
    DRAW_NOISE,
    DRAW_DONORS,
};

typedef struct Cohort {
    Points members;
    uint64_t stream;
    uint32_t *relatives; /* for each member: itself, then its nearest in the class */
    size_t relative_count;
} Cohort;

struct Generator {
    bool blends;
    Cohort *cohorts; /* one for each class */
    const Parents *parents;
    const Trait *traits;
    const Blender *blender;
};

static void keep_relatives(void *context, size_t member, const Neighbor *neighbors, size_t count)
{
    const Cohort *cohort = context;
    uint32_t *relatives = cohort->relatives + member * cohort->relative_count;
    relatives[0] = cohort->members.rows[member];
    for (size_t i = 0; i < count; i++)
        relatives[i + 1] = cohort->members.rows[neighbors[i].position];
}

static void find_relatives(SmoteJob *job, const Metric *metric, Cohort *cohort, size_t k)
{
    cohort->relative_count = SMOTE_MIN(k + 1, cohort->members.count);
    cohort->relatives = SMOTE_NEW(job, uint32_t, cohort->members.count * cohort->relative_count);
    knn_search(job, &(Search){.metric = metric,
                              .references = cohort->members,
                              .queries = cohort->members,
                              .k = cohort->relative_count - 1,
                              .visit = keep_relatives,
                              .context = cohort});
}

Generator *generator_new(const Population *population, const size_t *targets, uint64_t stream,
                         int kind, size_t k)
{
    const Frame *frame = population->frame;
    const Table *table = frame->sample->table;
    const Points *classes = frame_points_by_class(frame, NULL);
    Generator *generator = SMOTE_NEW(table->job, Generator, 1);
    generator->blends = kind == GENERATOR_BLEND;
    generator->cohorts = SMOTE_NEW(table->job, Cohort, table->class_count);
    for (size_t i = 0; i < table->class_count; i++) {
        Cohort *cohort = &generator->cohorts[i];
        *cohort =
            (Cohort){.members = classes[i], .stream = random_draw(stream, table->classes[i].hash)};
        if (targets[i] > 0)
            find_relatives(table->job, &population->space.metric, cohort, k);
    }
    generator->parents = parents_load(frame->sample, frame->rows, frame->count);
    generator->traits = traits_learn(population, generator->parents, classes);
    generator->blender = blender_new(population, generator->parents);
    return generator;
}

/* Two uniform cuts part [0, 1] into Dirichlet(1, 1, 1) weights, and one cut is SMOTE's gap. */
static Family draw_family(const Cohort *cohort, uint64_t stream, bool blends)
{
    size_t base = random_below(random_draw(stream, DRAW_BASE), cohort->members.count);
    size_t neighbors = cohort->relative_count - 1;
    size_t first = random_below(random_draw(stream, DRAW_FIRST_NEIGHBOR), neighbors);
    double cut = random_unit(random_draw(stream, DRAW_FIRST_CUT));
    const uint32_t *relatives = cohort->relatives + base * cohort->relative_count;
    Family family = {.relatives = relatives,
                     .relative_count = cohort->relative_count,
                     .parents = {relatives[0], relatives[1 + first]},
                     .weights = {cut, 1 - cut},
                     .parent_count = 2};
    if (blends) {
        size_t second = random_below(random_draw(stream, DRAW_SECOND_NEIGHBOR), neighbors - 1);
        double other_cut = random_unit(random_draw(stream, DRAW_SECOND_CUT));
        family.parents[family.parent_count++] = relatives[1 + second + (second >= first)];
        family.weights[0] = SMOTE_MIN(cut, other_cut);
        family.weights[1] = fabs(cut - other_cut);
        family.weights[2] = 1 - SMOTE_MAX(cut, other_cut);
        family.noise = BLEND_NOISE;
        family.noise_stream = random_draw(stream, DRAW_NOISE);
    }
    size_t heaviest = 0;
    for (size_t i = 1; i < family.parent_count; i++)
        heaviest = family.weights[i] > family.weights[heaviest] ? i : heaviest;
    family.heaviest = family.parents[heaviest];
    return family;
}

/* The columns of a one-hot group have one trait, so each of them finds the same donor. */
static uint32_t choose_donor(const Trait *trait, const Family *family, ClassId class_id,
                             uint64_t stream, bool blends)
{
    const bool *barred = blends ? trait->rare_together : trait->rare;
    if (!barred || !barred[family->heaviest])
        return family->heaviest;
    size_t count = family->relative_count;
    size_t start = random_below(random_draw(stream, DRAW_DONORS + trait->leader), count);
    for (size_t i = 0; i < count; i++) {
        uint32_t relative = family->relatives[(start + i) % count];
        if (!trait->rare || !trait->rare[relative])
            return relative;
    }
    return trait->fallbacks[class_id];
}

typedef struct Candidates {
    Batch batch;
    const Generator *generator;
    const uint64_t *numbers;
} Candidates;

static void make_row(const Batch *batch, size_t index, RowReader *reader)
{
    const Candidates *candidates = (const Candidates *)batch;
    const Generator *generator = candidates->generator;
    const Table *table = generator->parents->table;
    ClassId class_id = batch->row_classes[index];
    const Cohort *cohort = &generator->cohorts[class_id];
    uint64_t stream = random_draw(cohort->stream, candidates->numbers[index]);
    Family family = draw_family(cohort, stream, generator->blends);

    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Trait *trait = &generator->traits[i];
        reader->row.values[i] = smote_null();
        if (column->width == 0 && column->role != ROLE_CATEGORY && column->role != ROLE_LABEL)
            continue;
        uint32_t donor = choose_donor(trait, &family, class_id, stream, generator->blends);
        if (donor == NO_DONOR)
            continue;
        donor = trait->spellers ? trait->spellers[donor] : donor;
        if (column->width > 0)
            blend_column(generator->blender, &family, i, donor, reader);
        else
            reader->row.values[i] = parent_values(generator->parents, donor)[i];
    }
}

Batch *generator_batch(const Generator *generator, const ClassId *classes, const uint64_t *numbers,
                       size_t count)
{
    Candidates *candidates = SMOTE_NEW(generator->parents->table->job, Candidates, 1);
    *candidates = (Candidates){.batch = {.count = count, .row_classes = classes, .make = make_row},
                               .generator = generator,
                               .numbers = numbers};
    return &candidates->batch;
}
