/* What we take for a number is what strtod() takes for one, and it reads back exactly. */
#include <math.h>
#include <stdlib.h>

#include "support.h"
#include "value/meaning.h"
#include "value/spelling.h"

static bool is_decimal(const char *text)
{
    char *end;
    strtod(text, &end);
    return *text && !*end && !strpbrk(text, "xX") && !strcasestr(text, "nan");
}

static void check_number(SmoteJob *job, const char *text)
{
    SmoteValue number = meaning_as(job, READ_AS_NUMBER, smote_string(text));
    REQUIRE(smote_is_number(number) && smote_as_real(number) == strtod(text, NULL));
    if (number.type == SMOTE_INTEGER)
        REQUIRE(number.integer == strtoll(text, NULL, 10));
    if (number.type == SMOTE_REAL && isfinite(number.real)) {
        char digits[SMOTE_NUMBER_CAPACITY];
        smote_print_real(number.real, digits);
        REQUIRE(strtod(digits, NULL) == number.real);
    }
}

static void check(SmoteJob *job, void *input)
{
    SmoteValue inner = trimmed(smote_string(input));
    REQUIRE(trimmed(inner).size == inner.size);
    const char *text = smote_format(job, "%.*s", (int)inner.size, inner.bytes);
    Spelling spelling = spelling_of(inner);
    REQUIRE((spelling == SPELLS_NOTHING) == !*text);
    REQUIRE(spells_number(spelling) == is_decimal(text));
    if (spelling == SPELLS_DRESSED_NUMBER)
        REQUIRE(strpbrk(text, "0123456789"));
    if (spelling == SPELLS_INTEGER || spelling == SPELLS_REAL)
        check_number(job, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* No zero follows these bytes, and one may be among them. */
    REQUIRE(spelling_of(trimmed(smote_bytes(SMOTE_TEXT, data, size))) < SPELLING_COUNT);
    check_text(data, size, check);
    return 0;
}
