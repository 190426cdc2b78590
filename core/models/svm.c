/*
 * Solves the dual problem by decomposition with shrinking (Joachims, 1999), at three levels. A pass
 * sets aside the points that are unlikely to move. Each of its rounds takes a working set of the
 * others, whose kernel matrix is the only one held. A step optimises a pair of those, chosen as by
 * Fan, Chen and Lin (2005).
 */
#include "models/svm.h"

#include <math.h>

#include "models/svm_rbf.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    WORKING_SET = 256,
    /* These only guard against a stall; the problems that we know end far sooner. */
    MOST_PASSES = 20,
    MOST_ROUNDS = 500,
    MOST_STEPS = 20 * WORKING_SET,
};

static const double TOLERANCE = 1e-3; /* LIBSVM's */

/* A point's dual variable, signed by its class. */
typedef struct Dual {
    double coefficient, least, most;
    double gradient; /* the class's sign, less the decision function without its intercept */
} Dual;

typedef struct DualProblem {
    RbfPoints points;
    Dual *duals;
} DualProblem;

static bool can_rise(const Dual *dual)
{
    return dual->coefficient < dual->most;
}

static bool can_fall(const Dual *dual)
{
    return dual->coefficient > dual->least;
}

/* At the optimum, no gradient that can rise is above one that can fall. */
typedef struct Violation {
    double highest, lowest; /* of those that can rise, and of those that can fall */
    size_t highest_at;
} Violation;

static Violation find_violation(const DualProblem *problem)
{
    Violation violation = {-INFINITY, INFINITY, 0};
    for (size_t i = 0; i < problem->points.count; i++) {
        const Dual *dual = &problem->duals[i];
        if (dual->gradient > violation.highest && can_rise(dual)) {
            violation.highest = dual->gradient;
            violation.highest_at = i;
        }
        if (dual->gradient < violation.lowest && can_fall(dual))
            violation.lowest = dual->gradient;
    }
    return violation;
}

static double size_of(Violation violation)
{
    return violation.highest - violation.lowest;
}

static double middle_of(Violation violation)
{
    return (violation.highest + violation.lowest) / 2;
}

static DualProblem subproblem(const DualProblem *whole, const uint32_t *positions, size_t count)
{
    DualProblem part = {rbf_subset(&whole->points, positions, count),
                        SMOTE_NEW(whole->points.job, Dual, count)};
    for (size_t i = 0; i < count; i++)
        part.duals[i] = whole->duals[positions[i]];
    return part;
}

/* Takes over the coefficients of a subproblem, and returns how much each has changed. */
static float *adopt(const DualProblem *whole, const DualProblem *part, const uint32_t *positions)
{
    float *changes = SMOTE_NEW(whole->points.job, float, part->points.count);
    for (size_t i = 0; i < part->points.count; i++) {
        Dual *dual = &whole->duals[positions[i]];
        changes[i] = (float)(part->duals[i].coefficient - dual->coefficient);
        dual->coefficient = part->duals[i].coefficient;
    }
    return changes;
}

/* Of the objective, along the line that trades two points. Equal points would have none. */
static double curvature(float kernel)
{
    return SMOTE_MAX(2 - 2 * (double)kernel, 1e-12);
}

/* Raises the coefficient of point `up`, and lowers that of the point with which that gains most. */
static void step(const DualProblem *problem, const float *matrix, size_t up)
{
    Dual *duals = problem->duals;
    size_t count = problem->points.count, down = up;
    const float *up_row = matrix + up * rbf_padded(count);
    double best = 0;
    for (size_t i = 0; i < count; i++) {
        double slope = duals[up].gradient - duals[i].gradient;
        if (slope * fabs(slope) > best * curvature(up_row[i]) && can_fall(&duals[i])) {
            best = slope * slope / curvature(up_row[i]);
            down = i;
        }
    }
    double room_up = duals[up].most - duals[up].coefficient;
    double room_down = duals[down].coefficient - duals[down].least;
    double ideal = (duals[up].gradient - duals[down].gradient) / curvature(up_row[down]);
    double moved = SMOTE_MIN(ideal, SMOTE_MIN(room_up, room_down));
    duals[up].coefficient = moved == room_up ? duals[up].most : duals[up].coefficient + moved;
    duals[down].coefficient =
        moved == room_down ? duals[down].least : duals[down].coefficient - moved;
    const float *down_row = matrix + down * rbf_padded(count);
    for (size_t i = 0; i < count; i++)
        duals[i].gradient -= moved * ((double)up_row[i] - down_row[i]);
}

