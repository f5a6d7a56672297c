#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/codec/decimal.h"
#include "tests/support/suite.h"

enum { TRIALS = 100000 };

static void compare_reading(const char *digits)
{
    struct value value;
    double expected = strtod(digits, NULL);
    if (!decimal_read(text_of(digits), &value) || value.type != VALUE_REAL ||
        value.real != expected || signbit(value.real) != signbit(expected))
        ck_abort_msg("%s was not read as %a", digits, expected);
}

START_TEST(reading_agrees_with_the_c_library)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        char digits[32] = "-";
        int count = 2 + i % 18;
        int point = 1 + (int)(random_bits(&seed) % (unsigned)(count - 1));
        for (int at = 0; at <= count; at++)
            digits[1 + at] = (char)(at == point ? '.' : '0' + random_bits(&seed) % 10);
        compare_reading(digits + random_bits(&seed) % 2);
    }
    static const char *const edges[] = {
        "-0.0",
        "9007199254740993.0", /* a tie that rounds down, a hair above it, and a tie that rounds up
                               */
        "9007199254740993.001",
        "9007199254740995.0",
        "0.009007199254740993",
        "999999999999999999.9",
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        compare_reading(edges[i]);
}
END_TEST

START_TEST(what_it_cannot_read_exactly_is_left_alone)
{
    static const char *const numbers[] = {"1e3", "1.5E-3", "18446744073709551615",
                                          "-9223372036854775809", "0.1234567890123456789"};
    struct value value;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ck_assert_msg(!decimal_read(text_of(numbers[i]), &value), "%s", numbers[i]);
}
END_TEST

static void compare_writing(double real)
{
    struct buffer ours = {0};
    struct buffer expected = {0};
    decimal_append_real(&ours, real);
    buffer_append_number(&expected, real);
    if (!text_equal(buffer_text(&ours), buffer_text(&expected)))
        ck_abort_msg("%s was written as %s", buffer_string(&expected), buffer_string(&ours));
    buffer_free(&ours);
    buffer_free(&expected);
}

START_TEST(writing_agrees_with_the_c_library)
{
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS / 2; i++) {
        /* Short mantissas give the ties. */
        double fraction = ldexp((double)(random_bits(&seed) >> (11 + i % 53)), i % 53 - 53);
        compare_writing(ldexp(i % 2 ? fraction : -fraction, (int)(random_bits(&seed) % 60) - 6));
        compare_writing((double)(random_bits(&seed) % 100000000) / pow(10, i % 9));
    }
    for (int exponent = -8; exponent < 60; exponent++) {
        double edges[] = {ldexp(1, exponent), pow(10, exponent)};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            compare_writing(edges[i]);
            compare_writing(nextafter(edges[i], 0));
            compare_writing(nextafter(edges[i], INFINITY));
        }
    }
}
END_TEST

TEST_CASE(decimal)
{
    tcase_add_test(tests, reading_agrees_with_the_c_library);
    tcase_add_test(tests, what_it_cannot_read_exactly_is_left_alone);
    tcase_add_test(tests, writing_agrees_with_the_c_library);
}
