#include "synthesis/link.h"

#include "models/bins.h"
#include "support/random.h"
#include "support/sort.h"
#include "synthesis/regression.h"

/* A split must cut the squared error by this many of the node's variances. */
static const double LEAST_GAIN = 4;
/* A quantity's tree predicts the size of the residual too, which this brings to the same scale. */
static const double SIZE_WEIGHT = 1.2;

enum {
    TREE_BINS = 64,
    MOST_COLUMNS = MOST_INPUTS + MOST_TARGETS,
    /* For the workers that draw. */
    TASK_ROWS = 32 * REGRESSION_BLOCK,
    ROW_NANOSECONDS = 100,
};

/* A tree's columns are the regression's inputs, then its predictions. */
typedef struct Branch {
    double cut; /* up to this, a row goes left */
    uint32_t column;
    uint32_t left;         /* the right child follows it; 0 in a leaf */
    uint32_t first, count; /* among the donors */
} Branch;

struct Link {
    const Variable *variable;
    Regression regression;
    Branch *branches; /* starting with the root of each class */
    size_t branch_count;
    uint64_t used_targets; /* a bit for each prediction that a draw needs */
    uint32_t *donors;      /* training positions, leaf by leaf */
    double *residuals;     /* of a quantity, for each donor */
};

/* What the trees of one link are grown from. Rows are the subject's. */
typedef struct Grower {
    Link *link;
    const Training *training;
    const Subject *subject;
    size_t leaf_rows;
    const double *targets, *residuals;
    TreeBuilder *builder;
} Grower;

static size_t tree_columns(const Link *link)
{
    return link->regression.width + link->regression.targets;
}

static size_t tree_targets(const Link *link)
{
    return link->variable->kind == QUANTITY ? 2 : link->regression.targets;
}

/* The predictions are in-sample. One that left its own row out would give the target away. */
static BinnedRows bin_rows(const Grower *grower, ClassId class_id, Branch root, Cuts *cuts)
{
    SmoteJob *job = grower->subject->job;
    const Link *link = grower->link;
    size_t columns = tree_columns(link), rows = root.count;
    double *values = smote_alloc_unzeroed(job, columns * rows, sizeof *values);
    uint8_t *bins = smote_alloc(job, columns, rows);
    RegressionColumn block[MOST_COLUMNS];
    for (size_t first = 0; first < rows; first += REGRESSION_BLOCK) {
        smote_check_step(job, first);
        RegressionRows part = {grower->subject->cells,
                               grower->subject->positions + root.first + first,
                               SMOTE_MIN(rows - first, REGRESSION_BLOCK), class_id};
        regression_predict(&link->regression, &part, UINT64_MAX, block);
        for (size_t column = 0; column < columns; column++)
            memcpy(values + column * rows + first, block[column], part.count * sizeof *values);
    }
    for (size_t column = 0; column < columns; column++) {
        cuts_learn(job, values + column * rows, rows, TREE_BINS, &cuts[column]);
        for (size_t row = 0; row < rows; row++)
            bins[row * columns + column] = bin_of(&cuts[column], values[column * rows + row]);
    }
    return (BinnedRows){.bins = bins, .rows = rows, .columns = columns};
}

static TreeTargets weighted_targets(const Grower *grower, Branch root)
{
    size_t width = tree_targets(grower->link);
    double *values = smote_alloc(grower->subject->job, root.count * (width + 1), sizeof *values);
    for (size_t row = root.first; row < root.first + root.count; row++) {
        double *own = values + (row - root.first) * (width + 1);
        own[0] = 1;
        if (grower->link->variable->kind == QUANTITY) {
            own[1] = grower->residuals[row];
            own[2] = SIZE_WEIGHT * fabs(grower->residuals[row]);
        } else {
            memcpy(own + 1, grower->targets + row * width, width * sizeof *own);
        }
    }
    return (TreeTargets){.count = width, .values = values};
}

/* A tree as the builder leaves it, over the rows of one class. */
typedef struct GrownTree {
    DecisionTree tree;
    const Cuts *cuts;
    const uint32_t *rows; /* of the population, in the tree's order */
    uint32_t first;       /* among the donors */
} GrownTree;

