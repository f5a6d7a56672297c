#include "lib/codec/decimal.h"

#include <float.h>
#include <math.h>

enum { DIGITS_MAX = 19 };

__extension__ typedef unsigned __int128 wide;

static uint64_t power_of_ten(int exponent)
{
    uint64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* The double nearest to the quotient. The divisor is a power of ten up to 10^18. */
static double divide(uint64_t dividend, uint64_t divisor)
{
    if (dividend <= 1ULL << DBL_MANT_DIG)
        return (double)dividend / (double)divisor; /* both are exact, so it rounds once */
    /* The quotient has 58 bits or more; the last says whether it is exact, which settles ties. */
    wide shifted = (wide)dividend << 64;
    wide quotient = shifted / divisor;
    return (double)(quotient | (quotient * divisor != shifted)) * 0x1p-64;
}

bool decimal_read(struct text digits, struct value *value)
{
    bool is_negative = digits.data[0] == '-';
    uint64_t whole = 0;
    size_t point = 0;
    for (size_t i = is_negative; i < digits.size; i++) {
        unsigned digit = (unsigned)digits.data[i] - '0';
        if (digit <= 9)
            whole = 10 * whole + digit;
        else if (digits.data[i] == '.')
            point = i;
        else
            return false;
    }
    if (digits.size - is_negative - (point > 0) > DIGITS_MAX)
        return false;
    if (point) {
        double real = divide(whole, power_of_ten((int)(digits.size - point - 1)));
        *value = (struct value){.type = VALUE_REAL, .real = is_negative ? -real : real};
    } else if (!is_negative || whole == 0) {
        *value = (struct value){.type = VALUE_UNSIGNED, .natural = whole};
    } else if (whole - 1 <= INT64_MAX) {
        *value = (struct value){.type = VALUE_NEGATIVE, .negative = -(int64_t)(whole - 1) - 1};
    } else {
        return false;
    }
    return true;
}

/* Appends `scaled` / 10^`decimals`, without zeros at the end of the fraction. */
static void append_scaled(struct buffer *out, uint64_t scaled, int decimals)
{
    for (; decimals > 0 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    char text[24];
    char *start = text + sizeof text;
    for (int written = 0; scaled || written <= decimals; written++, scaled /= 10) {
        if (written == decimals && written > 0)
            *--start = '.';
        *--start = (char)('0' + scaled % 10);
    }
    buffer_append(out, start, (size_t)(text + sizeof text - start));
}

void decimal_append_natural(struct buffer *out, uint64_t natural)
{
    append_scaled(out, natural, 0);
}

/* The magnitude times 10^`decimals`, rounded as printf() does: a tie goes to the even one. */
static uint64_t scale(double magnitude, int decimals)
{
    int exponent = 0;
    uint64_t mantissa = (uint64_t)ldexp(frexp(magnitude, &exponent), DBL_MANT_DIG);
    int shift = DBL_MANT_DIG - exponent;
    wide exact = (wide)mantissa * power_of_ten(decimals);
    wide below_half = ((wide)1 << (shift - 1)) - 1;
    return (uint64_t)((exact + below_half + (exact >> shift & 1)) >> shift);
}

void decimal_append_real(struct buffer *out, double real)
{
    double magnitude = fabs(real);
    if (!(magnitude >= 0.1 && magnitude < 1e14)) {
        buffer_append_number(out, real);
        return;
    }
    int decimals = DBL_DIG;
    for (uint64_t whole = (uint64_t)magnitude; whole; whole /= 10)
        decimals--;
    /* Two more digits at most, and it reads back the same. */
    uint64_t scaled = scale(magnitude, decimals);
    while (divide(scaled, power_of_ten(decimals)) != magnitude)
        scaled = scale(magnitude, ++decimals);
    if (real < 0)
        buffer_append_text(out, TEXT("-"));
    append_scaled(out, scaled, decimals);
}
