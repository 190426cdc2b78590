#include "rules/excerpt.h"

#include "sample/stream.h"
#include "support/gaussian.h"
#include "support/hash_index.h"
#include "support/sort.h"

enum {
    MOST_ROWS = 4096,
    LEAST_ROWS = 256, /* however wide they are */
    MOST_CELLS = 200000,
    MOST_POOLED_ELEMENTS = 1 << 14,

    SUFFICIENT_NUMBERS = 6,
    SUFFICIENT_IN_LARGE_TABLE = 3,
    LARGE_TABLE_ROWS = 50,
};

typedef struct RowHashing {
    const uint32_t *rows;
    const bool *held; /* for each column */
    uint64_t *hashes;
} RowHashing;

static bool fits_double(int64_t integer)
{
    return fabs((double)integer) < 0x1p63 && (int64_t)(double)integer == integer;
}

static uint64_t hash_held_columns(RowReader *reader, const bool *held)
{
    const Table *table = reader->sample->table;
    const SmoteValue *values = reader->row.values;
    double *reals = reader->offsets;
    uint64_t hash = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!held[i])
            continue;
        if (column->width == 0) {
            hash = random_draw(hash, table_hash(table, i, values[i]));
        } else if (column->plain_double && values[i].type == SMOTE_REAL) {
            *reals++ = real_or_nan(values[i]);
        } else {
            table_numbers(table, i, values[i], reader->numbers);
            for (size_t j = 0; j < column->width; j++) {
                SmoteValue number = reader->numbers[j];
                *reals++ = column_in_common_unit(column, real_or_nan(number));
                if (number.type == SMOTE_INTEGER && !fits_double(number.integer))
                    hash = random_draw(hash, (uint64_t)number.integer);
            }
        }
    }
    return hash_bytes(hash, reader->offsets, (size_t)(reals - reader->offsets) * sizeof *reals);
}

static void hash_run(void *context, RowReader *reader, RowRun run)
{
    const RowHashing *hashing = context;
    for (size_t i = run.first; i < run.end; i++) {
        row_read_unchecked(reader, hashing->rows[i]);
        hashing->hashes[i] = hash_held_columns(reader, hashing->held);
    }
}

static uint64_t *hash_each_row(const Sample *sample, const uint32_t *rows, size_t count,
                               const bool *held)
{
    SmoteJob *job = sample->table->job;
    /* Not on the stack, since the host may jump over us while workers run. */
    RowHashing *hashing = SMOTE_NEW(job, RowHashing, 1);
    *hashing = (RowHashing){rows, held, smote_alloc_unzeroed(job, count, sizeof(uint64_t))};
    stream_process_all(
        &(StreamPlan){.sample = sample,
                      .rows = rows,
                      .places = count,
                      .process = hash_run,
                      .context = hashing,
                      .extra_work = table_spelled_numbers(sample->table) * DIGITS_WORK});
    return hashing->hashes;
}

/* Takes up to `wanted` different rows, from the lowest hash up to `ceiling`. */
static void take_lowest(Excerpt *excerpt, const uint32_t *rows, const uint64_t *hashes,
                        size_t count, uint64_t ceiling, size_t wanted)
{
    SmoteJob *job = excerpt->table->job;
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = smote_alloc_unzeroed(job, count, sizeof *keys);
    uint32_t *items = smote_alloc_unzeroed(job, count, sizeof *items);
    size_t low = 0, taken = 0, next = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        if (hashes[i] <= ceiling) {
            keys[low] = hashes[i];
            items[low++] = rows[i];
        }
    }
    sort_by_key(job, keys, items, low);
    while (next < low && taken < wanted) {
        size_t copies = sorted_run_length(keys, next, low);
        excerpt->rows[taken] = items[next];
        excerpt->copies[taken++] = (uint32_t)copies;
        next += copies;
    }
    excerpt->row_count = taken;
    excerpt->complete = next == count;
    smote_release(job, mark);
}