/* Copies the tree breadth first, but for splits that leave less than a crowd on one side. */
static void keep_tree(const Grower *grower, const GrownTree *grown, ClassId class_id)
{
    Link *link = grower->link;
    const People *people = &grower->training->population->people;
    const TreeNode *nodes = grown->tree.nodes;
    uint32_t(*queue)[2] = smote_alloc(people->job, grown->tree.node_count, sizeof *queue);
    queue[0][1] = class_id;
    for (size_t done = 0, queued = 1; done < queued; done++) {
        const TreeNode *node = &nodes[queue[done][0]], *children = &nodes[node->left];
        Branch *branch = &link->branches[queue[done][1]];
        *branch = (Branch){.first = grown->first + node->first, .count = node->count};
        if (!node->left || !is_crowd(people, grown->rows + children[0].first, children[0].count) ||
            !is_crowd(people, grown->rows + children[1].first, children[1].count))
            continue;
        branch->column = node->split.column;
        branch->cut = grown->cuts[branch->column].edges[node->split.high];
        branch->left = (uint32_t)link->branch_count;
        if (branch->column >= link->regression.width)
            link->used_targets |= UINT64_C(1) << (branch->column - link->regression.width);
        for (uint32_t side = 0; side < 2; side++, queued++) {
            queue[queued][0] = node->left + side;
            queue[queued][1] = (uint32_t)link->branch_count++;
        }
    }
}

/* Leaves the class's part of `order`, which lists the subject's rows, leaf by leaf. */
static void grow_class(const Grower *grower, ClassId class_id, Branch root, uint32_t *order)
{
    SmoteJob *job = grower->subject->job;
    SmoteMark mark = smote_mark(job);
    Cuts *cuts = SMOTE_NEW(job, Cuts, tree_columns(grower->link));
    BinnedRows binned = bin_rows(grower, class_id, root, cuts);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, root.count);
    for (uint32_t i = 0; i < root.count; i++)
        rows[i] = i;
    DecisionTree tree = tree_grow(grower->builder,
                                  &(TreeTraining){.inputs = &binned,
                                                  .targets = weighted_targets(grower, root),
                                                  .rows = rows,
                                                  .row_count = root.count},
                                  &(Pace){.job = job});
    smote_check(job);
    for (size_t i = 0; i < root.count; i++) {
        order[root.first + i] = root.first + rows[i];
        rows[i] = grower->training->rows[grower->subject->positions[root.first + rows[i]]];
    }
    keep_tree(grower, &(GrownTree){tree, cuts, rows, root.first}, class_id);
    smote_release(job, mark);
}

static void grow_trees(Grower *grower, const size_t *class_starts)
{
    const Subject *subject = grower->subject;
    const Population *population = grower->training->population;
    Link *link = grower->link;
    uint32_t *order = SMOTE_NEW(subject->job, uint32_t, subject->count);
    uint32_t *rows = SMOTE_NEW(subject->job, uint32_t, subject->count);
    for (uint32_t i = 0; i < subject->count; i++) {
        order[i] = i;
        rows[i] = grower->training->rows[subject->positions[i]];
    }
    grower->builder =
        tree_builder_new(subject->job, subject->count, tree_columns(link), tree_targets(link),
                         &(TreeLimits){.leaf_rows = grower->leaf_rows, .gain = LEAST_GAIN});
    for (size_t i = 0; i < population->table->class_count; i++) {
        Branch root = {.first = (uint32_t)class_starts[i],
                       .count = (uint32_t)(class_starts[i + 1] - class_starts[i])};
        link->branches[i] = root;
        /* A class with too few people who have the variable takes its donors from all classes. */
        if (!is_crowd(&population->people, rows + root.first, root.count))
            link->branches[i] = (Branch){.count = (uint32_t)subject->count};
        else if (root.count >= 2 * grower->leaf_rows)
            grow_class(grower, (ClassId)i, root, order);
    }
    for (size_t i = 0; i < subject->count; i++) {
        link->donors[i] = subject->positions[order[i]];
        if (link->residuals)
            link->residuals[i] = grower->residuals[order[i]];
    }
}

static Subject find_subject(const LinkTraining *training, size_t *class_starts)
{
    const Training *rows = &training->variables->training;
    const Table *table = rows->population->table;
    uint32_t *positions = SMOTE_NEW(table->job, uint32_t, rows->count);
    Subject subject = {.job = table->job,
                       .variable = &training->variables->items[training->turn],
                       .own = training->cells[training->turn],
                       .cells = training->cells,
                       .positions = positions};
    for (size_t class_id = 0; class_id < table->class_count; class_id++) {
        for (size_t i = rows->class_starts[class_id]; i < rows->class_starts[class_id + 1]; i++)
            if (variable_has(subject.variable, i))
                positions[subject.count++] = (uint32_t)i;
        class_starts[class_id + 1] = subject.count;
    }
    return subject;
}

