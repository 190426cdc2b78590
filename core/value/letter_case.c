#include "value/letter_case.h"

#include "support/random.h"
#include "support/vector.h"

/* From `first` to `last`, every `step`th code point is replaced by the one `shift` after it. */
static const struct {
    unsigned first, last, step;
    int shift;
} FOLDS[] = {
    {0x0C0, 0x0D6, 1, 32}, {0x0D8, 0x0DE, 1, 32}, {0x100, 0x12E, 2, 1},    {0x132, 0x136, 2, 1},
    {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},  {0x178, 0x178, 1, -121}, {0x179, 0x17D, 2, 1},
    {0x218, 0x21A, 2, 1},  {0x386, 0x386, 1, 38}, {0x388, 0x38A, 1, 37},   {0x38C, 0x38C, 1, 64},
    {0x38E, 0x38F, 1, 63}, {0x391, 0x3AB, 1, 32}, {0x3C2, 0x3C2, 1, 1},    {0x400, 0x40F, 1, 80},
    {0x410, 0x42F, 1, 32}, {0x490, 0x4BE, 2, 1},
};

static unsigned fold_code_point(unsigned code)
{
    for (size_t i = 0; i < SMOTE_COUNT_OF(FOLDS) && FOLDS[i].first <= code; i++)
        if (code <= FOLDS[i].last && (code - FOLDS[i].first) % FOLDS[i].step == 0)
            return (unsigned)((int)code + FOLDS[i].shift);
    return code;
}

/* Folds the characters of two bytes, in place. Returns the new size. */
static size_t fold_beyond_ascii(uint8_t *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if ((text[i] & 0xE0) != 0xC0 || i + 1 == size || (text[i + 1] & 0xC0) != 0x80) {
            text[kept++] = text[i];
            continue;
        }
        unsigned code = fold_code_point((text[i] & 0x1FU) << 6 | (text[i + 1] & 0x3FU));
        i++;
        if (code == 0xA0) {
            text[kept++] = ' ';
        } else {
            text[kept++] = (uint8_t)(0xC0 | code >> 6);
            text[kept++] = (uint8_t)(0x80 | (code & 0x3F));
        }
    }
    return kept;
}

uint64_t folded_hash(SmoteValue text)
{
    if (text.size > LONGEST_FOLDED)
        return hash_bytes(SMOTE_TEXT, text.bytes, text.size);
    uint8_t folded[LONGEST_FOLDED];
    Byte16 all_bits = {0};
    size_t done = 0;
    for (; done + sizeof(Byte16) <= text.size; done += sizeof(Byte16)) {
        Byte16 bytes = *(const Byte16 *)(text.bytes + done);
        *(Byte16 *)(folded + done) = bytes | ((Byte16)((Byte16)(bytes - 'A') < 26) & 0x20);
        all_bits |= bytes;
    }
    uint64_t bits = (uint64_t)(((Long2)all_bits)[0] | ((Long2)all_bits)[1]);
    for (; done < text.size; done++) {
        uint8_t byte = (uint8_t)text.bytes[done];
        folded[done] = byte | (uint8_t)(((uint8_t)(byte - 'A') < 26) << 5);
        bits |= byte;
    }
    bool is_ascii = !(bits & UINT64_C(0x8080808080808080));
    return hash_bytes(SMOTE_TEXT, folded,
                      is_ascii ? text.size : fold_beyond_ascii(folded, text.size));
}
