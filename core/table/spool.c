/*
 * A block holds rows of one size from its front: eight bytes for each value, then a byte for each
 * type. Text and blobs fill it from the back; one with a stored form has that form's size first.
 *
 * A stored form is a compressed one. So the file leaves out the plain bytes of such values, and the
 * host expands them again when the block is read.
 */
#include "table/spool.h"

#include "host/host.h"
#include "support/memory.h"

enum {
    FIRST_BLOCK_SIZE = 1 << 10,
    BLOCK_DOUBLINGS = 8,
    MEMORY_BUDGET = 32 << 20,
    LARGE_SPILL = 128 << 20,
    MANY_ROWS = 1500000,
    CELL_SIZE = 8,
    HAS_STORED_FORM = 0x80, /* in a type's byte */
};

typedef struct Block {
    char *memory; /* NULL once spilled */
    int64_t spill_offset;
    size_t size, first_row, row_count;
    size_t back;       /* where its text and blobs start */
    size_t plain_size; /* of the values that have stored forms */
} Block;

typedef struct Extent {
    uint32_t offset, size;
} Extent;

struct Spool {
    SmoteJob *job;
    size_t width, row_size, row_count, text_bytes;
    Block *blocks;
    size_t block_count;
    size_t bytes_in_memory, largest_spilled;
};

Spool *spool_new(SmoteJob *job, size_t width)
{
    Spool *spool = SMOTE_NEW(job, Spool, 1);
    *spool = (Spool){.job = job, .width = width, .row_size = width * (CELL_SIZE + 1)};
    return spool;
}

void spool_free(Spool *spool)
{
    for (size_t i = 0; i < spool->block_count; i++)
        smote_free(spool->job, spool->blocks[i].memory);
    smote_free(spool->job, spool->blocks);
    smote_free(spool->job, spool);
}

size_t spool_row_count(const Spool *spool)
{
    return spool->row_count;
}

size_t spool_text_per_row(const Spool *spool)
{
    return spool->text_bytes / SMOTE_MAX(spool->row_count, 1);
}

static SmoteValue get_bytes(const char *block, const char *cell, uint8_t type)
{
    Extent extent;
    memcpy(&extent, cell, CELL_SIZE);
    uint32_t stored_size = 0;
    if (type & HAS_STORED_FORM)
        memcpy(&stored_size, block + extent.offset - sizeof stored_size, sizeof stored_size);
    return (SmoteValue){(SmoteType)(type & ~HAS_STORED_FORM), stored_size, extent.size,
                        .bytes = block + extent.offset};
}

/* Returns false unless this value has a stored form. */
static bool find_plain_bytes(const Spool *spool, const char *block, size_t row, size_t column,
                             Extent *plain)
{
    const char *cells = block + row * spool->row_size;
    memcpy(plain, cells + column * CELL_SIZE, CELL_SIZE);
    return cells[spool->width * CELL_SIZE + column] & HAS_STORED_FORM;
}

static size_t size_in_file(const Spool *spool, const Block *block)
{
    return block->row_count * spool->row_size + block->size - block->back - block->plain_size;
}

/* Moves all that the file needs to the front, leaving out the free space and the plain bytes. */
static void pack(const Spool *spool, const Block *block, char *memory)
{
    size_t to = block->row_count * spool->row_size, from = block->back;
    Extent plain;
    for (size_t row = block->plain_size ? block->row_count : 0; row-- > 0;) {
        for (size_t column = spool->width; column-- > 0;) {
            if (!find_plain_bytes(spool, memory, row, column, &plain))
                continue;
            memmove(memory + to, memory + from, plain.offset - from);
            to += plain.offset - from;
            from = (size_t)plain.offset + plain.size;
        }
    }
    memmove(memory + to, memory + from, block->size - from);
}

static void unpack(const Spool *spool, const Block *block, char *memory)
{
    size_t from = size_in_file(spool, block), to = block->size;
    Extent plain;
    for (size_t row = 0; block->plain_size && row < block->row_count; row++) {
        for (size_t column = 0; column < spool->width; column++) {
            if (!find_plain_bytes(spool, memory, row, column, &plain))
                continue;
            size_t end = (size_t)plain.offset + plain.size;
            from -= to - end;
            memmove(memory + end, memory + from, to - end);
            to = plain.offset;
            smote_host(spool->job)
                ->spill->expand(spool->job, memory + end + 1, memory + to, plain.size);
        }
    }
    memmove(memory + block->back, memory + block->row_count * spool->row_size, to - block->back);
}

/* Returns the block's memory, for reuse. */
static char *spill(Spool *spool, Block *block)
{
    SmoteHost *host = smote_host(spool->job);
    char *memory = block->memory;
    size_t size = size_in_file(spool, block);
    pack(spool, block, memory);
    host->spill->write(spool->job, memory, size, host->spilled);
    block->memory = NULL;
    block->spill_offset = host->spilled;
    host->spilled += (int64_t)size;
    spool->bytes_in_memory -= block->size;
    spool->largest_spilled = SMOTE_MAX(spool->largest_spilled, block->size);
    return memory;
}

/*
 * Spills the latest block once the budget is used, and returns its memory; else NULL. A very large
 * table gives up its early blocks too, since it needs the room for its features.
 */