const Link *link_fit(const LinkTraining *training)
{
    const Training *rows = &training->variables->training;
    SmoteJob *job = rows->population->table->job;
    size_t classes = rows->population->table->class_count;
    size_t *class_starts = SMOTE_NEW(job, size_t, classes + 1);
    Subject subject = find_subject(training, class_starts);

    Link *link = SMOTE_NEW(job, Link, 1);
    link->variable = subject.variable;
    link->branches = SMOTE_NEW(job, Branch, classes + 2 * subject.count / CROWD);
    link->branch_count = classes;
    link->used_targets = subject.variable->kind == QUANTITY;
    link->donors = SMOTE_NEW(job, uint32_t, subject.count);
    if (subject.variable->kind == QUANTITY)
        link->residuals = SMOTE_NEW(job, double, subject.count);

    Regression *regression = &link->regression;
    regression->width = inputs_choose(&subject, training->earlier, regression->inputs);
    double *targets =
        targets_of(&subject, regression->inputs, regression->width, &regression->targets);
    double *residuals = smote_alloc(job, subject.count * regression->targets, sizeof *residuals);
    memcpy(residuals, targets, subject.count * regression->targets * sizeof *residuals);
    regression_fit(regression,
                   &(RegressionTraining){training->variables, &subject, class_starts, residuals});

    SmoteMark mark = smote_mark(job);
    grow_trees(&(Grower){link, rows, &subject, training->leaf_rows, targets, residuals, NULL},
               class_starts);
    smote_release(job, mark);
    smote_free(job, residuals);
    smote_free(job, targets);
    return link;
}

/* The rows descend in step, so that the processor need not wait for each one's next branch. */
static void descend(const Link *link, const RegressionRows *rows, RegressionColumn *columns,
                    uint32_t *leaves)
{
    uint8_t moving[REGRESSION_BLOCK];
    for (size_t row = 0; row < rows->count; row++)
        leaves[moving[row] = (uint8_t)row] = rows->class_id;
    for (size_t count = link->branches[rows->class_id].left ? rows->count : 0, still; count > 0;
         count = still) {
        still = 0;
        for (size_t i = 0; i < count; i++) {
            uint8_t row = moving[still] = moving[i];
            const Branch *branch = &link->branches[leaves[row]];
            leaves[row] = branch->left + (columns[branch->column][row] > branch->cut);
            still += link->branches[leaves[row]].left != 0;
        }
    }
}

typedef struct DrawTask {
    const Link *link;
    const LinkDraw *draw;
} DrawTask;

static void draw_rows(void *context, size_t task, int worker)
{
    const Link *link = ((const DrawTask *)context)->link;
    const LinkDraw *draw = ((const DrawTask *)context)->draw;
    RegressionColumn columns[MOST_COLUMNS];
    uint32_t leaves[REGRESSION_BLOCK];
    size_t end = SMOTE_MIN((task + 1) * TASK_ROWS, draw->count);
    for (size_t first = task * TASK_ROWS; first < end; first += REGRESSION_BLOCK) {
        RegressionRows rows = {draw->cells, draw->rows + first,
                               SMOTE_MIN(end - first, REGRESSION_BLOCK), draw->class_id};
        regression_predict(&link->regression, &rows, link->used_targets, columns);
        descend(link, &rows, columns, leaves);
        for (size_t i = 0; i < rows.count; i++) {
            const Branch *leaf = &link->branches[leaves[i]];
            size_t donor =
                leaf->first + random_below(random_draw(draw->stream, first + i), leaf->count);
            draw->results[first + i] =
                link->residuals
                    ? sort_key_of(columns[link->regression.width][i] + link->residuals[donor])
                    : link->variable->levels[link->donors[donor]];
        }
    }
}

void link_draw(SmoteJob *job, const Link *link, const LinkDraw *draw)
{
    smote_parallel(job, smote_workers(job, (double)draw->count * ROW_NANOSECONDS),
                   (draw->count + TASK_ROWS - 1) / TASK_ROWS, draw_rows, &(DrawTask){link, draw});
}
