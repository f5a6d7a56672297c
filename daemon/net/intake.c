#include "daemon/net/intake.h"

#include "daemon/net/budget.h"
#include "daemon/net/gate.h"
#include "daemon/net/stray.h"
#include "daemon/os/clock.h"
#include "proto/rows.h"

enum { ANONYMOUS_FRAME_BYTES_MAX = 4 << 10 };

/* How long one client's pipelined requests may keep the loop from the others. */
static const double turn_seconds = 0.005;

bool intake_is_open(const struct connection *connection)
{
    const struct store *store = &connection->tcp->server->store;
    bool has_replies_held = connection->outbox.group_count > 0;
    return !connection->is_in_call && !connection->is_leaving && !connection->is_at_gate &&
           !connection->stream.is_closed && list_is_empty(&connection->in_yielded) &&
           budget_allows_reply(connection) && !(has_replies_held && store_is_backed_up(store));
}

static void refuse_unpacked(struct connection *connection, enum unpack_result result)
{
    struct refusal refusal;
    if (result == UNPACK_TOO_DEEP)
        refuse(&refusal, CODE_TOO_LARGE, "a request may nest %d deep", VALUE_DEPTH_MAX);
    else if (result == UNPACK_TOO_MANY)
        refuse(&refusal, CODE_TOO_LARGE, "a request may hold %d values", UNPACK_ITEMS_MAX);
    else
        refuse(&refusal, CODE_BAD_REQUEST, "the frame is not exactly one msgpack value");
    call_refuse(connection->call, &refusal);
}

/* Takes a `hello`'s token through the gate before the op sees it. Returns whether it may. */
static bool screen_token(struct connection *connection, const struct value *token)
{
    struct sockaddr_storage peer = {0};
    struct access access;
    uv_tcp_getpeername(&connection->stream.socket, (struct sockaddr *)&peer, &(int){sizeof peer});
    enum gate_verdict verdict =
        gate_log_in(connection->tcp->server, (struct sockaddr *)&peer, value_text(token), &access);
    connection->is_at_gate = verdict == GATE_LATER;
    /* The feed has the first token's bounds, and must end when that token is withdrawn. */
    if (verdict == GATE_RIGHT && connection->feed && access.token != connection->access.token) {
        struct refusal refusal;
        refuse(&refusal, CODE_UNAUTHORIZED, "a subscriber cannot change its token");
        connection_dismiss(connection, &refusal);
        return false;
    }
    return !connection->is_at_gate;
}

static void serve_request(struct connection *connection, const struct value *request)
{
    struct text op = value_text(value_find(request, "op"));
    const struct value *token = text_equal(op, TEXT("hello")) ? value_find(request, "token") : NULL;
    if (value_is_given(token) && !screen_token(connection, token))
        return;
    connection->is_in_call = true;
    call_start(connection->call, op, request, &connection->tcp->request_arena);
}

/* Returns false if the frame has to be served again later. */
static bool serve_frame(struct connection *connection, struct text body)
{
    struct arena *arena = &connection->tcp->request_arena;
    struct value request = {0};
    enum unpack_result result = rows_unpack_request(&body, arena, &request);
    if (result == UNPACK_OK && body.size == 0)
        serve_request(connection, &request);
    else
        refuse_unpacked(connection, result);
    arena_clear(arena);
    if (connection->access.rights && !connection->is_leaving) {
        connection->waiting_since = 0;
        lobby_leave(&connection->newcomer);
    }
    return !connection->is_at_gate;
}

static void refuse_busy(struct connection *connection)
{
    struct refusal refusal;
    refuse(&refusal, CODE_BUSY, "the daemon's buffers are full; try again");
    call_refuse(connection->call, &refusal);
}

void intake_drop_frame(struct connection *connection)
{
    struct buffer *unread = &connection->unread;
    connection->skip_bytes = FRAME_HEADER_BYTES + frame_body_size(unread->data) - unread->size;
    buffer_free(unread);
    refuse_busy(connection);
}

/* Returns false if the frame at the front of `bytes` is not to be read. */
static bool admit_frame(struct connection *connection, struct text bytes, size_t size)
{
    size_t size_max = connection->access.rights ? FRAME_BYTES_MAX : ANONYMOUS_FRAME_BYTES_MAX;
    if (size > size_max && stray_recognise(bytes)) {
        stray_dismiss(connection, bytes);
        return false;
    }
    if (size > size_max) {
        struct refusal refusal;
        refuse(&refusal, CODE_TOO_LARGE, "a frame of %zu bytes is over the limit of %zu%s", size,
               size_max, connection->access.rights ? "" : " before `hello` with a token");
        connection_dismiss(connection, &refusal);
        return false;
    }
    if (bytes.size >= FRAME_HEADER_BYTES + size || budget_allows_frame(connection, size))
        return true;
    connection->skip_bytes = FRAME_HEADER_BYTES + size;
    refuse_busy(connection);
    return false;
}

static size_t skip(struct connection *connection, size_t available)
{
    size_t skipped = available < connection->skip_bytes ? available : connection->skip_bytes;
    connection->skip_bytes -= skipped;
    if (connection->skip_bytes == 0)
        connection->waiting_since = 0;
    return skipped;
}

/* Call it between frames. A lone frame does not even read the clock. */
static void share_the_loop(struct connection *connection, double *turn_end)
{
    double now = clock_seconds();
    if (!*turn_end)
        *turn_end = now + turn_seconds;
    else if (now > *turn_end)
        connection_yield(connection);
}

size_t intake_serve(struct connection *connection, struct text bytes)
{
    size_t used = 0;
    double turn_end = 0;
    connection->is_serving = true;
    while (used < bytes.size && intake_is_open(connection)) {
        struct text rest = {bytes.data + used, bytes.size - used};
        if (connection->skip_bytes) {
            used += skip(connection, rest.size);
            continue;
        }
        if (rest.size < FRAME_HEADER_BYTES)
            break;
        size_t size = frame_body_size(rest.data);
        if (!admit_frame(connection, rest, size))
            continue;
        if (rest.size < FRAME_HEADER_BYTES + size ||
            !serve_frame(connection, (struct text){rest.data + FRAME_HEADER_BYTES, size}))
            break;
        used += FRAME_HEADER_BYTES + size;
        if (used < bytes.size)
            share_the_loop(connection, &turn_end);
    }
    connection->is_serving = false;
    return used;
}
