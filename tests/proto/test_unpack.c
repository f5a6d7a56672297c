#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/codec/json.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "tests/support/suite.h"

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

/* Reads from a copy of the exact size, so that the sanitizer sees any read past the end. */
static enum unpack_result unpack_copy(struct text bytes, size_t items_max)
{
    char *copy = memory_resize(memory_copy(bytes.data, bytes.size), bytes.size + !bytes.size, 1);
    struct arena arena = {0};
    struct value value;
    enum unpack_result result =
        unpack_value(&(struct text){copy, bytes.size}, items_max, &arena, &value);
    arena_free(&arena);
    free(copy);
    return result;
}

static const struct {
    struct text bytes;
    enum value_type type;
    const char *json;
} values[] = {
    {BYTES("\x7f"), VALUE_UNSIGNED, "127"},
    {BYTES("\xcc\xff"), VALUE_UNSIGNED, "255"},
    {BYTES("\xcd\xff\xfe"), VALUE_UNSIGNED, "65534"},
    {BYTES("\xce\xff\xff\xff\xfe"), VALUE_UNSIGNED, "4294967294"},
    {BYTES("\xcf\xff\xff\xff\xff\xff\xff\xff\xfe"), VALUE_UNSIGNED, "18446744073709551614"},
    {BYTES("\xe0"), VALUE_NEGATIVE, "-32"},
    {BYTES("\xd0\x80"), VALUE_NEGATIVE, "-128"},
    {BYTES("\xd0\x05"), VALUE_UNSIGNED, "5"},
    {BYTES("\xd1\x80\x00"), VALUE_NEGATIVE, "-32768"},
    {BYTES("\xd2\x80\x00\x00\x00"), VALUE_NEGATIVE, "-2147483648"},
    {BYTES("\xd3\x80\x00\x00\x00\x00\x00\x00\x00"), VALUE_NEGATIVE, "-9223372036854775808"},
    {BYTES("\xd3\x00\x00\x00\x00\x00\x00\x00\x00"), VALUE_UNSIGNED, "0"},
    {BYTES("\xca\xbf\xc0\x00\x00"), VALUE_REAL, "-1.5"},
    {BYTES("\xcb\x3f\xb9\x99\x99\x99\x99\x99\x9a"), VALUE_REAL, "0.1"},
    {BYTES("\xc0"), VALUE_NIL, "null"},
    {BYTES("\xc2"), VALUE_BOOL, "false"},
    {BYTES("\xc3"), VALUE_BOOL, "true"},
    {BYTES("\xa0"), VALUE_TEXT, "\"\""},
    {BYTES("\xd9\x02hi"), VALUE_TEXT, "\"hi\""},
    {BYTES("\xda\x00\x02hi"), VALUE_TEXT, "\"hi\""},
    {BYTES("\xdb\x00\x00\x00\x02hi"), VALUE_TEXT, "\"hi\""},
    {BYTES("\xc4\x02hi"), VALUE_BYTES, "null"},
    {BYTES("\xd4\x01x"), VALUE_BYTES, "null"},
    {BYTES("\xc9\x00\x00\x00\x02\x01hi"), VALUE_BYTES, "null"},
    {BYTES("\xdc\x00\x02\x90\x80"), VALUE_LIST, "[[],{}]"},
    {BYTES("\xdd\x00\x00\x00\x01\x01"), VALUE_LIST, "[1]"},
    {BYTES("\xde\x00\x01\xa1k\x92\x01\xa1v"), VALUE_MAP, "{\"k\":[1,\"v\"]}"},
    {BYTES("\xdf\x00\x00\x00\x02\xa1k\x81\xa1m\xcd\x01\x00\xa1n\x91\xc3"), VALUE_MAP,
     "{\"k\":{\"m\":256},\"n\":[true]}"},
};

static void read_as_written(struct text *bytes, int row)
{
    struct arena arena = {0};
    struct buffer json = {0};
    struct value value;
    ck_assert_int_eq(unpack_value(bytes, 100, &arena, &value), UNPACK_OK);
    ck_assert_int_eq(value.type, values[row].type);
    json_append(&json, &value);
    ck_assert_str_eq(buffer_string(&json), values[row].json);
    buffer_free(&json);
    arena_free(&arena);
}

START_TEST(every_type_is_read_and_packed_again)
{
    struct arena arena = {0};
    struct text bytes = values[_i].bytes;
    struct value value;
    ck_assert_int_eq(unpack_value(&bytes, 100, &arena, &value), UNPACK_OK);
    struct buffer twice = {0};
    buffer_append_text(&twice, values[_i].bytes);
    pack_value(&twice, &value);
    bytes = buffer_text(&twice);
    read_as_written(&bytes, _i);
    read_as_written(&bytes, _i);
    ck_assert_uint_eq(bytes.size, 0);
    buffer_free(&twice);
    arena_free(&arena);
}
END_TEST

