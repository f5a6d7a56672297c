/* JSON requests, one to a line. */
#include "lib/formats/json.h"

#include "tests/fuzz/stage.h"
#include "tests/fuzz/target.h"

static void take_request(struct stage *stage, struct text line)
{
    struct arena arena = {0};
    struct buffer written = {0};
    struct value request;
    struct json_error error;
    if (json_parse(line, &arena, &request, &error)) {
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
