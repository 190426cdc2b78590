#include "sample/groups.h"

/* One way to write a value, in a column that may find several ways equal, as under a collation. */
typedef struct Variant {
    SmoteValue value;
    uint32_t first_equal;   /* the first variant that equals this one */
    uint32_t next_in_chain; /* an earlier, unequal one with the same equality hash, plus 1; or 0 */
    uint64_t least_hash;    /* among those that have this one as first_equal */
} Variant;

typedef struct Variants {
    const Table *table;
    size_t column;
    Variant *items;
    HashIndex by_hash, by_equality_hash;
    uint32_t *chains; /* by the number of an equality hash: its latest variant plus 1 */
    SmoteArena arena;
} Variants;

static void add_variant(Variants *variants, SmoteValue value, uint64_t hash)
{
    const Table *table = variants->table;
    SmoteJob *job = table->job;
    SmoteSource *source = table->source;
    size_t known = variants->by_hash.count, column = variants->column;
    uint32_t number = hash_index_add(job, &variants->by_hash, hash);
    if (number < known)
        return;
    uint64_t equality_hash = source->equality_hash
                                 ? source->equality_hash(source, column, value)
                                 : value_folded_hash(table_meaning(table, column, value));
    uint32_t chain = hash_index_add(job, &variants->by_equality_hash, equality_hash);
    SMOTE_RESERVE(job, variants->chains, chain + 1);
    Variant *items = SMOTE_RESERVE(job, variants->items, number + 1);
    for (uint32_t link = variants->chains[chain]; link; link = items[link - 1].next_in_chain) {
        smote_check_step(job, link);
        if (source->equal(source, column, items[link - 1].value, value)) {
            items[number].first_equal = link - 1;
            items[link - 1].least_hash = SMOTE_MIN(items[link - 1].least_hash, hash);
            return;
        }
    }
    items[number] =
        (Variant){value_keep(job, &variants->arena, value), number, variants->chains[chain], hash};
    variants->chains[chain] = number + 1;
}

uint64_t group_hash(const Table *table, size_t column, SmoteValue value)
{
    bool is_missing = table_meaning(table, column, value).type == SMOTE_NULL;
    return is_missing ? 0 : table_hash(table, column, value);
}

uint64_t *group_hashes(const Sample *sample, size_t column)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, sample->row_count);
    SmoteMark mark = smote_mark(job);
    bool loosely = table->source->compares_loosely(table->source, column);
    Variants variants = {.table = table, .column = column};
    RowReader *reader = row_reader_new(sample);
    for (size_t row = 0; row < sample->row_count; row++) {
        SmoteValue value = row_read(reader, row)->values[column];
        hashes[row] = group_hash(table, column, value);
        if (loosely && smote_has_bytes(table_meaning(table, column, value)))
            add_variant(&variants, value, hashes[row]);
    }
    for (size_t row = 0; variants.items && row < sample->row_count; row++) {
        smote_check_step(job, row);
        uint32_t number = hash_index_find(&variants.by_hash, hashes[row]);
        if (number != HASH_ABSENT)
            hashes[row] = variants.items[variants.items[number].first_equal].least_hash;
    }
    smote_release(job, mark);
    return hashes;
}

uint32_t *group_numbers(SmoteJob *job, const uint64_t *hashes, size_t count)
{
    uint32_t *numbers = SMOTE_NEW(job, uint32_t, count);
    HashIndex groups = {0};
    size_t lone_rows = 0; /* numbered from the top down */
    for (size_t row = 0; row < count; row++) {
        smote_check_step(job, row);
        numbers[row] = hashes[row] ? hash_index_add(job, &groups, hashes[row])
                                   : (uint32_t)(count - ++lone_rows);
    }
    hash_index_clear(job, &groups);
    return numbers;
}

bool nesting_holds(SmoteJob *job, Nesting *nesting, uint64_t fine, uint64_t coarse)
{
    if (!fine)
        return true;
    size_t known = nesting->fine.count, group = hash_index_add(job, &nesting->fine, fine);
    if (group < known)
        return coarse && nesting->coarse[group] == coarse;
    SMOTE_RESERVE(job, nesting->coarse, group + 1);
    nesting->coarse[group] = coarse;
    return true;
}