static void solve_in_steps(const DualProblem *problem, double tolerance)
{
    const float *matrix = rbf_matrix(&problem->points);
    for (size_t steps = 0; steps < MOST_STEPS; steps++) {
        Violation violation = find_violation(problem);
        if (size_of(violation) < tolerance)
            return;
        step(problem, matrix, violation.highest_at);
    }
}

/*
 * Chooses half a working set among the points that pull upward (`sign` 1) or downward, and returns
 * how many. The worst violators tend to lie in one place, so it takes the others too, ever more
 * thinly.
 */
static size_t choose_side(const DualProblem *problem, Violation violation, int sign,
                          uint32_t *chosen)
{
    SmoteJob *job = problem->points.job;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, problem->points.count);
    uint32_t *movable = SMOTE_NEW(job, uint32_t, problem->points.count);
    size_t count = 0, violators = 0;
    for (uint32_t i = 0; i < problem->points.count; i++) {
        const Dual *dual = &problem->duals[i];
        double excess = dual->gradient - middle_of(violation);
        bool upward = can_rise(dual) && (excess > 0 || !can_fall(dual));
        if (upward != (sign > 0))
            continue;
        keys[count] = sort_key_of(-sign * excess);
        movable[count++] = i;
        violators += sign * excess > 0;
    }
    sort_by_key(job, keys, movable, count);
    size_t taken = SMOTE_MIN(count, WORKING_SET / 2),
           skipped = violators - SMOTE_MIN(violators, taken);
    for (size_t i = 0; i < taken; i++)
        chosen[i] = movable[i + skipped * i * i / (taken * taken)];
    return taken;
}

static void solve_in_rounds(const DualProblem *problem, double tolerance)
{
    SmoteJob *job = problem->points.job;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        Violation violation = find_violation(problem);
        if (size_of(violation) < tolerance)
            return;
        SmoteMark mark = smote_mark(job);
        uint32_t positions[WORKING_SET];
        size_t count = choose_side(problem, violation, 1, positions);
        count += choose_side(problem, violation, -1, positions + count);
        DualProblem working = subproblem(problem, positions, count);
        /* While the other points are far from the optimum, precision here would be wasted. */
        solve_in_steps(&working, size_of(violation) / 3);
        const float *changes = adopt(problem, &working, positions);
        const float *sums = rbf_sums(&working.points, changes, &problem->points);
        for (size_t i = 0; i < problem->points.count; i++)
            problem->duals[i].gradient -= sums[i];
        smote_release(job, mark);
    }
}

/* Shrinks the violation several times over, moving only the points that take part in it. */
static void make_pass(const DualProblem *problem, Violation violation)
{
    SmoteJob *job = problem->points.job;
    size_t total = problem->points.count, active = 0, idle = 0;
    uint32_t *actives = SMOTE_NEW(job, uint32_t, total), *idles = SMOTE_NEW(job, uint32_t, total);
    for (uint32_t i = 0; i < total; i++) {
        const Dual *dual = &problem->duals[i];
        if ((can_rise(dual) && dual->gradient >= violation.lowest) ||
            (can_fall(dual) && dual->gradient <= violation.highest))
            actives[active++] = i;
        else
            idles[idle++] = i;
    }
    DualProblem part = subproblem(problem, actives, active);
    solve_in_rounds(&part, SMOTE_MAX(size_of(violation) / 8, TOLERANCE * 0.9));

    RbfPoints idle_points = rbf_subset(&problem->points, idles, idle);
    const float *sums = rbf_sums(&part.points, adopt(problem, &part, actives), &idle_points);
    for (size_t i = 0; i < active; i++)
        problem->duals[actives[i]].gradient = part.duals[i].gradient;
    for (size_t i = 0; i < idle; i++)
        problem->duals[idles[i]].gradient -= sums[i];
}

