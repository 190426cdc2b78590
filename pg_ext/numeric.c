/*
 * A numeric as a double or an integer, wherever that gives back the same value and scale. Going
 * through text instead would take most of a call's time. The layout is that of numeric's short form
 * on disk, which pg_upgrade relies on: a 16-bit header, then 16-bit digits in base 10,000.
 */
#include "codec.h"

#include <math.h>

#include "common/shortest_dec.h"

enum {
    FORM_MASK = 0xC000,
    SHORT_FORM = 0x8000,
    NEGATIVE = 0x2000,
    SCALE_SHIFT = 7,
    SCALE_MASK = 0x3F,
    WEIGHT_MASK = 0x7F, /* signed; the first digit counts 10,000 to this power */
    WEIGHT_SIGN = 0x40,

    BASE = 10000,
    BASE_DECIMALS = 4,
    MAX_DIGITS = 5,
    EXACT_FIGURES = 15, /* a double tells apart all decimals of this length */
    MAX_SCALE = 22      /* it holds no higher power of ten */
};

static const double POWERS_OF_TEN[MAX_SCALE + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

SmoteValue numeric_as_number(const Codec *codec, Datum datum)
{
    const struct varlena *stored = PG_DETOAST_DATUM_PACKED(datum);
    uint16 words[1 + MAX_DIGITS] = {0};
    int count = (int)(VARSIZE_ANY_EXHDR(stored) / sizeof *words) - 1;
    for (int i = 0; i <= count && i <= MAX_DIGITS; i++)
        memcpy(&words[i], VARDATA_ANY(stored) + i * sizeof *words, sizeof *words);
    int scale = words[0] >> SCALE_SHIFT & SCALE_MASK;
    int weight = ((words[0] & WEIGHT_MASK) ^ WEIGHT_SIGN) - WEIGHT_SIGN;
    if ((words[0] & FORM_MASK) != SHORT_FORM || count > MAX_DIGITS || scale > MAX_SCALE)
        return smote_null();

    /* The value times 10^scale. Each step is exact unless the result is past the limit. */
    double scaled = 0;
    for (int i = 0; i < count; i++) {
        int power = (weight - i) * BASE_DECIMALS + scale;
        if (power > MAX_SCALE)
            return smote_null();
        scaled +=
            power >= 0 ? words[1 + i] * POWERS_OF_TEN[power] : words[1 + i] / POWERS_OF_TEN[-power];
    }
    /* Without a declared scale, only text can tell 1.50 from 1.5. */
    if (scaled >= POWERS_OF_TEN[EXACT_FIGURES] ||
        (codec->typmod < 0 && scale > 0 && (int64)scaled % 10 == 0))
        return smote_null();
    scaled = words[0] & NEGATIVE ? -scaled : scaled;
    return scale == 0 ? smote_integer((int64)scaled) : smote_real(scaled / POWERS_OF_TEN[scale]);
}

static Datum make_numeric(bool negative, uint64 scaled, int scale)
{
    uint16 digits[MAX_DIGITS + 1]; /* the last comes first, and zeros at the end are left out */
    int count = 0, weight = -(scale / BASE_DECIMALS) - 1;
    uint64 rest = scaled;
    if (scale % BASE_DECIMALS) { /* the last digit is partly padding */
        uint32 used = (uint32)POWERS_OF_TEN[scale % BASE_DECIMALS];
        if (rest % used)
            digits[count++] = (uint16)(rest % used * (BASE / used));
        rest /= used;
    }
    for (; rest > 0; rest /= BASE, weight++)
        if (count > 0 || rest % BASE != 0)
            digits[count++] = (uint16)(rest % BASE);

    size_t size = VARHDRSZ + (1 + count) * sizeof(uint16);
    struct varlena *numeric = palloc(size);
    SET_VARSIZE(numeric, size);
    uint16 *word = (uint16 *)VARDATA(numeric);
    *word = (uint16)(SHORT_FORM | scale << SCALE_SHIFT);
    if (scaled > 0)
        *word |= (negative ? NEGATIVE : 0) | (weight & WEIGHT_MASK);
    while (count > 0)
        *++word = digits[--count];
    return PointerGetDatum(numeric);
}

/* With the fewest decimals that give the same double. */
static Datum shortest_numeric(double real)
{
    char text[DOUBLE_SHORTEST_DECIMAL_LEN];
    int length = double_to_shortest_decimal_bufn(fabs(real), text), scale = 0;
    uint64 scaled = 0;
    for (int i = 0; i < length; i++) {
        if (text[i] == '.')
            scale = length - i - 1;
        else if (text[i] > '9') /* an exponent, or not finite */
            return (Datum)0;
        else
            scaled = scaled * 10 + (uint64)(text[i] - '0');
    }
    return make_numeric(real < 0, scaled, scale);
}

Datum number_as_numeric(const Codec *codec, SmoteValue number)
{
    double real = smote_as_real(number), size = fabs(real);
    if (codec->typmod < 0)
        return size < POWERS_OF_TEN[EXACT_FIGURES] ? shortest_numeric(real) : (Datum)0;
    int scale = numeric_typmod_scale(codec->typmod);
    int precision = Min(numeric_typmod_precision(codec->typmod), EXACT_FIGURES);
    if (scale < 0 || scale > MAX_SCALE)
        return (Datum)0;
    double scaled = rint(size * POWERS_OF_TEN[scale]);
    bool is_exact = scaled < POWERS_OF_TEN[precision] && scaled / POWERS_OF_TEN[scale] == size;
    return is_exact ? make_numeric(real < 0, (uint64)scaled, scale) : (Datum)0;
}
