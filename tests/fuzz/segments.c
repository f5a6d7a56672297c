/* The entries of a recorder's segment: read, played, written as lines, and rewritten by `forget`.
 * The input is what a segment holds uncompressed, since zstd's checksum would stop all else. */
#include "daemon/recorder/entry_playback.h"
#include "lib/codec/json.h"
#include "lib/recording/entry_line.h"
#include "lib/recording/segment_anonymise.h"
#include "tests/fuzz/target.h"

static size_t play(struct text frames)
{
    struct segment_reader reader = {.frames = frames};
    struct entry_playback player = {.options.kernel = kernel_find(NULL)};
    struct buffer json = {0};
    struct arena arena = {0};
    size_t count = 0;
    for (struct entry entry; segment_read(&reader, &entry); count++) {
        struct refusal refusal = {0};
        REQUIRE(entry_playback_apply(&player, &entry, &refusal) || refusal.message[0],
                "no cause is given");
        arena_clear(&arena);
        json.size = 0;
        struct value line = entry_to_line(&entry, TEXT("w"), &arena);
        json_append(&json, &line);
    }
    arena_free(&arena);
    buffer_free(&json);
    entry_playback_free(&player);
    segment_reader_free(&reader);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ZSTD_CCtx_s *compressor = NULL;
    struct buffer frames = {0};
    struct buffer renamed = {0};
    segment_compress(&compressor, (struct text){(const char *)data, size}, &frames);
    size_t count = play(buffer_text(&frames));
    segment_rename(buffer_text(&frames), &(struct id_renaming){TEXT("7"), TEXT("forgotten"), true},
                   &renamed);
    REQUIRE(play(buffer_text(&renamed)) == count, "rewriting changed the number of entries");
    segment_compressor_free(compressor);
    buffer_free(&frames);
    buffer_free(&renamed);
    return 0;
}