static void choose_rows(Excerpt *excerpt, const Sample *sample, const uint32_t *rows, size_t count,
                        const bool *held)
{
    const Table *table = sample->table;
    size_t wanted = MOST_CELLS / (table->numbers + table->categories + 1);
    wanted = SMOTE_MIN(count, SMOTE_MAX(LEAST_ROWS, SMOTE_MIN(wanted, MOST_ROWS)));
    excerpt->rows = SMOTE_NEW(table->job, uint32_t, wanted);
    excerpt->copies = SMOTE_NEW(table->job, uint32_t, wanted);

    SmoteMark mark = smote_mark(table->job);
    const uint64_t *hashes = hash_each_row(sample, rows, count, held);
    /* Unless there are many copies, the lowest few hashes are enough, and the rest need no sort. */
    uint64_t ceiling = UINT64_MAX / SMOTE_MAX(count / (2 * wanted + 1), 1);
    take_lowest(excerpt, rows, hashes, count, ceiling, wanted);
    if (excerpt->row_count < wanted && !excerpt->complete)
        take_lowest(excerpt, rows, hashes, count, UINT64_MAX, wanted);
    smote_release(table->job, mark);
}

static bool is_flag(SmoteValue meaning)
{
    return meaning.type == SMOTE_NULL ||
           (smote_is_number(meaning) &&
            (smote_as_real(meaning) == 0 || smote_as_real(meaning) == 1));
}

static void hold_discrete(Excerpt *excerpt, size_t index, size_t row, SmoteValue value,
                          HashIndex *levels)
{
    const Table *table = excerpt->table;
    ExcerptColumn *column = &excerpt->columns[index];
    SmoteValue meaning = table_meaning(table, index, value);
    column->levels[row] = meaning.type == SMOTE_NULL
                              ? MISSING_LEVEL
                              : hash_index_add(table->job, levels, table_hash(table, index, value));
    if (column->numbers && is_flag(meaning))
        column->numbers[row] = real_or_nan(meaning);
    else
        column->numbers = NULL;
}

/* Of several spellings the lowest is kept, so that the order of the rows does not show. */
static bool is_better_example(const Column *column, SmoteValue value, SmoteValue example)
{
    return example.type == SMOTE_NULL ||
           (column->spelled && !column->declared->packed && value_compare(value, example) < 0);
}

static void hold_numbers(Excerpt *excerpt, size_t index, size_t row, RowReader *reader,
                         SmoteArena *arena)
{
    const Table *table = excerpt->table;
    ExcerptColumn *column = &excerpt->columns[index];
    const Column *described = &table->columns[index];
    size_t width = described->width;
    SmoteValue value = reader->row.values[index];
    if (!column->integers && described->plain_double && !described->spelled &&
        value.type == SMOTE_REAL) {
        column->numbers[row] = real_or_nan(value);
        return;
    }
    table_numbers(table, index, value, reader->numbers);
    for (size_t i = 0; i < width; i++) {
        SmoteValue number = reader->numbers[i];
        column->numbers[row * width + i] = real_or_nan(number);
        if (!is_finite_number(number))
            continue;
        if (is_better_example(described, value, column->example))
            column->example = value_keep(table->job, arena, value);
        if (column->integers && is_whole(number))
            column->integers[row * width + i] = canonical(number).integer;
        else
            column->integers = NULL;
    }
}

/* With no memory yet, it only counts the bytes. */
static void *take(char *memory, size_t *used, size_t count, size_t size)
{
    void *taken = memory ? memory + *used : NULL;
    *used += (count + count % 2) * size; /* an even count keeps doubles aligned */
    return taken;
}

