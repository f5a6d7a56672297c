#include "lib/base/buffer.h"
#include "tests/support/suite.h"

static const struct {
    const char *raw, *shown;
} printable[] = {
    {"Hind \xc3\xa9", "Hind \xc3\xa9"},
    {"a\nb\x1b[2J", "a\\x0ab\\x1b[2J"},
    {"\xff\xc3", "\\xff\\xc3"},
    {"\xc2\x9b\xe2\x80\xa8", "\\u009b\\u2028"},
};

START_TEST(printable_text_drives_nothing)
{
    struct buffer out = {0};
    text_append_printable(&out, text_of(printable[_i].raw));
    ck_assert_str_eq(buffer_string(&out), printable[_i].shown);
    buffer_free(&out);
}
END_TEST

static const struct {
    double number;
    const char *digits;
} numbers[] = {{0.1, "0.1"}, {-5, "-5"}, {0.1 + 0.2, "0.30000000000000004"}, {1e9, "1000000000"}};

START_TEST(numbers_are_short_and_exact)
{
    struct buffer out = {0};
    buffer_append_number(&out, numbers[_i].number);
    ck_assert_str_eq(buffer_string(&out), numbers[_i].digits);
    buffer_free(&out);
}
END_TEST

TEST_CASE(text)
{
    ADD_TABLE_TEST(tests, printable_text_drives_nothing, printable);
    ADD_TABLE_TEST(tests, numbers_are_short_and_exact, numbers);
}