/* Returns the intercept. */
static double solve(const DualProblem *problem)
{
    for (size_t pass = 0;; pass++) {
        Violation violation = find_violation(problem);
        if (size_of(violation) < TOLERANCE || pass == MOST_PASSES)
            return middle_of(violation);
        SmoteMark mark = smote_mark(problem->points.job);
        make_pass(problem, violation);
        smote_release(problem->points.job, mark);
    }
}

/* Each side has a right to half of the sample, and takes what the other leaves. */
static size_t sample_size(size_t own, size_t other)
{
    return SMOTE_MIN(own, SVM_MOST_FITTED - SMOTE_MIN(other, SVM_MOST_FITTED / 2));
}

/* Copies the rows of `points`, with a sample of `sampled` first. */
static void copy_sampled(SmoteJob *job, const Points *points, size_t sampled, uint64_t stream,
                         uint32_t *rows)
{
    memcpy(rows, points->rows, points->count * sizeof *rows);
    random_shuffle(job, stream, rows, points->count, sampled < points->count ? sampled : 0);
}

/* Marks those of `points` whose decision function is below 1. */
static void mark_inside_margin(const DualProblem *solved, double intercept, const RbfPoints *points,
                               const uint32_t *rows, bool *support)
{
    float *coefficients = SMOTE_NEW(points->job, float, solved->points.count);
    for (size_t i = 0; i < solved->points.count; i++)
        coefficients[i] = (float)solved->duals[i].coefficient;
    const float *sums = rbf_sums(&solved->points, coefficients, points);
    for (size_t i = 0; i < points->count; i++)
        support[rows[i]] |= sums[i] + intercept < 1;
}

void svm_mark_support(SmoteJob *job, const SvmProblem *problem, bool *support)
{
    SmoteMark mark = smote_mark(job);
    smote_phase(job, "fitting a support vector machine", 0);
    size_t all_positives = problem->positives.count, all_negatives = problem->negatives.count;
    size_t positives = sample_size(all_positives, all_negatives);
    size_t negatives = sample_size(all_negatives, all_positives), fitted = negatives + positives;

    /* The sampled negatives, the sampled positives, then the other positives. */
    uint32_t *rows = SMOTE_NEW(job, uint32_t, all_negatives + all_positives);
    copy_sampled(job, &problem->negatives, negatives, random_draw(problem->stream, 0), rows);
    copy_sampled(job, &problem->positives, positives, random_draw(problem->stream, 1),
                 rows + negatives);
    Points points = {problem->positives.numbers, problem->positives.codes, rows, fitted};
    const double *origin = points.numbers + rows[0] * problem->metric->numbers;
    DualProblem dual = {rbf_points(job, problem->metric, problem->gamma, &points, origin),
                        SMOTE_NEW(job, Dual, fitted)};

    /* The side that is sampled more densely gets a lower C, so the classes weigh as they did. */
    double odds =
        ((double)all_positives / (double)positives) / ((double)all_negatives / (double)negatives);
    for (size_t i = 0; i < fitted; i++)
        dual.duals[i] = i < negatives ? (Dual){.least = -fmin(1, 1 / odds), .gradient = -1}
                                      : (Dual){.most = fmin(1, odds), .gradient = 1};
    double intercept = solve(&dual);
    for (size_t i = negatives; i < fitted; i++)
        support[rows[i]] |= dual.duals[i].coefficient > 0;

    points.rows += fitted;
    points.count = all_positives - positives;
    RbfPoints unsampled = rbf_points(job, problem->metric, problem->gamma, &points, origin);
    mark_inside_margin(&dual, intercept, &unsampled, points.rows, support);
    smote_release(job, mark);
}
