#include "synthesis/anchors.h"

/* A difference must vary by less than this share of what the quantity itself does. Two numbers
 * may be close by accident, and an anchored one does not keep its own distribution exactly. */
static const double CLOSE_TIMES = 0.5, CLOSE_NUMBERS = 0.1;

enum {
    MOST_ROWS = 500,
    MOST_TRIED = 64 /* earlier numbers */
};

/* The mean absolute deviation of what would be drawn. */
static double variation(const Variables *variables, const Variable *quantity)
{
    const Training *training = &variables->training;
    double values[MOST_ROWS], mean = 0, deviation = 0;
    size_t count = 0;
    for (size_t i = 0; i < training->count; i += training->count / MOST_ROWS + 1) {
        if (!variable_has(quantity, i))
            continue;
        Features row = training_features(training, i);
        values[count++] =
            row.numbers[quantity->feature] - variable_origin(variables, quantity, row);
        mean += (values[count - 1] - mean) / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        deviation += fabs(values[i] - mean) / (double)count;
    return deviation;
}

/* For each number, its column if that holds no other. */
static const Column **single_columns(const Table *table)
{
    const Column **columns = SMOTE_NEW(table->job, const Column *, table->numbers);
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].width == 1)
            columns[table->columns[i].feature] = &table->columns[i];
    return columns;
}

static void choose_anchor(const Variables *variables, Variable *quantity,
                          const Column *const *columns, const size_t *earlier, size_t count)
{
    bool is_time = columns[quantity->feature]->role == ROLE_TIME;
    double least = variation(variables, quantity) * (is_time ? CLOSE_TIMES : CLOSE_NUMBERS);
    for (size_t i = count - SMOTE_MIN(count, MOST_TRIED); i < count; i++) {
        if ((columns[earlier[i]]->role == ROLE_TIME) != is_time)
            continue;
        Variable anchored = *quantity;
        anchored.anchor = earlier[i];
        double left = variation(variables, &anchored);
        if (left < least) {
            least = left;
            *quantity = anchored;
        }
    }
}

void anchors_find(Variables *variables)
{
    const Table *table = variables->training.population->table;
    SmoteMark mark = smote_mark(table->job);
    const Column **columns = single_columns(table);
    size_t *features = SMOTE_NEW(table->job, size_t, table->numbers), count = 0;
    for (size_t turn = 0; turn < variables->count; turn++) {
        Variable *variable = &variables->items[turn];
        if (variable->kind < CHOICE_OF_SPECIAL_VALUE || !columns[variable->feature])
            continue;
        smote_check(table->job);
        if (count == 0 || features[count - 1] != variable->feature)
            features[count++] = variable->feature;
        if (variable->kind == QUANTITY)
            choose_anchor(variables, variable, columns, features, count - 1);
    }
    smote_release(table->job, mark);
}
