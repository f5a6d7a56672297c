#include "daemon/http/sse_request.h"

#include <errno.h>
#include <stdlib.h>

/* `worlds=a,b` lists names. `world=a,b` is one name, commas and all. Either may be repeated. */
static const struct filter_keys {
    const char *many, *one;
} filters[] = {{"worlds", "world"},    {"zones", "zone"}, {"owners", "owner"},
               {"entities", "entity"}, {"types", "type"}, {"relations", "relation"}};

struct gathering {
    const struct filter_keys *keys;
    ARRAY(struct value) names;
};

static enum MHD_Result gather(void *context, enum MHD_ValueKind kind, const char *key,
                              const char *names)
{
    (void)kind;
    struct gathering *gathering = context;
    bool is_many = strcmp(key, gathering->keys->many) == 0;
    if (!is_many && strcmp(key, gathering->keys->one) != 0)
        return MHD_YES;
    while (names && *names) {
        size_t size = strcspn(names, is_many ? "," : "");
        if (size)
            *ARRAY_ADD(&gathering->names) = value_of_text((struct text){names, size});
        names += size + (names[size] != '\0');
    }
    return MHD_YES;
}

static void read_filter(const struct http_connection *connection, const struct filter_keys *keys,
                        struct arena *arena, struct value *request)
{
    struct gathering gathering = {.keys = keys};
    MHD_get_connection_values(connection->library, MHD_GET_ARGUMENT_KIND, gather, &gathering);
    if (gathering.names.count) {
        struct value list = value_new_list(arena, gathering.names.count);
        memcpy(list.items, gathering.names.items, list.count * sizeof *list.items);
        value_put(request, keys->many, list);
    }
    free(gathering.names.items);
}

/* The header goes first: a browser that reconnects sends it with the URL that it began with. */
static bool read_cursor(const struct http_connection *connection, struct value *request,
                        struct refusal *refusal)
{
    const char *last_id = http_connection_header(connection, "Last-Event-ID");
    bool has_last_id = last_id && *last_id;
    const char *cursor = has_last_id ? last_id : http_connection_parameter(connection, "after");
    if (!cursor || !*cursor)
        return true;
    if (strcmp(cursor, "now") == 0) {
        value_put(request, "after", value_of_text(TEXT("now")));
        return true;
    }
    const char *colon = strrchr(cursor, ':');
    const char *digits = colon ? colon + 1 : cursor;
    errno = 0;
    uint64_t after = strtoull(digits, NULL, 10);
    if (errno || !*digits || digits[strspn(digits, "0123456789")])
        return refuse(refusal, CODE_BAD_REQUEST, "%s must be a seq, journal:seq or now",
                      has_last_id ? "Last-Event-ID" : "after");
    struct text journal = colon ? (struct text){cursor, (size_t)(colon - cursor)}
                                : text_of(http_connection_parameter(connection, "journal"));
    value_put(request, "after", value_of_natural(after));
    if (journal.size)
        value_put(request, "journal", value_of_text(journal));
    return true;
}

static bool is_read_elsewhere(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (strcmp(key, filters[i].many) == 0 || strcmp(key, filters[i].one) == 0)
            return true;
    return strcmp(key, "after") == 0 || strcmp(key, "journal") == 0;
}

/* Flags, and unknown parameters too, so that the op can tell a misspelt one. */
static enum MHD_Result pass_on(void *request, enum MHD_ValueKind kind, const char *key,
                               const char *given)
{
    (void)kind;
    struct text text = given ? text_of(given) : TEXT("true");
    bool is_true = text_is(text, "true") || text_is(text, "1");
    bool is_flag = is_true || text_is(text, "false") || text_is(text, "0");
    if (text.size && !is_read_elsewhere(key))
        value_put(request, key, is_flag ? value_of_bool(is_true) : value_of_text(text));
    return MHD_YES;
}

bool sse_request_read(const struct http_connection *connection, struct arena *arena,
                      struct value *request, struct refusal *refusal)
{
    *request = value_new_map(arena);
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        read_filter(connection, &filters[i], arena, request);
    MHD_get_connection_values(connection->library, MHD_GET_ARGUMENT_KIND, pass_on, request);
    return read_cursor(connection, request, refusal);
}
