#include "value/numeral.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_UNIT = 12,
    LARGEST_EXPONENT = 99999,
    SIGNIFICANT_DIGITS = 40,
};

const double POWERS_OF_TEN[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

const char DECIMAL_MARKS[DECIMAL_MARK_COUNT] = {'.', ','};
const char *const GROUP_MARKS[GROUPING_COUNT] = {"",       ",",      ",", ".", " ",
                                                 "\u00a0", "\u202f", "'", "’"};

static const char CURRENCY_SIGNS[] =
    "$|€|£|¥|₹|₩|₽|₺|₪|₫|₱|₦|₴|฿|￥|us$|r$|c$|a$|s$|ca$|au$|nz$|"
    "hk$|mx$|nt$|rs|rs.|rp|kr|kr.|fr.|zł|";
/* Only in capitals, since some are also words. */
static const char CURRENCY_CODES[] =
    "usd|eur|gbp|jpy|chf|cad|aud|nzd|cny|rmb|hkd|sgd|inr|krw|brl|mxn|ars|clp|cop|pen|zar|ngn|kes|"
    "egp|sek|nok|dkk|isk|pln|czk|huf|ron|bgn|rub|uah|try|ils|aed|sar|qar|pkr|bdt|idr|myr|thb|php|"
    "vnd|twd|";
static const char MEASURES[] =
    "%|‰|°|°c|°f|℃|℉|mg|µg|kg|lb|lbs|oz|mm|cm|km|in|ft|yd|mi|m2|m²|m3|m³|sqft|ha|ml|cl|dl|cc|gal|"
    "ms|sec|secs|second|seconds|min|mins|minute|minutes|hr|hrs|hour|hours|day|days|week|weeks|mo|"
    "month|months|yr|yrs|year|years|kb|mb|gb|tb|kbps|mbps|hz|khz|mhz|ghz|kw|kwh|mah|hp|bhp|rpm|"
    "mph|kph|km/h|m/s|mpg|psi|bar|kpa|hpa|mmhg|bpm|kcal|mg/dl|mmol/l|ppm|db|px|bn|";
/* In this letter case alone, so that 4G and 12S are names. */
static const char ONE_LETTER_MEASURES[] = "gmshlLkKMVW";

/* Parsing */

static Sign take_sign(Scanner *scanner)
{
    if (take(scanner, '-') || take_string(scanner, "−"))
        return SIGN_MINUS;
    return take(scanner, '+') ? SIGN_PLUS : SIGN_NONE;
}

static bool is_currency(SmoteValue unit)
{
    if (unit.size == 1)
        return unit.bytes[0] == '$';
    if (unit.size == 3 && is_capital(unit.bytes[0]) && is_capital(unit.bytes[1]) &&
        is_capital(unit.bytes[2]))
        return is_listed(unit, CURRENCY_CODES);
    return is_listed(unit, CURRENCY_SIGNS);
}

static bool is_unit_byte(char byte)
{
    return is_letter(byte) || (byte & 0x80) || byte == '$' || byte == '%';
}

static bool starts_with_minus_or_space(Scanner scanner)
{
    return (peek(&scanner) & 0x80) && (take_sign(&scanner) || take_space(&scanner));
}

static void take_unit_before(Scanner *scanner, Numeral *numeral)
{
    const char *start = scanner->at;
    while (is_unit_byte(peek(scanner)) && !starts_with_minus_or_space(*scanner) &&
           scanner->at - start < LONGEST_UNIT)
        scanner->at++;
    if (scanner->at == start)
        return;
    if (is_letter(scanner->at[-1]))
        take(scanner, '.');
    numeral->unit = text_between(start, scanner->at);
    while (take_space(scanner))
        continue;
    numeral->before = text_between(start, scanner->at);
}

/* UNIT_NONE if what stands beside the digits is no unit. */
static UnitKind kind_of_unit(const Numeral *numeral)
{
    SmoteValue unit = numeral->unit;
    bool spaced = numeral->after.size > unit.size;
    if (numeral->before.size > 0)
        return is_currency(unit) ? UNIT_CURRENCY : UNIT_NONE;
    if (unit.size == 1 && is_letter(unit.bytes[0])
            ? strchr(ONE_LETTER_MEASURES, unit.bytes[0]) != NULL
            : is_listed(unit, MEASURES))
        return UNIT_MEASURE;
    if (is_currency(unit))
        return UNIT_CURRENCY;
    return spaced || (unit.bytes[0] & 0x80) ? UNIT_WORD : UNIT_NONE;
}

static bool take_unit_after(Scanner *scanner, Numeral *numeral)
{
    const char *start = scanner->at;
    bool spaced = take_space(scanner);
    const char *unit = scanner->at;
    if (!is_unit_byte(peek(scanner)))
        return !spaced;
    for (char byte; is_unit_byte(byte = peek(scanner)) || byte == '/' || byte == '.' ||
                    byte == '2' || byte == '3';)
        if (++scanner->at - unit > LONGEST_UNIT)
            return false;
    numeral->unit = text_between(unit, scanner->at);
    numeral->after = text_between(start, scanner->at);
    return true;
}

/* After one to three digits: takes the groups that follow them, if any. */
static DigitGrouping take_groups(Scanner *scanner, DigitGrouping grouping)
{
    Scanner next = *scanner;
    DigitGrouping found = GROUPING_NONE;
    bool pairs = false;
    while (take_string(&next, GROUP_MARKS[grouping])) {
        size_t size = take_digits(&next);
        if (size == 2 && grouping == GROUPING_COMMA && !found) {
            pairs = true;
            continue;
        }
        if (size != 3)
            break;
        *scanner = next;
        if (pairs)
            return GROUPING_INDIAN;
        found = grouping;
    }
    return found;
}

/* Continues after the first run of digits. Returns where the digits end, if the mark is `mark`. */
static const char *lay_out(Scanner scanner, Numeral *numeral, DecimalMark mark)
{
    DigitLayout *layout = &numeral->as[mark];
    ptrdiff_t leading = scanner.at - numeral->digits;
    if (leading >= 1 && leading <= 3 && *numeral->digits != '0' && scanner.end - scanner.at > 3)
        for (DigitGrouping each = GROUPING_COMMA; each < GROUPING_COUNT && !layout->grouping;
             each++)
            if (*GROUP_MARKS[each] == *scanner.at && *scanner.at != DECIMAL_MARKS[mark])
                layout->grouping = take_groups(&scanner, each);
    layout->whole_end = scanner.at;
    if (!take(&scanner, DECIMAL_MARKS[mark]))
        return scanner.at;
    bool may_end_in_mark = mark == DECIMAL_POINT && leading > 0 && !layout->grouping;
    return take_digits(&scanner) || may_end_in_mark ? scanner.at : layout->whole_end;
}

/* Of the two decimal marks, allows those under which the most digits are read. */
static bool take_digits_and_marks(Scanner *scanner, Numeral *numeral)
{
    numeral->digits = scanner->at;
    take_digits(scanner);
    const char *point_end = lay_out(*scanner, numeral, DECIMAL_POINT);
    const char *comma_end = lay_out(*scanner, numeral, DECIMAL_COMMA);
    if (point_end != comma_end)
        numeral->as[point_end < comma_end ? DECIMAL_POINT : DECIMAL_COMMA] = (DigitLayout){0};
    scanner->at = numeral->digits_end = SMOTE_MAX(point_end, comma_end);
    return scanner->at > numeral->digits;
}

static void take_exponent(Scanner *scanner, Numeral *numeral)
{
    Scanner next = *scanner;
    if (!take(&next, 'e') && !take(&next, 'E'))
        return;
    bool negative = take_sign(&next) == SIGN_MINUS;
    if (!is_digit(peek(&next)))
        return;
    int exponent = 0;
    for (; is_digit(peek(&next)); next.at++)
        exponent = SMOTE_MIN(exponent * 10 + (*next.at - '0'), LARGEST_EXPONENT);
    numeral->exponent_letter = *scanner->at;
    numeral->exponent = negative ? -exponent : exponent;
    *scanner = next;
}

/* Takes a sign, an opening bracket and a currency, in any order that people use. */
static void take_opening(Scanner *scanner, Numeral *numeral)
{
    numeral->sign = take(scanner, '(') ? SIGN_BRACKETS : take_sign(scanner);
    take_unit_before(scanner, numeral);
    if (numeral->sign == SIGN_NONE && numeral->unit.size > 0) {
        Sign sign = take(scanner, '(') ? SIGN_BRACKETS : take_sign(scanner);
        numeral->sign = sign == SIGN_MINUS ? SIGN_INNER_MINUS : sign;
    }
}

static bool take_numeral(Scanner *scanner, Numeral *numeral)
{
    take_opening(scanner, numeral);
    if (!take_digits_and_marks(scanner, numeral)) {
        /* Accountants write zero as "$ -". */
        bool is_zero = numeral->sign == SIGN_INNER_MINUS;
        numeral->sign = SIGN_NONE;
        return is_zero;
    }
    take_exponent(scanner, numeral);
    if (numeral->unit.size == 0 && !take_unit_after(scanner, numeral))
        return false;
    if (numeral->sign == SIGN_NONE && take(scanner, '-'))
        numeral->sign = SIGN_TRAILING_MINUS;
    return numeral->sign != SIGN_BRACKETS || take(scanner, ')');
}

bool numeral_parse(SmoteValue text, Numeral *numeral)
{
    static const Numeral EMPTY;
    *numeral = EMPTY;
    Scanner scanner = scanner_of(text);
    if (!take_numeral(&scanner, numeral) || scanner.at != scanner.end)
        return false;
    /* Last, so that most text that is no number is spared the lists. */
    numeral->unit_kind = numeral->unit.size > 0 ? kind_of_unit(numeral) : UNIT_NONE;
    return numeral->unit.size == 0 || numeral->unit_kind != UNIT_NONE;
}

/* Values */

bool numeral_has_fraction(const Numeral *numeral, DecimalMark mark)
{
    int64_t place = (int64_t)numeral->exponent - numeral_decimals(numeral, mark);
    for (const char *at = numeral->digits_end; at > numeral->digits && place < 0; at--) {
        if (is_digit(at[-1]) && at[-1] != '0')
            return true;
        place += is_digit(at[-1]);
    }
    return false;
}

/* The magnitude of a numeral that is too long or too large to convert exactly by hand. */
static double convert_with_libc(const SmoteJob *job, const Numeral *numeral, int64_t exponent)
{
    char plain[SIGNIFICANT_DIGITS + 2 + SMOTE_NUMBER_CAPACITY] = "0";
    size_t size = 1;
    for (const char *at = numeral->digits; at < numeral->digits_end; at++) {
        if (!is_digit(*at) || (size == 1 && *at == '0'))
            continue;
        if (size <= SIGNIFICANT_DIGITS)
            plain[size++] = *at;
        else
            exponent++;
    }
    plain[size++] = 'e';
    smote_print_integer(exponent, plain + size);
    return smote_parse_real(job, plain);
}

SmoteValue numeral_value(const SmoteJob *job, const Numeral *numeral, DecimalMark mark)
{
    uint64_t digits = 0;
    size_t count = 0;
    for (const char *at = numeral->digits; at < numeral->digits_end; at++) {
        if (is_digit(*at)) {
            digits = digits * 10 + (uint64_t)(*at - '0');
            count += count > 0 || *at != '0';
        }
    }
    bool negative = numeral->sign >= SIGN_MINUS, fits = count <= INTEGER_DIGITS;
    if (fits && numeral_is_integer(numeral, mark) && digits <= (uint64_t)INT64_MAX + negative)
        return smote_integer((int64_t)(negative ? -digits : digits));

    /* One operation on two exact doubles rounds just as reading a decimal does. */
    int64_t exponent = (int64_t)numeral->exponent - numeral_decimals(numeral, mark);
    double magnitude;
    if (!fits || digits > UINT64_C(1) << 53 || llabs(exponent) > LARGEST_EXACT_POWER)
        magnitude = convert_with_libc(job, numeral, exponent);
    else if (exponent < 0)
        magnitude = (double)digits / POWERS_OF_TEN[-exponent];
    else
        magnitude = (double)digits * POWERS_OF_TEN[exponent];
    return smote_real(negative ? -magnitude : magnitude);
}
