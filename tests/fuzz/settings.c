/* Daemon files. */
#include "daemon/settings/settings.h"

#include "lib/base/file.h"
#include "tests/fuzz/target.h"

/* Linked in place of the real one, so that a made-up path reads nothing from this machine. */
bool file_read(const char *path, size_t limit_bytes, struct buffer *contents,
               struct problems *problems)
{
    (void)limit_bytes;
    problems->file = path;
    buffer_format(contents, "https://example.test%s\r\n", path);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct problems problems = {0};
    /* The seeds name one another as their secret files, which must exist. */
    struct settings *settings =
        settings_parse((struct text){(const char *)data, size}, SEEDS "/picket.yaml", &problems);
    require_verdict(settings != NULL, &problems);
    if (settings) {
        (void)settings_find_world(settings, "everon-1");
        for (size_t i = 0; i < settings->token_count; i++)
            REQUIRE(strlen(settings->tokens[i].secret) >= SETTINGS_TOKEN_CHARACTERS_MIN,
                    "a short token was accepted");
    }
    settings_free(settings);
    problems_free(&problems);
    return 0;
}
