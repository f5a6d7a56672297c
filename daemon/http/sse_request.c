#include "daemon/http/sse_request.h"

#include <errno.h>
#include <stdlib.h>

/* `worlds=a,b` lists names. `world=a,b` is one name, commas and all. Either may be repeated. */
static const struct filter_keys {
    const char *many, *one;
} filters[] = {{"worlds", "world"},
               {"zones", "zone"},
               {"owners", "owner"},
               {"entities", "entity"},
               {"types", "type"}};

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

static void read_filter(const struct client *client, const struct filter_keys *keys,
                        struct arena *arena, struct value *request)
{
    struct gathering gathering = {.keys = keys};
    MHD_get_connection_values(client->connection, MHD_GET_ARGUMENT_KIND, gather, &gathering);
    if (gathering.names.count) {
        struct value list = value_new_list(arena, gathering.names.count);
        memcpy(list.items, gathering.names.items, list.count * sizeof *list.items);
        value_put(request, keys->many, list);
    }
    free(gathering.names.items);
}

/* The header goes first: a browser that reconnects sends it with the URL that it began with. */
static bool read_cursor(const struct client *client, struct value *request, struct refusal *refusal)
{
    const char *last_id = client_header(client, "Last-Event-ID");
    bool has_last_id = last_id && *last_id;
    const char *cursor = has_last_id ? last_id : client_parameter(client, "after");
    if (!cursor || !*cursor)
        return true;
    const char *colon = strrchr(cursor, ':');
    const char *digits = colon ? colon + 1 : cursor;
    errno = 0;
    uint64_t after = strtoull(digits, NULL, 10);
    if (errno || !*digits || digits[strspn(digits, "0123456789")])
        return refuse(refusal, CODE_BAD_REQUEST, "%s must be a seq, or journal:seq",
                      has_last_id ? "Last-Event-ID" : "after");
    struct text journal = colon ? (struct text){cursor, (size_t)(colon - cursor)}
                                : text_of(client_parameter(client, "journal"));
    value_put(request, "after", value_of_natural(after));
    if (journal.size)
        value_put(request, "journal", value_of_text(journal));
    return true;
}

bool sse_request_read(const struct client *client, struct arena *arena, struct value *request,
                      struct refusal *refusal)
{
    *request = value_new_map(arena, COUNT_OF(filters) + 2);
    request->count = 0;
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        read_filter(client, &filters[i], arena, request);
    return read_cursor(client, request, refusal);
}
