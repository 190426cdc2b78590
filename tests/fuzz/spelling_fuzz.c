/* A plain number is what strtod() takes for one, and a number in any spelling reads back. */
#include <math.h>
#include <stdlib.h>

#include "support.h"
#include "support/random.h"
#include "value/common_spellings.h"
#include "value/meaning.h"
#include "value/spelling.h"

static bool is_decimal(const char *text)
{
    char *end;
    strtod(text, &end);
    return *text && !*end && !strpbrk(text, "xXnN");
}

static void check_plain(SmoteJob *job, const char *text)
{
    SmoteValue number = meaning_as(job, READ_AS_NUMBER, smote_string(text));
    double expected = strtod(text, NULL);
    REQUIRE(smote_is_number(number));
    if (number.type == SMOTE_INTEGER)
        REQUIRE(number.integer == strtoll(text, NULL, 10));
    else /* digits past the fortieth may tip a tie */
        REQUIRE(number.real == expected ||
                (strlen(text) > 40 && nextafter(number.real, expected) == expected));
}

static void check_printing(SmoteJob *job, SmoteValue number, const Numeral *like, DecimalMark mark)
{
    char text[SPELLING_CAPACITY];
    NumberFormat format = {.decimal = mark, .negative = SIGN_BRACKETS};
    if (!is_finite_number(number) || !numeral_print(number, like, &format, text))
        return;
    Numeral numeral;
    REQUIRE(numeral_parse(smote_string(text), &numeral) && numeral_allows(&numeral, mark));
    REQUIRE(smote_as_real(numeral_value(job, &numeral, mark)) == smote_as_real(number));
    REQUIRE(numeral.unit_kind == like->unit_kind);
}

static void check_common(double number, SmoteValue like, const Numeral *numeral)
{
    char common[SPELLING_CAPACITY], ordinary[SPELLING_CAPACITY];
    NumberFormat format = {.least_decimals = like.size % 3};
    if (common_decimal_print(number, like, &format, common))
        REQUIRE(numeral_print(smote_real(number), numeral, &format, ordinary) &&
                strcmp(common, ordinary) == 0);
}

static void check(SmoteJob *job, void *input)
{
    SmoteValue inner = trimmed(smote_string(input));
    REQUIRE(trimmed(inner).size == inner.size);
    const char *text = smote_format(job, "%.*s", (int)inner.size, inner.bytes);
    Parsed parsed;
    Spelling spelling = spelling_of(inner, &parsed);
    REQUIRE((spelling == SPELLS_NOTHING) == !*text);
    meaning_hash(job, meaning_as(job, READ_AS_ID, inner));
    if (is_decimal(text)) {
        REQUIRE(spelling == SPELLS_NUMBER && numeral_is_plain(&parsed.numeral));
        check_plain(job, text);
        check_common(-strtod(text, NULL) * 10, inner, &parsed.numeral);
    }
    for (DecimalMark mark = 0; mark < DECIMAL_MARK_COUNT && spelling == SPELLS_NUMBER; mark++) {
        if (!numeral_allows(&parsed.numeral, mark))
            continue;
        SmoteValue number = numeral_value(job, &parsed.numeral, mark);
        REQUIRE(numeral_has_fraction(&parsed.numeral, mark) ||
                rint(smote_as_real(number)) == smote_as_real(number));
        check_printing(job, number, &parsed.numeral, mark);
        check_printing(job, smote_real(smote_as_real(number) / -7), &parsed.numeral, mark);
        check_printing(job, smote_integer((int64_t)hash_bytes(0, text, inner.size)),
                       &parsed.numeral, mark);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* No zero follows these bytes, and one may be among them. */
    SmoteValue raw = trimmed(smote_bytes(SMOTE_TEXT, data, size));
    Parsed parsed;
    REQUIRE(spelling_of(raw, &parsed) < SPELLING_COUNT);
    value_folded_hash(raw);
    check_text(data, size, check);
    return 0;
}
