#include "synthesis/births.h"

#include "profile/names.h"
#include "support/random.h"
#include "support/sort.h"

/* How much oftener rows with one date must agree in a column: as a share, and in standard errors.
 */
static const double LEAST_EXCESS = 0.05, LEAST_ERRORS = 4;

/* The points that have a date, in order of it. */
typedef struct Births {
    const Frame *frame;
    uint64_t *dates;
    uint32_t *points;
    size_t count;
} Births;

static uint64_t feature_hash(const Frame *frame, const Column *column, size_t point)
{
    const Table *table = frame->sample->table;
    if (column->width > 0)
        return sort_key_of(frame->numbers[point * table->numbers + column->feature]);
    uint32_t code = frame->codes[point * table->categories + column->feature];
    return frame->levels[column->feature].hashes[code];
}

static Births sort_births(const Frame *frame, const Column *column)
{
    const Table *table = frame->sample->table;
    Births births = {frame, SMOTE_NEW(table->job, uint64_t, frame->count),
                     SMOTE_NEW(table->job, uint32_t, frame->count), 0};
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(table->job, i);
        double date = frame->numbers[frame->order[i] * table->numbers + column->feature];
        births.dates[births.count] = sort_key_of(date);
        births.points[births.count] = frame->order[i];
        births.count += !isnan(date);
    }
    sort_by_key(table->job, births.dates, births.points, births.count);
    return births;
}

/*
 * How much oftener the column agrees between rows with one date than between those with adjacent
 * dates, or 0 if not clearly. An address does so. An age agrees in both.
 */
static double excess_agreement(const Births *births, const Column *column)
{
    double pairs[2] = {0}, agreeing[2] = {0};
    for (size_t i = 1; i < births->count; i++) {
        smote_check_step(births->frame->sample->table->job, i);
        bool same_date = births->dates[i] == births->dates[i - 1];
        pairs[same_date]++;
        agreeing[same_date] += feature_hash(births->frame, column, births->points[i]) ==
                               feature_hash(births->frame, column, births->points[i - 1]);
    }
    if (pairs[0] == 0 || pairs[1] == 0)
        return 0;
    double share = (agreeing[0] + agreeing[1]) / (pairs[0] + pairs[1]);
    double error = sqrt(share * (1 - share) * (1 / pairs[0] + 1 / pairs[1]));
    double excess = agreeing[1] / pairs[1] - agreeing[0] / pairs[0];
    return excess > LEAST_ERRORS * error ? excess : 0;
}

uint64_t *birth_hashes(const Frame *frame, size_t column)
{
    const Table *table = frame->sample->table;
    const Column *born = &table->columns[column], *witness = NULL;
    if (born->role != ROLE_TIME || born->width != 1 || !name_clues(born->declared->name).birth)
        return NULL;
    Births births = sort_births(frame, born);
    double most = LEAST_EXCESS;
    for (const Column *other = table->columns; other < table->columns + table->column_count;
         other++) {
        double excess =
            other != born && role_is_feature(other->role) ? excess_agreement(&births, other) : 0;
        if (excess > most) {
            most = excess;
            witness = other;
        }
    }
    /* The witness parts those who were born on one day. */
    uint64_t *hashes = witness ? SMOTE_NEW(table->job, uint64_t, frame->count) : NULL;
    for (size_t i = 0; witness && i < births.count; i++)
        hashes[births.points[i]] =
            random_draw(births.dates[i], feature_hash(frame, witness, births.points[i]));
    smote_free(table->job, births.points);
    smote_free(table->job, births.dates);
    return hashes;
}
