/*
 * Proposes sums, for sum_try() to test. Each column is reduced to a sketch: a few random mixtures
 * of its rows, which add up whenever the columns do. Two searches then share the work.
 *
 * Matching one mixture across all pairs of columns finds sums of up to four terms, however far
 * apart they stand and however few the rows. Gram-Schmidt finds longer ones. As its cost is cubic,
 * it looks at a window of neighbouring columns at a time.
 */
#include "rules/known_sums.h"
#include "rules/precision.h"
#include "support/random.h"
#include "support/sort.h"
#include "support/vector.h"

enum {
    WIDEST_SINGLE_WINDOW = 128,
    WINDOW = 48,
    SPARE_MIXTURES = 8,
    MOST_SKETCHED_ROWS = 1024,
    MOST_STORED_PAIRS = 1 << 13,
    IGNORED_BITS = 28, /* of a mixture, which rounding errors may reach */
    MOST_ROW_SETS = 8,
    LEAST_ROWS_IN_SET = 8,
};

static const double TIME_UNITS[] = {86400e6, 3600e6, 60e6, 1e6};

typedef struct SumSearch {
    Learner *learner;
    size_t *terms; /* the columns that could be one */
    size_t term_count;
    KnownSums *known;
    double time_unit;

    /* The rows and columns that are searched now. Any number that is missing there counts as 0. */
    uint32_t *rows;
    size_t *columns;
    size_t row_count, column_count;
    double *sketches; /* `mixtures` for each of those columns */
    size_t mixtures;
} SumSearch;

static double scale_of(const SumSearch *search, size_t index)
{
    const Column *column = &search->learner->table->columns[index];
    return column_unit(column) / (column->role == ROLE_TIME ? search->time_unit : 1);
}

/* `signs` has -1, 0 or 1 for each of `places` among the searched columns. */
static void propose(SumSearch *search, const size_t *places, const int *signs, size_t count)
{
    Term terms[WIDEST_SINGLE_WINDOW];
    size_t used = 0;
    bool has_quantity = !search->learner->one_parent;
    for (size_t i = 0; i < count; i++) {
        size_t column = search->columns[places[i]], place = used;
        if (signs[i] == 0)
            continue;
        for (; place > 0 && terms[place - 1].column > column; place--)
            terms[place] = terms[place - 1];
        if (place > 0 && terms[place - 1].column == column)
            return;
        terms[place] = (Term){column, signs[i] * scale_of(search, column),
                              known_sums_lack(search->known, column)};
        used++;
        has_quantity |= search->learner->table->columns[column].width > 0;
    }
    if (used >= 2 && has_quantity && known_sums_leave_open(search->known, terms, used) &&
        sum_try(search->learner, terms, used, search->time_unit))
        known_sums_add(search->known, terms, used);
}

/* A float stands for the decimal that it was rounded from. */
static double number_at(const SumSearch *search, size_t column, size_t row)
{
    double number = search->learner->excerpt->columns[column].numbers[row];
    const Precision *precision = search->learner->columns[column].precision;
    if (isnan(number))
        return 0;
    return precision && precision->single
               ? smote_as_real(precision_round(precision, smote_real(number), MOST_DECIMALS))
               : number;
}

/* Numbers are taken from those of the first row, so that a constant in a sum drops out. */
static void sketch_columns(SumSearch *search)
{
    SmoteJob *job = search->learner->table->job;
    double weights[MOST_SKETCHED_ROWS];
    size_t rows = SMOTE_MIN(search->row_count, MOST_SKETCHED_ROWS);
    for (size_t i = 0; i < rows; i++)
        weights[i] = 2 * random_unit(random_draw(0, i)) - 1;
    memset(search->sketches, 0, search->column_count * search->mixtures * sizeof(double));
    for (size_t place = 0; place < search->column_count; place++) {
        smote_check_step(job, place * 64);
        size_t column = search->columns[place];
        double *sketch = search->sketches + place * search->mixtures;
        double first = number_at(search, column, search->rows[0]), scale = scale_of(search, column);
        for (size_t i = 1, mixture = 0; i < rows; i++) {
            sketch[mixture] += (number_at(search, column, search->rows[i]) - first) * weights[i];
            mixture = mixture + 1 == search->mixtures ? 0 : mixture + 1;
        }
        for (size_t i = 0; i < search->mixtures; i++)
            sketch[i] *= scale;
    }
}

