#include "models/softmax.h"

#include <math.h>
#include <string.h>

static const double LOG2_E = 1.4426950408889634, LN_2 = 0.6931471805599453;

/* For x in [-700, 0]. portable_exp() has branches and is a call, so its loops do not vectorise. */
static inline double vectorisable_exp(double x)
{
    const double rounder = 0x1.8p52 + 1023; /* leaves a biased exponent in the lowest bits */
    double rounded = x * LOG2_E + rounder;
    double r = x - (rounded - rounder) * LN_2;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits <<= 52;
    double power;
    memcpy(&power, &bits, sizeof power);

    /* A Padé approximant, good to 13 digits. */
    double square = r * r;
    double even = 30240 + square * (3360 + square * 30);
    double odd = r * (15120 + square * (420 + square));
    return power * (even + odd) / (even - odd);
}

static void exponentiate(double *column)
{
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        column[row] = SMOTE_MAX(column[row], -700.0);
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        column[row] = vectorisable_exp(column[row]);
}

static void softmax_of_several(size_t class_count, BlockColumn *restrict columns,
                               Normaliser *restrict norm)
{
    memcpy(norm->largest, columns[0], sizeof norm->largest);
    for (size_t c = 1; c < class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            norm->largest[row] = SMOTE_MAX(columns[c][row], norm->largest[row]);
    memset(norm->total, 0, sizeof norm->total);
    for (size_t c = 0; c < class_count; c++) {
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] -= norm->largest[row];
        exponentiate(columns[c]);
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            norm->total[row] += columns[c][row];
    }
    for (size_t c = 0; c < class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] /= norm->total[row];
}

static void sigmoid(BlockColumn *restrict columns, Normaliser *restrict norm)
{
    BlockColumn odds; /* of the less likely class */
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        odds[row] = -fabs(columns[1][row]);
    exponentiate(odds);
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        double logit = columns[1][row];
        norm->largest[row] = (logit + fabs(logit)) / 2;
        norm->total[row] = 1 + odds[row];
        double likelier = 1 / norm->total[row], rarer = odds[row] * likelier;
        double second = 0.5 + copysign(0.5, logit); /* 0 or 1; a branch would not vectorise */
        columns[0][row] = second * rarer + (1 - second) * likelier;
        columns[1][row] = second * likelier + (1 - second) * rarer;
    }
}

void softmax(size_t class_count, BlockColumn *columns, Normaliser *norm)
{
    if (class_count == 2)
        sigmoid(columns, norm);
    else
        softmax_of_several(class_count, columns, norm);
}

void block_scores(size_t class_count, BlockColumn *logits, size_t rows, double *scores)
{
    Normaliser unused;
    softmax(class_count, logits, &unused);
    for (size_t row = 0; row < rows; row++)
        for (size_t c = 0; c < class_count; c++)
            *scores++ = logits[c][row];
}
