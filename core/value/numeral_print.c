#include <stdlib.h>

#include "value/numeral.h"

/* A magnitude as 0.DIGITS times ten to the power `place`, with no zero at either end. */
typedef struct Decimal {
    char digits[SMOTE_NUMBER_CAPACITY];
    int count, place;
} Decimal;

static void set_digits(Decimal *decimal, uint64_t digits, int decimals)
{
    char backwards[INTEGER_DIGITS + 1];
    int count = 0;
    for (; digits > 0; digits /= 10)
        backwards[count++] = (char)('0' + digits % 10);
    decimal->place = count ? count - decimals : 0;
    int zeros = 0;
    while (zeros < count && backwards[zeros] == '0')
        zeros++;
    decimal->count = count - zeros;
    for (int i = 0; i < decimal->count; i++)
        decimal->digits[i] = backwards[count - 1 - i];
}

/* A new number seldom has more decimals than its parent, so those are tried first. */
static Decimal decimal_of(SmoteValue number, int likely_decimals)
{
    Decimal decimal = {.count = 0};
    if (number.type == SMOTE_INTEGER) {
        set_digits(&decimal,
                   number.integer < 0 ? -(uint64_t)number.integer : (uint64_t)number.integer, 0);
        return decimal;
    }
    int decimals = SMOTE_MIN(likely_decimals + 2, LARGEST_EXACT_POWER);
    uint64_t digits;
    if (has_exact_decimals(number.real, decimals, &digits)) {
        set_digits(&decimal, digits, decimals);
        return decimal;
    }

    char plain[SMOTE_NUMBER_CAPACITY];
    smote_print_real(fabs(number.real), plain);
    bool in_fraction = false;
    const char *at = plain;
    for (; *at && *at != 'e'; at++) {
        in_fraction |= *at == '.';
        if (!is_digit(*at))
            continue;
        bool significant = decimal.count > 0 || *at != '0';
        if (significant)
            decimal.digits[decimal.count++] = *at;
        decimal.place += significant - in_fraction;
    }
    if (*at)
        decimal.place += (int)strtol(at + 1, NULL, 10);
    while (decimal.count > 0 && decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    return decimal;
}

/* `size` counts what did not fit too. */
typedef struct Output {
    char *text;
    size_t size;
} Output;

static void put(Output *output, char byte)
{
    if (output->size < SPELLING_CAPACITY)
        output->text[output->size] = byte;
    output->size++;
}

static void put_text(Output *output, SmoteValue text)
{
    for (size_t i = 0; i < text.size; i++)
        put(output, text.bytes[i]);
}

static void put_digit(Output *output, const Decimal *decimal, int index)
{
    put(output, (char)(index >= 0 && index < decimal->count ? decimal->digits[index] : '0'));
}

static bool mark_follows(DigitGrouping grouping, int digits_left)
{
    if (grouping == GROUPING_INDIAN)
        return digits_left >= 3 && digits_left % 2 == 1;
    return grouping != GROUPING_NONE && digits_left > 0 && digits_left % 3 == 0;
}

static void put_magnitude(Output *output, const Decimal *decimal, const Numeral *like,
                          const NumberFormat *format)
{
    const DigitLayout *layout = &like->as[format->decimal];
    int like_whole = (int)(layout->whole_end - like->digits);
    int like_decimals = numeral_decimals(like, format->decimal);
    bool scientific = like->exponent_letter || decimal->place < LOWEST_PLAIN_PLACE ||
                      decimal->place > HIGHEST_PLAIN_PLACE;
    int whole = scientific ? 1 : decimal->place;

    DigitGrouping grouping = layout->grouping && format->grouping != GROUPING_INDIAN
                                 ? layout->grouping
                                 : format->grouping;
    int width = like_whole > 1 && *like->digits == '0' ? like_whole : 1;
    for (int left = SMOTE_MAX(whole, width); left-- > 0;) {
        put_digit(output, decimal, whole - 1 - left);
        if (mark_follows(grouping, left))
            put_text(output, smote_string(GROUP_MARKS[grouping]));
    }

    bool padded = like_decimals > 0 && like->digits_end[-1] == '0';
    int decimals =
        SMOTE_MAX(decimal->count - whole, padded ? like_decimals : format->least_decimals);
    if (decimals > 0)
        put(output, DECIMAL_MARKS[format->decimal]);
    for (int i = 0; i < decimals; i++)
        put_digit(output, decimal, whole + i);

    if (scientific) {
        int exponent = decimal->count > 0 ? decimal->place - 1 : 0;
        char digits[SMOTE_NUMBER_CAPACITY];
        put(output, (char)(like->exponent_letter ? like->exponent_letter : 'e'));
        put(output, exponent < 0 ? '-' : '+');
        if (abs(exponent) < 10)
            put(output, '0');
        put_text(output,
                 smote_bytes(SMOTE_TEXT, digits, smote_print_integer(abs(exponent), digits)));
    }
}

size_t numeral_print(SmoteValue number, const Numeral *like, const NumberFormat *format,
                     char text[SPELLING_CAPACITY])
{
    Sign sign = like->sign == SIGN_PLUS ? SIGN_PLUS : SIGN_NONE;
    if (smote_as_real(number) < 0)
        sign = like->sign >= SIGN_MINUS ? like->sign : SMOTE_MAX(format->negative, SIGN_MINUS);

    Output output = {.size = 0};
    output.text = text;
    if (sign == SIGN_PLUS || sign == SIGN_MINUS || sign == SIGN_BRACKETS)
        put(&output, (char)(sign == SIGN_PLUS ? '+' : sign == SIGN_MINUS ? '-' : '('));
    put_text(&output, like->before);
    if (sign == SIGN_INNER_MINUS)
        put(&output, '-');
    Decimal decimal = decimal_of(number, numeral_decimals(like, format->decimal));
    put_magnitude(&output, &decimal, like, format);
    put_text(&output, like->after);
    if (sign == SIGN_TRAILING_MINUS || sign == SIGN_BRACKETS)
        put(&output, sign == SIGN_BRACKETS ? ')' : '-');
    put(&output, '\0');
    return output.size <= SPELLING_CAPACITY ? output.size - 1 : 0;
}
