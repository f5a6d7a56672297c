/* JSON requests, one to a line. */
#include "lib/codec/json.h"

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "proto/json_fast_path.h"
#include "tests/fuzz/stage.h"
#include "tests/fuzz/target.h"

static void compare_fast_path(struct text line, const struct value *parsed, struct arena *arena)
{
    struct buffer packed = {0}, fast = {0}, slow = {0};
    if (json_fast_path_to_msgpack(line, &packed)) {
        struct text rest = buffer_text(&packed);
        struct value unpacked;
        REQUIRE(parsed && unpack_value(&rest, SIZE_MAX, arena, &unpacked) == UNPACK_OK,
                "the fast path took what is not JSON");
        pack_value(&fast, &unpacked);
        pack_value(&slow, parsed);
        REQUIRE(text_equal(buffer_text(&fast), buffer_text(&slow)), "the fast path differs");
    }
    buffer_free(&packed);
    buffer_free(&fast);
    buffer_free(&slow);
}

static void take_request(struct stage *stage, struct text line)
{
    struct arena arena = {0};
    struct buffer written = {0};
    struct value request;
    struct json_error error;
    bool is_json = json_parse(line, &arena, &request, &error);
    compare_fast_path(line, is_json ? &request : NULL, &arena);
    if (is_json) {
        stage_request(stage, &request);
        json_append(&written, &request);
        REQUIRE(json_parse(buffer_text(&written), &arena, &request, &error),
                "wrote JSON that cannot be read: %s", error.cause);
    }
    buffer_free(&written);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct stage *stage = stage_new();
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && data[end] != '\n')
            end++;
        take_request(stage, (struct text){(const char *)data + start, end - start});
    }
    stage_finish(stage);
    return 0;
}
