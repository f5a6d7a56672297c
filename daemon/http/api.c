#include "daemon/http/api.h"

#include <stdlib.h>

#include "daemon/http/to_json.h"
#include "daemon/ops/dispatch.h"
#include "lib/codec/json.h"
#include "proto/json_fast_path.h"
#include "proto/rows_decode.h"

/* Leaves room under 512,000 bytes for the rest of a reply, such as its rejected rows. */
enum { EVENT_BYTES_MAX = 480000 };

/* A longer reply would keep other clients waiting while it became JSON. */
enum { CONVERTED_ON_LOOP_BYTES_MAX = 512 << 10 };

static void answer_with_json(struct http_connection *connection, struct buffer *json)
{
    http_connection_answer_json(connection, connection->call->refusal.code, json);
}

struct conversion {
    struct job job;
    struct http_task task;
    struct http_connection *connection; /* NULL once it has gone */
    struct buffer packed, json;
};

static void convert(struct job *job)
{
    struct conversion *conversion = CONTAINER_OF(job, struct conversion, job);
    to_json_append(&conversion->json, buffer_text(&conversion->packed));
    buffer_free(&conversion->packed);
}

static void on_converted(struct job *job)
{
    struct conversion *conversion = CONTAINER_OF(job, struct conversion, job);
    if (conversion->connection) {
        conversion->connection->task = NULL;
        answer_with_json(conversion->connection, &conversion->json);
    }
    buffer_free(&conversion->json);
    free(conversion);
}

static void abandon(struct http_task *task)
{
    CONTAINER_OF(task, struct conversion, task)->connection = NULL;
}

void api_answer(struct http_connection *connection)
{
    struct buffer *packed = &connection->call->bytes;
    if (packed->size <= CONVERTED_ON_LOOP_BYTES_MAX) {
        struct buffer json = {0};
        struct text rest = buffer_text(packed);
        to_json_value(&json, &rest, &connection->shared->reply_arena);
        buffer_free(packed);
        answer_with_json(connection, &json);
        return;
    }
    struct conversion *conversion = memory_new(1, sizeof *conversion);
    *conversion = (struct conversion){.job = {.run = convert, .done = on_converted},
                                      .task = {.release = abandon, .bytes = 2 * packed->size},
                                      .connection = connection,
                                      .packed = *packed};
    *packed = (struct buffer){0};
    connection->task = &conversion->task;
    http_connection_count_buffers(connection);
    worker_submit(connection->base.net->ops->background_worker, &conversion->job);
}

static void on_reply(void *connection)
{
    api_answer(connection);
}

static const struct transport transport = {
    .on_reply = on_reply, .page_bytes = EVENT_BYTES_MAX, .weigh = to_json_size};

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
        *request = value_new_map(arena);
    return request->type == VALUE_MAP ||
           refuse(refusal, CODE_BAD_REQUEST, "the body must be a JSON object");
}

static bool read_plain_batch(struct http_shared *shared, struct text body, struct value *request)
{
    return json_fast_path_to_msgpack(body, &shared->packed_request) &&
           rows_unpack_positions(buffer_text(&shared->packed_request), &shared->request_arena,
                                 request) == UNPACK_OK;
}

/* Takes the token out of the request, so that no op sees a second one. */
static bool log_in_by_body(struct http_connection *connection, struct value *request)
{
    struct value *token = (struct value *)value_find(request, "token");
    if (!value_is_given(token))
        return true;
    struct value given = *token;
    *token = (struct value){0};
    return connection->has_token || (given.type == VALUE_TEXT && given.count == 0) ||
           http_connection_log_in(connection, value_text(&given));
}

void api_serve(struct http_connection *connection)
{
    struct arena *arena = &connection->shared->request_arena;
    struct value request;
    struct refusal refusal;
    struct text op = text_of(connection->path + strlen(API_PREFIX));
    struct text body = trimmed(buffer_text(&connection->body));
    bool is_plain_batch =
        text_is(op, "positions") && read_plain_batch(connection->shared, body, &request);
    if (!is_plain_batch && !read_request(body, arena, &request, &refusal)) {
        http_connection_refuse(connection, &refusal);
    } else if (log_in_by_body(connection, &request)) {
        connection->call =
            call_new(connection->base.net->ops, &transport, &connection->base.client, connection);
        dispatch_request(connection->call, op, &request, arena,
                         is_plain_batch ? &connection->shared->packed_request : &connection->body);
    }
    arena_clear(arena);
}
