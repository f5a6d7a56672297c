/* The bodies of msgpack frames, one after another. Their lengths are left out, for hardly any
 * mutation would keep those right. */
#include "proto/rows_decode.h"
#include "tests/fuzz/stage.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct stage *stage = stage_new();
    struct text bytes = {(const char *)data, size};
    struct arena arena = {0};
    struct value request;
    while (rows_unpack_request(&bytes, &arena, &request) == UNPACK_OK) {
        stage_request(stage, &request);
        /* Freed, so that the sanitizer sees whatever still borrows from it. */
        arena_free(&arena);
    }
    arena_free(&arena);
    stage_finish(stage);
    return 0;
}