static char *make_room(Spool *spool, Block *latest)
{
    SmoteJob *job = spool->job;
    size_t budget = SMOTE_MIN(MEMORY_BUDGET, smote_memory_limit(job) / 4);
    bool has_room = spool->bytes_in_memory <= budget && !spool->largest_spilled;
    if (!smote_host(job)->spill || !latest || has_room)
        return NULL;
    char *memory = spill(spool, latest);
    bool very_large = smote_host(job)->spilled > LARGE_SPILL || spool->row_count > MANY_ROWS;
    for (size_t i = 0; very_large && spool->bytes_in_memory > 0; i++) {
        smote_check(job);
        smote_free(job, spill(spool, &spool->blocks[i]));
    }
    return memory;
}

static Block *start_block(Spool *spool, Block *latest, size_t row_size)
{
    SmoteJob *job = spool->job;
    if (row_size > UINT32_MAX)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "a row is larger than the limit of 4 GB" SMOTE_REMEDY
                   "Leave its largest columns out, with a view.");
    smote_check(job);
    char *memory = make_room(spool, latest);
    size_t size = (size_t)FIRST_BLOCK_SIZE << SMOTE_MIN(spool->block_count, BLOCK_DOUBLINGS);
    size = SMOTE_MAX(size, row_size);
    SMOTE_RESERVE(job, spool->blocks, spool->block_count + 1);
    memory = memory ? smote_reserve(job, memory, size, 1) : smote_alloc_unzeroed(job, 1, size);
    spool->bytes_in_memory += size;
    Block *block = &spool->blocks[spool->block_count++];
    *block = (Block){.memory = memory, .size = size, .first_row = spool->row_count, .back = size};
    return block;
}

static size_t room_for_bytes(SmoteValue value)
{
    return smote_span(value) + 1 + (value.stored_size ? sizeof(uint32_t) : 0);
}

static void put_bytes(const Spool *spool, const SmoteValue *row, Block *block, char *cells)
{
    char *memory = block->memory;
    size_t back = block->back;
    for (size_t i = 0, width = spool->width; i < width; i++) {
        SmoteValue value = row[i];
        if (!smote_has_bytes(value))
            continue;
        size_t span = smote_span(value), start = back - span - 1;
        back -= room_for_bytes(value);
        memcpy(memory + start, value.bytes, span);
        memory[start + span] = '\0';
        memcpy(cells + i * CELL_SIZE, &(Extent){(uint32_t)start, value.size}, CELL_SIZE);
        if (value.stored_size) {
            memcpy(memory + back, &(uint32_t){value.stored_size}, sizeof(uint32_t));
            cells[width * CELL_SIZE + i] = (char)(value.type | HAS_STORED_FORM);
            block->plain_size += value.size;
        }
    }
    block->back = back;
}

void spool_append(Spool *spool, const SmoteValue *row)
{
    size_t width = spool->width, bytes = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++)
        if (__builtin_expect(smote_has_bytes(row[i]), 0))
            bytes += room_for_bytes(row[i]);
    Block *block = spool->block_count > 0 ? &spool->blocks[spool->block_count - 1] : NULL;
    if (!block || (block->row_count + 1) * spool->row_size + bytes > block->back)
        block = start_block(spool, block, spool->row_size + bytes);

    char *cells = block->memory + block->row_count * spool->row_size;
    char *types = cells + width * CELL_SIZE;
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++) {
        memcpy(cells + i * CELL_SIZE, &row[i].integer, CELL_SIZE);
        types[i] = (char)row[i].type;
    }
    if (bytes > 0)
        put_bytes(spool, row, block, cells);
    block->row_count++;
    spool->text_bytes += bytes;
    spool->row_count++;
}

SpoolReader spool_reader(const Spool *spool)
{
    return (SpoolReader){.spool = spool,
                         .buffer = smote_alloc_unzeroed(spool->job, 1, spool->largest_spilled)};
}

size_t spool_reader_size(const Spool *spool)
{
    return spool->largest_spilled;
}

void spool_seek(SpoolReader *reader, size_t row)
{
    if (spool_reader_holds(reader, row))
        return;
    const Spool *spool = reader->spool;
    size_t low = 0, high = spool->block_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(spool->blocks[middle].first_row <= row ? &low : &high) = middle;
    }
    const Block *block = &spool->blocks[low];
    smote_check(spool->job);
    if (!block->memory) {
        const SmoteSpill *file = smote_host(spool->job)->spill;
        file->read(spool->job, reader->buffer, size_in_file(spool, block), block->spill_offset);
        unpack(spool, block, reader->buffer);
    }
    reader->block = block->memory ? block->memory : reader->buffer;
    reader->first_row = block->first_row;
    reader->end_row = block->first_row + block->row_count;
}

void spool_read(SpoolReader *reader, size_t row, SmoteValue *values)
{
    spool_seek(reader, row);
    size_t width = reader->spool->width;
    const char *block = reader->block;
    const char *cells = block + (row - reader->first_row) * reader->spool->row_size;
    const uint8_t *types = (const uint8_t *)cells + width * CELL_SIZE;
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++) {
        SmoteValue value = {.type = (SmoteType)types[i]};
        if (__builtin_expect(types[i] >= SMOTE_TEXT, 0))
            value = get_bytes(block, cells + i * CELL_SIZE, types[i]);
        else
            memcpy(&value.integer, cells + i * CELL_SIZE, CELL_SIZE);
        values[i] = value;
    }
}