/* A column, or the sum or difference of two, signed so that its mixture is positive. */
typedef struct Pair {
    uint32_t key; /* 0 in an empty slot */
    uint16_t places[2];
    int8_t signs[2];
} Pair;

typedef struct PairTable {
    Pair *slots;
    uint64_t *filter; /* a bit for each of many more hashes, so that most misses need no probe */
    int bits;
} PairTable;

enum {
    FILTER_BITS_PER_SLOT = 4 /* as a power of two */
};

static uint32_t key_of(double mixture)
{
    return (uint32_t)(sort_key_of(fabs(mixture)) >> IGNORED_BITS) * 2654435769U | 1;
}

static bool may_hold(const PairTable *table, uint32_t key)
{
    uint32_t bit = key >> (32 - table->bits - FILTER_BITS_PER_SLOT);
    return table->filter[bit / 64] >> bit % 64 & 1;
}

/* Proposes a sum if the pair matches a stored one, or else may store it. */
static void match_pair(SumSearch *search, PairTable *table, Pair pair, double mixture, bool store)
{
    if (mixture == 0 || !isfinite(mixture))
        return;
    size_t mask = ((size_t)1 << table->bits) - 1, slot = pair.key >> (32 - table->bits);
    while (table->slots[slot].key && table->slots[slot].key != pair.key)
        slot = (slot + 1) & mask;
    for (size_t i = 0; i < 2 && mixture < 0; i++)
        pair.signs[i] = (int8_t)-pair.signs[i];
    Pair *other = &table->slots[slot];
    if (other->key) {
        propose(search,
                (size_t[]){pair.places[0], pair.places[1], other->places[0], other->places[1]},
                (int[]){pair.signs[0], pair.signs[1], -other->signs[0], -other->signs[1]}, 4);
    } else if (store) {
        uint32_t bit = pair.key >> (32 - table->bits - FILTER_BITS_PER_SLOT);
        table->filter[bit / 64] |= UINT64_C(1) << bit % 64;
        *other = pair;
    }
}

/* Matches each pair whose columns are from `nearest` to `farthest` apart. */
static void match_pairs(SumSearch *search, PairTable *table, const double *mixtures, size_t nearest,
                        size_t farthest, bool store)
{
    for (size_t i = 0; i < search->column_count; i++) {
        smote_check_step(search->learner->table->job, i * 16);
        size_t end = SMOTE_MIN(search->column_count, i + farthest + 1);
        for (size_t j = i + nearest; j < end; j++) {
            for (int sign = 1; sign >= -1; sign -= 2) {
                double mixture = mixtures[i] + sign * mixtures[j];
                uint32_t key = key_of(mixture);
                if (store || may_hold(table, key))
                    match_pair(search, table,
                               (Pair){key, {(uint16_t)i, (uint16_t)j}, {1, (int8_t)sign}}, mixture,
                               store);
            }
        }
    }
}

static void find_short_sums(SumSearch *search)
{
    SmoteJob *job = search->learner->table->job;
    size_t count = search->column_count;
    size_t reach = SMOTE_MIN(count, MOST_STORED_PAIRS / count + 1);
    PairTable table = {.bits = 2};
    while (((size_t)1 << table.bits) < 3 * count * (reach + 1))
        table.bits++;
    table.slots = SMOTE_NEW(job, Pair, (size_t)1 << table.bits);
    table.filter = SMOTE_NEW(job, uint64_t, (size_t)1 << (table.bits + FILTER_BITS_PER_SLOT - 6));
    double *mixtures = SMOTE_NEW(job, double, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < search->mixtures; j++)
            mixtures[i] += search->sketches[i * search->mixtures + j];
        match_pair(search, &table, (Pair){key_of(mixtures[i]), {(uint16_t)i, 0}, {1, 0}},
                   mixtures[i], true);
    }
    /* Sums of three go first, as they are the plainest way to state what longer ones also say. */
    match_pairs(search, &table, mixtures, 1, reach, false);
    match_pairs(search, &table, mixtures, 1, reach, true);
    match_pairs(search, &table, mixtures, reach + 1, count, false);
    smote_free(job, table.slots);
    smote_free(job, table.filter);
    smote_free(job, mixtures);
}