START_TEST(a_cut_at_any_byte_is_malformed)
{
    for (size_t size = 0; size < values[_i].bytes.size; size++)
        ck_assert_int_eq(unpack_copy((struct text){values[_i].bytes.data, size}, 100),
                         UNPACK_MALFORMED);
}
END_TEST

static const struct text lies[] = {
    BYTES("\xdd\xff\xff\xff\xff"),      BYTES("\xdf\xff\xff\xff\xff"),
    BYTES("\xdf\x80\x00\x00\x00"),      BYTES("\xdc\xff\xff\x01"),
    BYTES("\xdb\xff\xff\xff\xffxy"),    BYTES("\xc6\xff\xff\xff\xffxy"),
    BYTES("\xc9\xff\xff\xff\xff\x01x"), BYTES("\xc1"),
};

START_TEST(a_lying_header_takes_no_room)
{
    struct arena arena = {0};
    struct text bytes = lies[_i];
    struct value value;
    ck_assert_int_eq(unpack_value(&bytes, SIZE_MAX, &arena, &value), UNPACK_MALFORMED);
    ck_assert_ptr_null(arena.blocks);
    ck_assert_uint_eq(bytes.size, lies[_i].size);
}
END_TEST

static const struct {
    struct text opening, core;
    size_t levels;
    enum unpack_result result;
} nests[] = {
    {BYTES("\x91"), BYTES("\x01"), 16, UNPACK_OK},
    {BYTES("\x91"), BYTES("\x01"), 17, UNPACK_TOO_DEEP},
    {BYTES("\x91"), BYTES("\x90"), 15, UNPACK_OK},
    {BYTES("\x91"), BYTES("\x90"), 16, UNPACK_TOO_DEEP},
    {BYTES("\x81\xa1k"), BYTES("\x01"), 16, UNPACK_OK},
    {BYTES("\x81\xa1k"), BYTES("\x01"), 17, UNPACK_TOO_DEEP},
    {BYTES("\x92\x91\x01"), BYTES("\x01"), 15, UNPACK_OK},
    {BYTES("\x91"), BYTES("\x01"), 100000, UNPACK_TOO_DEEP},
};

START_TEST(nesting_stops_at_sixteen)
{
    struct buffer bytes = {0};
    for (size_t i = 0; i < nests[_i].levels; i++)
        buffer_append_text(&bytes, nests[_i].opening);
    buffer_append_text(&bytes, nests[_i].core);
    ck_assert_int_eq(unpack_copy(buffer_text(&bytes), UNPACK_ITEMS_MAX), nests[_i].result);
    buffer_free(&bytes);
}
END_TEST

START_TEST(the_budget_counts_every_item_key_and_value)
{
    struct text seven = TEXT("\x92\x93\x01\x02\x03\x81\xa1k\x04");
    ck_assert_int_eq(unpack_copy(seven, 7), UNPACK_OK);
    ck_assert_int_eq(unpack_copy(seven, 6), UNPACK_TOO_MANY);
    /* Each list alone would fit in the bytes, but not all three. */
    ck_assert_int_eq(unpack_copy(TEXT("\x94\x94\x94\x01\x01\x01\x01"), 8), UNPACK_MALFORMED);
}
END_TEST

START_TEST(a_frame_begins_with_its_length)
{
    struct buffer out = {0};
    pack_nil(&out);
    size_t start = frame_begin(&out);
    struct pack_open map = pack_open_map(&out);
    pack_real(pack_key(&map, "x"), 1.5);
    pack_close(&map);
    frame_end(&out, start);
    ck_assert(
        text_equal(buffer_text(&out), TEXT("\xc0\0\0\0\x0c\xdf\0\0\0\x01\xa1x\xca\x3f\xc0\0\0")));
    ck_assert_uint_eq(frame_body_size(out.data + start), 12);
    ck_assert_uint_eq(frame_body_size("\xff\xff\xff\xfe"), 4294967294);
    buffer_free(&out);
}
END_TEST

TEST_CASE(unpack)
{
    ADD_TABLE_TEST(tests, every_type_is_read_and_packed_again, values);
    ADD_TABLE_TEST(tests, a_cut_at_any_byte_is_malformed, values);
    ADD_TABLE_TEST(tests, a_lying_header_takes_no_room, lies);
    ADD_TABLE_TEST(tests, nesting_stops_at_sixteen, nests);
    tcase_add_test(tests, the_budget_counts_every_item_key_and_value);
    tcase_add_test(tests, a_frame_begins_with_its_length);
}