/* A wide table has thousands of lists, so they share one allocation. Returns its size. */
static size_t lay_out(Excerpt *excerpt, const bool *held)
{
    const Table *table = excerpt->table;
    char *memory = excerpt->memory;
    size_t used = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *described = &table->columns[i];
        ExcerptColumn *column = &excerpt->columns[i];
        size_t cells = excerpt->row_count * SMOTE_MAX(described->width, 1);
        size_t most_levels = SMOTE_MIN(cells, MOST_POOLED_ELEMENTS);
        if (!held[i])
            continue;
        column->level_rows = take(memory, &used, most_levels, sizeof(uint32_t));
        if (described->width > 0 || described->role == ROLE_CATEGORY)
            column->numbers = take(memory, &used, cells, sizeof(double));
        if (described->width <= 1)
            column->levels = take(memory, &used, cells, sizeof(uint32_t));
        if (described->width > 0) {
            column->values = take(memory, &used, most_levels, sizeof(double));
            column->integers = take(memory, &used, cells, sizeof(int64_t));
        } else {
            column->hashes = take(memory, &used, most_levels, sizeof(uint64_t));
        }
    }
    return used;
}

/* Levels were numbered in the order of the source, which must not show. */
static void sort_levels(const Excerpt *excerpt, ExcerptColumn *column, const HashIndex *levels)
{
    SmoteJob *job = excerpt->table->job;
    size_t count = column->level_count = levels->count;
    uint32_t *old_levels = SMOTE_NEW(job, uint32_t, 2 * count), *new_levels = old_levels + count;
    for (size_t i = 0; i < count; i++) {
        column->hashes[i] = levels->hashes[i];
        column->level_rows[i] = 0;
        old_levels[i] = (uint32_t)i;
    }
    sort_by_key(job, column->hashes, old_levels, count);
    for (size_t i = 0; i < count; i++)
        new_levels[old_levels[i]] = (uint32_t)i;
    for (size_t row = 0; row < excerpt->row_count; row++) {
        if (column->levels[row] == MISSING_LEVEL)
            continue;
        column->levels[row] = new_levels[column->levels[row]];
        column->level_rows[column->levels[row]]++;
        column->present++;
    }
    smote_free(job, old_levels);
}

static void hold_rows(Excerpt *excerpt, const Sample *sample, const bool *held)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    /* The sample's rows are quickest to read in rising order. */
    uint64_t *rows = SMOTE_NEW(job, uint64_t, excerpt->row_count);
    uint32_t *places = SMOTE_NEW(job, uint32_t, excerpt->row_count);
    for (size_t i = 0; i < excerpt->row_count; i++) {
        rows[i] = excerpt->rows[i];
        places[i] = (uint32_t)i;
    }
    sort_by_key(job, rows, places, excerpt->row_count);

    HashIndex *levels = SMOTE_NEW(job, HashIndex, table->column_count);
    RowReader *reader = row_reader_new(sample);
    SmoteArena arena = {0};
    for (size_t row = 0; row < excerpt->row_count; row++) {
        excerpt->rows[row] = (uint32_t)rows[row];
        const SmoteValue *values = row_read(reader, rows[row])->values;
        for (size_t i = 0; i < table->column_count; i++) {
            if (held[i] && table->columns[i].width > 0)
                hold_numbers(excerpt, i, places[row], reader, &arena);
            else if (held[i])
                hold_discrete(excerpt, i, places[row], values[i], &levels[i]);
        }
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (levels[i].count > 0)
            sort_levels(excerpt, &excerpt->columns[i], &levels[i]);
        hash_index_clear(job, &levels[i]);
    }
}

