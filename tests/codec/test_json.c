#include "lib/codec/json.h"
#include "tests/support/suite.h"

static const struct {
    const char *source, *printed;
} documents[] = {
    {" { \"a\" : [ 1, -2, 0.1, true, null, {} ] } ", "{\"a\":[1,-2,0.1,true,null,{}]}"},
    {"[76561198000000001,18446744073709551615,-9223372036854775808]",
     "[76561198000000001,18446744073709551615,-9223372036854775808]"},
    {"\xef\xbb\xbf[]", "[]"},
    {"\"a\\u0000\\n\\\"\\u00e9\"", "\"a\\u0000\\n\\\"\xc3\xa9\""},
    {"42", "42"},
    {"[1e999]", "[null]"},
    {"[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]", "[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]"},
};

START_TEST(documents_survive_reading_and_printing)
{
    struct arena arena = {0};
    struct buffer out = {0};
    struct value value;
    struct json_error error;
    ck_assert(json_parse(text_of(documents[_i].source), &arena, &value, &error));
    json_append(&out, &value);
    ck_assert_str_eq(buffer_string(&out), documents[_i].printed);
    buffer_free(&out);
    arena_free(&arena);
}
END_TEST

static const struct {
    const char *source;
    uint32_t line;
    bool too_deep;
} faults[] = {
    {"", 1, false},          {"{\"a\":\n[1,\n2", 3, false},
    {"[1,\n\nx]", 3, false}, {"{}\n{}", 2, false},
    {"[NaN]", 1, false},     {"\n[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]", 2, true},
};

START_TEST(faults_are_located)
{
    struct arena arena = {0};
    struct value value;
    struct json_error error;
    ck_assert(!json_parse(text_of(faults[_i].source), &arena, &value, &error));
    ck_assert_uint_eq(error.place.line, faults[_i].line);
    ck_assert_int_eq(error.too_deep, faults[_i].too_deep);
    ck_assert_str_ne(error.cause, "");
    arena_free(&arena);
}
END_TEST

static bool note_member(void *notes, struct text key, const struct value *value)
{
    buffer_format(notes, "%.*s@%u:%u=", TEXT_ARGS(key), value->place.line, value->place.column);
    json_append(notes, value);
    buffer_append_text(notes, TEXT(" "));
    return true;
}

START_TEST(a_stream_gives_the_same_members_however_it_is_cut)
{
    struct text source =
        TEXT("{\"a\":\"text\",\n\"b\":[[1,2],{\"c\":[]}],\"d\":[],\n\"e\":{\"f\":1}}");
    struct buffer notes = {0};
    struct json_error error;
    struct json_stream *stream = json_stream_new(note_member, &notes);
    for (size_t at = 0; at < source.size; at += (size_t)_i) {
        size_t size = source.size - at < (size_t)_i ? source.size - at : (size_t)_i;
        ck_assert(json_stream_feed(stream, (struct text){source.data + at, size}, &error));
    }
    ck_assert(json_stream_feed(stream, (struct text){0}, &error));
    ck_assert_str_eq(buffer_string(&notes),
                     "a@1:11=\"text\" b@2:6=[1,2] b@2:12={\"c\":[]} e@3:5={\"f\":1} ");
    json_stream_free(stream);
    buffer_free(&notes);
}
END_TEST

TEST_CASE(json)
{
    ADD_TABLE_TEST(tests, documents_survive_reading_and_printing, documents);
    ADD_TABLE_TEST(tests, faults_are_located, faults);
    tcase_add_loop_test(tests, a_stream_gives_the_same_members_however_it_is_cut, 1, 8);
}
