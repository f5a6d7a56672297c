#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/codec/pack.h"
#include "proto/json_fast_path.h"
#include "proto/rows_decode.h"
#include "tests/support/suite.h"

/* Returns whether the fast path takes the text. If so, the parser must give the same values. */
static bool agrees(struct text json)
{
    char *exact = memcpy(malloc(json.size + !json.size), json.data, json.size);
    struct buffer packed = {0}, fast = {0}, slow = {0};
    struct arena arena = {0};
    bool is_taken = json_fast_path_to_msgpack((struct text){exact, json.size}, &packed);
    if (is_taken) {
        struct value parsed, unpacked;
        struct text rest = buffer_text(&packed);
        ck_assert_msg(json_parse(json, &arena, &parsed, &(struct json_error){0}), "%.*s",
                      TEXT_ARGS(json));
        ck_assert(unpack_value(&rest, SIZE_MAX, &arena, &unpacked) == UNPACK_OK && rest.size == 0);
        pack_value(&fast, &unpacked);
        pack_value(&slow, &parsed);
        ck_assert_msg(text_equal(buffer_text(&fast), buffer_text(&slow)), "%.*s", TEXT_ARGS(json));
    }
    buffer_free(&packed);
    buffer_free(&fast);
    buffer_free(&slow);
    arena_free(&arena);
    free(exact);
    return is_taken;
}

static const char batch[] = "{\"world\": \"é\", \"full\":true, \"run\":null, \"x\":false, "
                            "\"gone\":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],\r\n"
                            "\"entities\":[[76561198000000001,\"red\",-12.5,0,1234.5678901234567,{"
                            "\"label\":\"\"}], [-7,{},-0.0,-0,0.1,[]]]}";

START_TEST(takes_what_games_write_and_leaves_the_rest)
{
    static const char *const others[] = {
        "",        "[1,]",  "[,1]",      "[1 2]",
        "{\"a\"}", "{1:2}", "[01]",      "[1.]",
        "[-]",     "[1e3]", "[\"\\n\"]", "[\"\n\"]",
        "[nul]",   "[1]]",  "[1}",       "[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]"};
    ck_assert(agrees(text_of(batch)));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        ck_assert_msg(!agrees(text_of(others[i])), "%s", others[i]);
}
END_TEST

START_TEST(agrees_with_the_parser_on_numbers_and_damaged_batches)
{
    static const char letters[] = "[]{},:\"\\.-e019 \n";
    uint64_t seed = 5;
    for (int round = 0; round < 3000; round++) {
        char text[sizeof batch];
        snprintf(text, sizeof text, "[%.*f]", (int)random_below(&seed, 14),
                 random_between(&seed, -1e4, 1e4));
        ck_assert(agrees(text_of(text)));
        memcpy(text, batch, sizeof batch);
        text[random_below(&seed, sizeof batch - 1)] =
            letters[random_below(&seed, sizeof letters - 1)];
        agrees(
            (struct text){text, round % 4 ? sizeof batch - 1 : random_below(&seed, sizeof batch)});
    }
}
END_TEST

TEST_CASE(json_fast_path)
{
    tcase_add_test(tests, takes_what_games_write_and_leaves_the_rest);
    tcase_add_test(tests, agrees_with_the_parser_on_numbers_and_damaged_batches);
}