/* `keys` and `cells` are scratch space. */
static void sort_numbers(const Excerpt *excerpt, size_t index, uint64_t *keys, uint32_t *cells)
{
    SmoteJob *job = excerpt->table->job;
    ExcerptColumn *column = &excerpt->columns[index];
    size_t count = excerpt->row_count * excerpt->table->columns[index].width;
    for (size_t cell = 0; cell < SMOTE_MIN(count, MOST_POOLED_ELEMENTS); cell++) {
        if (column->levels)
            column->levels[cell] = MISSING_LEVEL;
        keys[column->present] = sort_key_of(column->numbers[cell]);
        cells[column->present] = (uint32_t)cell;
        column->present += !isnan(column->numbers[cell]);
    }
    sort_by_key(job, keys, cells, column->present);

    memset(column->level_rows, 0, column->present * sizeof *column->level_rows);
    for (size_t i = 0; i < column->present; i++) {
        /* Past 2^53, different integers may have one double. They are different levels. */
        if (i == 0 || keys[i] != keys[i - 1] ||
            (column->integers && column->integers[cells[i]] != column->integers[cells[i - 1]]))
            column->values[column->level_count++] = column->numbers[cells[i]];
        column->level_rows[column->level_count - 1]++;
        if (column->levels)
            column->levels[cells[i]] = (uint32_t)column->level_count - 1;
    }
}

Excerpt *excerpt_draw(const Sample *sample, const uint32_t *rows, size_t count,
                      const bool *left_out)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    Excerpt *excerpt = SMOTE_NEW(job, Excerpt, 1);
    excerpt->table = table;
    excerpt->columns = SMOTE_NEW(job, ExcerptColumn, table->column_count);
    bool *held = SMOTE_NEW(job, bool, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        Role role = table->columns[i].role;
        held[i] = !left_out[i] && role != ROLE_KEY && role != ROLE_CARRIED;
    }
    choose_rows(excerpt, sample, rows, count, held);
    excerpt->memory = smote_alloc_unzeroed(job, 1, lay_out(excerpt, held));
    lay_out(excerpt, held);
    hold_rows(excerpt, sample, held);

    uint64_t *keys = smote_alloc_unzeroed(job, MOST_POOLED_ELEMENTS, sizeof *keys);
    uint32_t *cells = smote_alloc_unzeroed(job, MOST_POOLED_ELEMENTS, sizeof *cells);
    for (size_t i = 0; i < table->column_count; i++)
        if (held[i] && table->columns[i].width > 0)
            sort_numbers(excerpt, i, keys, cells);
    return excerpt;
}

void excerpt_free(Excerpt *excerpt)
{
    smote_free(excerpt->table->job, excerpt->memory);
}

size_t excerpt_numbers_seen(const Excerpt *excerpt, size_t column)
{
    const ExcerptColumn *held = &excerpt->columns[column];
    size_t seen = held->present;
    for (size_t row = 0; held->levels && row < excerpt->row_count; row++)
        seen += held->levels[row] == MISSING_LEVEL ? 0 : excerpt->copies[row] - 1;
    return seen;
}

/* A few numbers in a table of a few rows were probably typed by hand, to try a method out. */
bool excerpt_suffices(const Excerpt *excerpt, size_t count)
{
    if (count >= SUFFICIENT_NUMBERS || count < SUFFICIENT_IN_LARGE_TABLE)
        return count >= SUFFICIENT_NUMBERS;
    size_t rows = 0;
    for (size_t i = 0; i < excerpt->table->class_count; i++)
        rows += excerpt->table->classes[i].rows;
    return rows >= LARGE_TABLE_ROWS;
}

double excerpt_mean_size(const Excerpt *excerpt, size_t column)
{
    const ExcerptColumn *held = &excerpt->columns[column];
    double sum = 0;
    for (size_t level = 0; held->values && level < held->level_count; level++)
        sum += fabs(held->values[level]) * held->level_rows[level];
    return sum / (double)held->present * column_unit(&excerpt->table->columns[column]);
}

/* Stirling's formula. */
double log_factorial(size_t count)
{
    static const double HALF_LOG_TWO_PI = 0.9189385332;
    double n = (double)count;
    return count < 2 ? 0 : (n + 0.5) * portable_log(n) - n + HALF_LOG_TWO_PI + 1 / (12 * n);
}

double excerpt_arrangements(const ExcerptColumn *column)
{
    double sum = log_factorial(column->present);
    for (size_t level = 0; level < column->level_count; level++)
        sum -= log_factorial(column->level_rows[level]);
    return sum;
}
