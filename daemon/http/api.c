#include "daemon/http/api.h"

#include "daemon/http/render.h"
#include "lib/formats/json.h"

/* Leaves room under 512,000 bytes for the rest of a reply, such as its rejected rows. */
enum { EVENT_BYTES_MAX = 480000 };

void api_answer(struct client *client)
{
    struct buffer json = {0};
    struct text packed = buffer_text(&client->call->bytes);
    render_value(&json, &packed, &client->http->reply_arena);
    buffer_free(&client->call->bytes);
    client_answer_json(client, client->call->refusal.code, &json);
}

static void on_reply(void *client)
{
    api_answer(client);
}

static const struct transport transport = {
    .on_reply = on_reply, .page_bytes = EVENT_BYTES_MAX, .weigh = render_weigh};

/* Some engines send a string's closing zero with it. */
static struct text trimmed(struct text body)
{
    while (body.size && strchr(" \t\r\n", body.data[body.size - 1]))
        body.size--;
    return body;
}

static bool read_request(struct text body, struct arena *arena, struct value *request,
                         struct refusal *refusal)
{
    struct json_error error;
    *request = (struct value){0};
    if (body.size && !json_parse(body, arena, request, &error))
        return refuse(refusal, error.too_deep ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
                      "line %u, column %u of the body: %s", error.place.line, error.place.column,
                      error.cause);
    /* Lua writes an empty table as null or as a list. */
    if (request->type == VALUE_NIL || (request->type == VALUE_LIST && request->count == 0))
        *request = value_new_map(arena, 0);
    return request->type == VALUE_MAP ||
           refuse(refusal, CODE_BAD_REQUEST, "the body must be a JSON object");
}

/* Takes the token out of the request, so that no op sees a second one. */
static bool log_in_by_body(struct client *client, struct value *request)
{
    struct value *token = (struct value *)value_find(request, "token");
    if (!value_is_given(token))
        return true;
    struct value given = *token;
    *token = (struct value){0};
    return client->has_token || (given.type == VALUE_TEXT && given.count == 0) ||
           client_log_in(client, value_text(&given));
}

void api_serve(struct client *client)
{
    struct arena *arena = &client->http->request_arena;
    struct value request;
    struct refusal refusal;
    if (!read_request(trimmed(buffer_text(&client->body)), arena, &request, &refusal)) {
        client_refuse(client, &refusal);
    } else if (log_in_by_body(client, &request)) {
        client->call = call_new(client->http->server, &transport, &client->access, client);
        call_start(client->call, text_of(client->path + strlen(API_PREFIX)), &request, arena);
    }
    arena_clear(arena);
}
