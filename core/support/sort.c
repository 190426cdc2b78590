/* A radix sort from the highest differing bit down: evenly spread keys take two or three passes. */
#include "support/sort.h"

#include "support/memory.h"

enum {
    DIGIT_BITS = 10,
    FEW = 24,
    CHECKED_RUN = 256
};

typedef struct Run {
    uint64_t *keys;
    uint32_t *items;
} Run;

static void insertion_sort(Run run, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = run.keys[i];
        uint32_t item = run.items[i];
        size_t place = i;
        for (; place > 0 && run.keys[place - 1] > key; place--) {
            run.keys[place] = run.keys[place - 1];
            run.items[place] = run.items[place - 1];
        }
        run.keys[place] = key;
        run.items[place] = item;
    }
}

static int bit_length(uint64_t bits)
{
    return 64 - __builtin_clzll(bits);
}

/* Each level of recursion uses up at least four bits of the keys. */
static void radix_sort(SmoteJob *job, Run run, Run spare, size_t count)
{
    if (count <= FEW) {
        insertion_sort(run, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i + CHECKED_RUN);
        differing |= run.keys[i] ^ run.keys[0];
    }
    if (!differing)
        return;
    int bits = SMOTE_MIN(DIGIT_BITS, bit_length(count) - 1);
    int shift = SMOTE_MAX(0, bit_length(differing) - bits);
    size_t digits = (size_t)1 << bits;

    uint32_t next[(1 << DIGIT_BITS) + 1];
    memset(next, 0, (digits + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i + CHECKED_RUN);
        next[(run.keys[i] >> shift & (digits - 1)) + 1]++;
    }
    for (size_t digit = 1; digit < digits; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i + CHECKED_RUN);
        size_t place = next[run.keys[i] >> shift & (digits - 1)]++;
        spare.keys[place] = run.keys[i];
        spare.items[place] = run.items[i];
    }

    for (size_t digit = 0, start = 0; digit < digits; start = next[digit++]) {
        Run part = {run.keys + start, run.items + start};
        Run part_spare = {spare.keys + start, spare.items + start};
        size_t size = next[digit] - start;
        memcpy(part.keys, part_spare.keys, size * sizeof *part.keys);
        memcpy(part.items, part_spare.items, size * sizeof *part.items);
        radix_sort(job, part, part_spare, size);
    }
}

void sort_by_key(SmoteJob *job, uint64_t *keys, uint32_t *items, size_t count)
{
    if (count <= FEW) {
        insertion_sort((Run){keys, items}, count);
        return;
    }
    SmoteMark mark = smote_mark(job);
    Run spare = {SMOTE_NEW(job, uint64_t, count), SMOTE_NEW(job, uint32_t, count)};
    radix_sort(job, (Run){keys, items}, spare, count);
    smote_release(job, mark);
}