/* Orthonormal vectors that span the independent columns so far, and those columns in their terms.
 */
typedef struct Basis {
    double *vectors, *coordinates; /* for each: `mixtures` numbers, and `width` */
    size_t places[WIDEST_SINGLE_WINDOW];
    size_t count, width;
} Basis;

static double dot(const double *a, const double *b, size_t count)
{
    double sums[4] = {0};
    for (size_t i = 0; i < count; i += 4)
        for (size_t j = 0; j < 4; j++)
            sums[j] += a[i + j] * b[i + j];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The column at `place` lies in the basis. Proposes it, if it is a plain sum of those columns. */
static void propose_combination(SumSearch *search, Basis *basis, size_t place)
{
    static const double SLACK = 0.01;
    double *coordinates = basis->coordinates + basis->count * basis->width;
    int signs[WIDEST_SINGLE_WINDOW];
    for (size_t i = basis->count; i-- > 0;) {
        const double *own = basis->coordinates + i * basis->width;
        double weight = coordinates[i] / own[i];
        if (!(fabs(weight) < 1 + SLACK && fabs(weight - rint(weight)) < SLACK))
            return;
        signs[i] = (int)rint(weight);
        for (size_t j = 0; j < i; j++)
            coordinates[j] -= signs[i] * own[j];
    }
    signs[basis->count] = -1;
    basis->places[basis->count] = place;
    propose(search, basis->places, signs, basis->count + 1);
}

static void extend_basis(SumSearch *search, Basis *basis, size_t place)
{
    static const double DEPENDENT = 1e-11; /* in squared length; floats come to 1e-14 */
    size_t mixtures = search->mixtures;
    double *vector = basis->vectors + basis->count * mixtures;
    double *coordinates = basis->coordinates + basis->count * basis->width;
    memcpy(vector, search->sketches + place * mixtures, mixtures * sizeof *vector);
    double whole = dot(vector, vector, mixtures);
    if (!(whole > 0 && isfinite(whole)))
        return;
    for (size_t i = 0; i < basis->count; i++) {
        const double *other = basis->vectors + i * mixtures;
        double coordinate = coordinates[i] = dot(vector, other, mixtures);
        for (size_t j = 0; j < mixtures; j += 2)
            *(Double2 *)(vector + j) -= coordinate * *(const Double2 *)(other + j);
    }
    double rest = dot(vector, vector, mixtures);
    if (rest < whole * DEPENDENT) {
        propose_combination(search, basis, place);
        return;
    }
    double length = coordinates[basis->count] = sqrt(rest);
    for (size_t j = 0; j < mixtures; j++)
        vector[j] /= length;
    basis->places[basis->count++] = place;
}

static size_t window_width(size_t columns)
{
    return columns <= WIDEST_SINGLE_WINDOW ? columns : WINDOW;
}

static void find_long_sums(SumSearch *search)
{
    SmoteJob *job = search->learner->table->job;
    /* With fewer rows than columns, any column is a combination of the others. */
    size_t count = search->column_count;
    size_t width = SMOTE_MIN(window_width(search->term_count), search->row_count - 2);
    if (width <= 4)
        return;
    Basis basis = {SMOTE_NEW(job, double, width * search->mixtures),
                   SMOTE_NEW(job, double, width *width), .width = width};
    for (size_t start = 0, end = 0; end < count; start += width / 2) {
        smote_check(job);
        end = SMOTE_MIN(start + width, count);
        basis.count = 0;
        for (size_t place = start; place < end; place++)
            extend_basis(search, &basis, place);
    }
    smote_free(job, basis.vectors);
    smote_free(job, basis.coordinates);
}

/* Beside times, a number may be a span in any unit. */
static void search_rows(SumSearch *search)
{
    size_t times = 0;
    for (size_t i = 0; i < search->column_count; i++)
        times += search->learner->table->columns[search->columns[i]].role == ROLE_TIME;
    size_t units = times >= 2 ? SMOTE_COUNT_OF(TIME_UNITS) : 1;
    for (size_t i = 0; i < units && search->column_count >= 2 && search->row_count >= 3; i++) {
        search->time_unit = TIME_UNITS[i];
        sketch_columns(search);
        find_short_sums(search);
        find_long_sums(search);
    }
}

static void choose_everything(SumSearch *search)
{
    search->row_count = search->learner->excerpt->row_count;
    for (size_t row = 0; row < search->row_count; row++)
        search->rows[row] = (uint32_t)row;
    search->column_count = search->term_count;
    memcpy(search->columns, search->terms, search->term_count * sizeof *search->terms);
}

/* Leaves out the rows that lack the column, unless fewer than `least` would be left. */
static bool keep_rows_with(SumSearch *search, size_t column, size_t least)
{
    const ExcerptColumn *held = &search->learner->excerpt->columns[column];
    size_t kept = 0;
    if (held->present == search->learner->excerpt->row_count)
        return true;
    for (size_t i = 0; i < search->row_count; i++)
        kept += !isnan(held->numbers[search->rows[i]]);
    if (kept < least)
        return false;
    for (size_t i = 0, next = 0; next < kept; i++)
        if (!isnan(held->numbers[search->rows[i]]))
            search->rows[next++] = search->rows[i];
    search->row_count = kept;
    return true;
}

/* Chooses rows that have the column `wanted`, and as many others as leave enough rows. */
static void choose_complete_rows(SumSearch *search, size_t wanted, bool *covered)
{
    choose_everything(search);
    keep_rows_with(search, wanted, 0);
    size_t least = SMOTE_MIN(search->row_count / 4, search->mixtures);
    least = SMOTE_MAX(least, SMOTE_MIN(search->row_count, LEAST_ROWS_IN_SET));
    search->column_count = 0;
    for (size_t i = 0; i < search->term_count; i++) {
        if (keep_rows_with(search, search->terms[i], least)) {
            search->columns[search->column_count++] = search->terms[i];
            covered[search->terms[i]] = true;
        }
    }
}

/* A bonus that one row has and the others lack is a term, since those count as 0. */
static bool may_be_term(const Excerpt *excerpt, size_t index)
{
    const ExcerptColumn *held = &excerpt->columns[index];
    bool has_missing = held->present < excerpt->row_count;
    return held->numbers && held->levels && held->level_count + has_missing >= 2 &&
           excerpt_allows_arithmetic(held);
}

void find_sums(Learner *learner)
{
    const Excerpt *excerpt = learner->excerpt;
    SmoteJob *job = learner->table->job;
    size_t columns = learner->table->column_count;
    SumSearch search = {learner, .terms = SMOTE_NEW(job, size_t, columns),
                        .known = known_sums_new(job, columns),
                        .rows = SMOTE_NEW(job, uint32_t, excerpt->row_count),
                        .columns = SMOTE_NEW(job, size_t, columns)};
    for (size_t i = 0; i < columns; i++)
        if (may_be_term(excerpt, i))
            search.terms[search.term_count++] = i;
    search.mixtures = (window_width(search.term_count) + SPARE_MIXTURES) / 4 * 4;
    search.sketches = SMOTE_NEW(job, double, search.term_count *search.mixtures);
    choose_everything(&search);
    search_rows(&search);

    /* Where a missing part makes the total missing too, only complete rows show the sum. */
    bool *covered = SMOTE_NEW(job, bool, columns);
    for (size_t i = 0, sets = 0; i < search.term_count && sets < MOST_ROW_SETS; i++) {
        size_t column = search.terms[i];
        if (covered[column] || excerpt->columns[column].present == excerpt->row_count)
            continue;
        choose_complete_rows(&search, column, covered);
        search_rows(&search);
        sets++;
    }
}
