#include "reports/audit_detection.h"

#include "models/metrics.h"
#include "models/model.h"

enum {
    FOLDS = 4,
    MOST_ROWS = 2000, /* of each side */
    LEAST_ROWS = 2 * FOLDS,
};

double ranking_auc(SmoteJob *job, const double *scores, size_t count, size_t positives)
{
    SmoteMark mark = smote_mark(job);
    double *pairs = SMOTE_NEW(job, double, 2 * count);
    uint32_t *truth = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i + 1] = scores[i];
        truth[i] = i < positives;
    }
    Predictions predictions = {.scores = pairs, .truth = truth, .count = count, .class_count = 2};
    double area = metrics_roc(job, &predictions, 1).area;
    smote_release(job, mark);
    return area;
}

/*
 * Rows of both tables. A gap is a number below all others, and the label one more category. Rare
 * categories are masked, or the values that a release must withhold would always give it away.
 */
typedef struct Mixture {
    double *numbers;
    uint32_t *codes;
    size_t count;
} Mixture;

static void mix_in(Mixture *mixture, const Release *release, const Frame *frame,
                   const uint32_t *labels, size_t count)
{
    const Table *table = release->original;
    for (size_t i = 0; i < count; i++, mixture->count++) {
        smote_check_step(table->job, i);
        size_t point = frame->order[i * frame->count / count];
        Features row = frame_features(frame, point);
        double *numbers = mixture->numbers + mixture->count * table->numbers;
        uint32_t *codes = mixture->codes + mixture->count * (table->categories + 1);
        for (size_t j = 0; j < table->numbers; j++) {
            const Spread *spread = &release->population->spreads[j];
            numbers[j] =
                isnan(row.numbers[j]) ? spread->least - spread->deviation - 1 : row.numbers[j];
        }
        for (size_t j = 0; j < table->categories; j++)
            codes[j] = masked_code(&release->population->maskings[j], row.codes[j]);
        codes[table->categories] = labels[point];
    }
}

/* The first half of the mixture is the released one. */
static void score_fold(const Table *table, const Mixture *mixture, size_t fold, double *scores)
{
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    uint32_t *train_rows = SMOTE_NEW(job, uint32_t, mixture->count);
    uint32_t *test_rows = SMOTE_NEW(job, uint32_t, mixture->count);
    uint32_t *classes = SMOTE_NEW(job, uint32_t, mixture->count);
    Inputs train = {
        {mixture->numbers, mixture->codes, train_rows, 0}, table->numbers, table->categories + 1};
    Inputs test = train;
    test.points.rows = test_rows;
    for (uint32_t row = 0; row < mixture->count; row++) {
        if (row % (mixture->count / 2) % FOLDS == fold) {
            test_rows[test.points.count++] = row;
        } else {
            classes[train.points.count] = row < mixture->count / 2;
            train_rows[train.points.count++] = row;
        }
    }
    Examples examples = {.inputs = train, .classes = classes, .class_count = 2};
    const double *pairs = model_scores(job, &FOREST_MODEL, &examples, &test, fold);
    for (size_t i = 0; i < test.points.count; i++)
        scores[test_rows[i]] = pairs[2 * i + 1];
    smote_release(job, mark);
}

double detection_auc(const Release *release, const Table *real_table, const Frame *real)
{
    const Table *table = release->original;
    SmoteJob *job = table->job;
    size_t each = SMOTE_MIN(SMOTE_MIN(release->frame->count, real->count), (size_t)MOST_ROWS);
    if (each < LEAST_ROWS)
        return NAN;
    SmoteMark mark = smote_mark(job);
    Mixture mixture = {smote_alloc(job, 2 * each * table->numbers, sizeof(double)),
                       smote_alloc(job, 2 * each * (table->categories + 1), sizeof(uint32_t)), 0};
    mix_in(&mixture, release, release->frame, release_labels(release, release->released), each);
    mix_in(&mixture, release, real, release_labels(release, real_table), each);
    double *scores = SMOTE_NEW(job, double, mixture.count);
    for (size_t fold = 0; fold < FOLDS; fold++)
        score_fold(table, &mixture, fold, scores);
    double area = ranking_auc(job, scores, mixture.count, each);
    smote_release(job, mark);
    return area;
}
