#include "daemon/settings/webhooks_url.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>

#include "lib/base/memory.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* Servers disagree on what the other characters mean, such as \, ; and a second %. */
static const char path_characters[] = LETTERS_AND_DIGITS "-._~/!$&'()*+,=:@";
static const char host_characters[] = LETTERS_AND_DIGITS "-._[]:";

struct url {
    const char *origin; /* scheme://host:port */
    const char *path;   /* decoded, with no dot segments */
    const char *whole;
};

/* NULL where there is none. */
static char *part_of(CURLU *parsed, CURLUPart part, unsigned flags, struct arena *arena)
{
    char *text = NULL;
    curl_url_get(parsed, part, &text, flags);
    char *copy = (char *)arena_copy(arena, text_of(text)).data;
    curl_free(text);
    return copy;
}

static bool consists_of(const char *text, const char *characters)
{
    return text && text[strspn(text, characters)] == '\0';
}

static bool is_plain_ascii(const char *text)
{
    while (*text > ' ' && *text < '\x7f' && *text != '\\')
        text++;
    return *text == '\0';
}

static bool has_encoded_slash(const char *path)
{
    return strstr(path, "%2f") || strstr(path, "%2F");
}

/* libcurl does the parsing, since it is libcurl that will connect. */
static bool read_parts(CURLU *parsed, const char *text, struct arena *arena, struct url *url)
{
    if (!is_plain_ascii(text) || curl_url_set(parsed, CURLUPART_URL, text, 0) != CURLUE_OK ||
        part_of(parsed, CURLUPART_USER, 0, arena) ||
        part_of(parsed, CURLUPART_PASSWORD, 0, arena) ||
        part_of(parsed, CURLUPART_ZONEID, 0, arena))
        return false;
    const char *scheme = part_of(parsed, CURLUPART_SCHEME, 0, arena);
    char *host = part_of(parsed, CURLUPART_HOST, 0, arena);
    const char *path = part_of(parsed, CURLUPART_PATH, CURLU_URLDECODE, arena);
    if (!(text_is(text_of(scheme), "http") || text_is(text_of(scheme), "https")) ||
        !consists_of(host, host_characters) || !consists_of(path, path_characters) ||
        strstr(path, "//") || has_encoded_slash(part_of(parsed, CURLUPART_PATH, 0, arena)))
        return false;
    for (char *letter = host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);

    char *origin = memory_format("%s://%s:%s", scheme, host,
                                 part_of(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT, arena));
    const char *query = part_of(parsed, CURLUPART_QUERY, 0, arena);
    /* Read again, so that dot segments which were encoded are taken out too. */
    char *decoded = memory_format("%s%s%s%s", origin, path, query ? "?" : "", query ? query : "");
    bool is_read = curl_url_set(parsed, CURLUPART_URL, decoded, 0) == CURLUE_OK;
    *url = (struct url){arena_copy(arena, text_of(origin)).data,
                        part_of(parsed, CURLUPART_PATH, 0, arena),
                        part_of(parsed, CURLUPART_URL, CURLU_NO_DEFAULT_PORT, arena)};
    free(origin);
    free(decoded);
    return is_read && url->path && url->whole;
}

static bool normalise(const char *text, struct arena *arena, struct url *url)
{
    CURLU *parsed = curl_url();
    bool is_read = parsed && read_parts(parsed, text, arena, url);
    curl_url_cleanup(parsed);
    return is_read;
}

static bool lies_under(const struct url *url, const struct url *prefix)
{
    size_t size = strlen(prefix->path);
    return strcmp(url->origin, prefix->origin) == 0 &&
           strncmp(url->path, prefix->path, size) == 0 &&
           (prefix->path[size - 1] == '/' || url->path[size] == '/' || url->path[size] == '\0');
}

const char *webhook_url_within(const char *url, const char *const *prefixes, size_t count,
                               struct arena *arena)
{
    struct arena scratch = {0};
    struct url normal = {0}, prefix;
    bool is_valid = normalise(url, &scratch, &normal), is_within = false;
    for (size_t i = 0; is_valid && !is_within && i < count; i++)
        is_within = normalise(prefixes[i], &scratch, &prefix) && lies_under(&normal, &prefix);
    const char *plain = is_within ? arena_copy(arena, text_of(normal.whole)).data : NULL;
    arena_free(&scratch);
    return plain;
}

bool webhook_url_is_valid_prefix(const char *prefix)
{
    struct arena scratch = {0};
    bool is_valid = !strpbrk(prefix, "*?#") && normalise(prefix, &scratch, &(struct url){0});
    arena_free(&scratch);
    return is_valid;
}
