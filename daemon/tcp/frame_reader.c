#include "daemon/tcp/frame_reader.h"

#include "daemon/net/eviction.h"
#include "daemon/net/login.h"
#include "daemon/ops/dispatch.h"
#include "daemon/tcp/wrong_protocol.h"
#include "daemon/util/clock.h"

enum { ANONYMOUS_FRAME_BYTES_MAX = 4 << 10 };

/* How long one client's pipelined requests may keep the loop from the others. */
static const double turn_seconds = 0.005;

static void refuse_unpacked(struct tcp_connection *connection, enum unpack_result result)
{
    struct refusal refusal;
    if (result == UNPACK_TOO_DEEP)
        refuse(&refusal, CODE_TOO_LARGE, "a request may nest %d deep", VALUE_DEPTH_MAX);
    else if (result == UNPACK_TOO_MANY)
        refuse(&refusal, CODE_TOO_LARGE, "a request may hold %d values", UNPACK_ITEMS_MAX);
    else
        refuse(&refusal, CODE_BAD_REQUEST, "the frame is not exactly one msgpack value");
    dispatch_refusal(connection->call, NULL, &refusal);
}

/* Judges a `hello`'s token. Returns whether the op may see the request. */
static bool log_in(struct tcp_connection *connection, const struct value *request)
{
    const struct value *token = value_find(request, "token");
    struct refusal refusal;
    enum login_result result = value_is_given(token)
                                   ? login_attempt(&connection->base, value_text(token), &refusal)
                                   : LOGIN_RIGHT;
    connection->is_throttled = result == LOGIN_LATER;
    if (result == LOGIN_REFUSED) {
        dispatch_refusal(connection->call, request, &refusal);
        tcp_connection_close_with(connection, NULL);
    }
    return result == LOGIN_RIGHT;
}

static void serve_request(struct tcp_connection *connection, const struct value *request,
                          struct arena *arena, struct buffer *source)
{
    struct text op = value_text(value_find(request, "op"));
    if (text_equal(op, TEXT("hello")) && !log_in(connection, request))
        return;
    connection->is_in_call = true;
    dispatch_request(connection->call, op, request, arena, source);
}

static void note_frame_served(struct tcp_connection *connection)
{
    if (tcp_connection_has_rights(connection) && !connection->is_closing) {
        connection->waiting_since = 0;
        connection_confirm(&connection->base);
    }
}

static void refuse_busy(struct tcp_connection *connection)
{
    struct refusal refusal;
    buffer_budget_refuse(&refusal);
    dispatch_refusal(connection->call, NULL, &refusal);
}

static void yield(struct tcp_connection *connection)
{
    list_move(&connection->shared->yielded, &connection->in_yielded);
    uv_idle_start(&connection->shared->next_turn, connection->shared->on_next_turn);
}

static void on_decoded(struct large_frame *frame)
{
    struct tcp_connection *connection = frame->owner;
    connection->decoding = NULL;
    connection->is_in_call = false;
    if (connection->is_closing || connection->stream.is_closed) {
        tcp_connection_settle(connection);
        return;
    }
    connection->is_serving = true;
    if (frame->result == UNPACK_OK)
        serve_request(connection, &frame->request, &frame->arena, &frame->source);
    else
        refuse_unpacked(connection, frame->result);
    /* A `hello` of this size is not kept for another try. */
    if (connection->is_throttled)
        refuse_busy(connection);
    connection->is_serving = false;
    yield(connection);
}

/* Returns false if the frame has to be served again later. */
static bool serve_frame(struct tcp_connection *connection, struct text body, struct buffer *source)
{
    struct arena *arena = &connection->shared->request_arena;
    if (body.size > LARGE_FRAME_BYTES) {
        connection->is_in_call = true;
        connection->decoding =
            large_frame_start(connection->shared->decoder, source, body, on_decoded, connection);
    } else {
        struct value request = {0};
        enum unpack_result result = frame_decode(body, arena, &request);
        if (result == UNPACK_OK)
            serve_request(connection, &request, arena, source);
        else
            refuse_unpacked(connection, result);
        arena_clear(arena);
    }
    note_frame_served(connection);
    return !connection->is_throttled;
}

void frame_reader_drop_unfinished(struct tcp_connection *connection)
{
    struct buffer *unread = &connection->unread;
    /* While it takes requests, `unread` holds no more than one unfinished frame. */
    if (unread->size <= BUFFER_BUDGET_SMALL_BYTES || connection->is_serving ||
        !tcp_connection_takes_requests(connection) ||
        unread->size >= FRAME_HEADER_BYTES + frame_body_size(unread->data))
        return;
    connection->skip_bytes = FRAME_HEADER_BYTES + frame_body_size(unread->data) - unread->size;
    buffer_free(unread);
    refuse_busy(connection);
}

static bool has_room_for_frame(struct net *net, size_t size)
{
    if (size <= BUFFER_BUDGET_SMALL_BYTES || !buffer_budget_is_full(&net->ops->buffers))
        return true;
    eviction_relieve(net, clock_seconds());
    return !buffer_budget_is_full(&net->ops->buffers);
}

/* Returns false if the frame at the front of `bytes` is not to be read. */
static bool admit_frame(struct tcp_connection *connection, struct text bytes, size_t size)
{
    size_t size_max =
        tcp_connection_has_rights(connection) ? FRAME_BYTES_MAX : ANONYMOUS_FRAME_BYTES_MAX;
    if (size > size_max && wrong_protocol_recognise(bytes)) {
        wrong_protocol_refuse(connection, bytes);
        return false;
    }
    if (size > size_max) {
        struct refusal refusal;
        refuse(&refusal, CODE_TOO_LARGE, "a frame of %zu bytes is over the limit of %zu%s", size,
               size_max,
               tcp_connection_has_rights(connection) ? "" : " before `hello` with a token");
        tcp_connection_close_with(connection, &refusal);
        return false;
    }
    if (bytes.size >= FRAME_HEADER_BYTES + size || has_room_for_frame(connection->base.net, size))
        return true;
    connection->skip_bytes = FRAME_HEADER_BYTES + size;
    refuse_busy(connection);
    return false;
}

static size_t skip(struct tcp_connection *connection, size_t available)
{
    size_t skipped = available < connection->skip_bytes ? available : connection->skip_bytes;
    connection->skip_bytes -= skipped;
    if (connection->skip_bytes == 0)
        connection->waiting_since = 0;
    return skipped;
}

/* Call it between frames. A lone frame does not even read the clock. */
static void yield_if_due(struct tcp_connection *connection, double *turn_end)
{
    double now = clock_seconds();
    if (!*turn_end)
        *turn_end = now + turn_seconds;
    else if (now > *turn_end)
        yield(connection);
}

bool frame_reader_serve(struct tcp_connection *connection, struct buffer *source)
{
    struct text bytes = buffer_text(source);
    size_t used = 0;
    double turn_end = 0;
    connection->is_serving = true;
    while (used < bytes.size && tcp_connection_takes_requests(connection)) {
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
            !serve_frame(connection, (struct text){rest.data + FRAME_HEADER_BYTES, size}, source))
            break;
        used += FRAME_HEADER_BYTES + size;
        if (used < bytes.size)
            yield_if_due(connection, &turn_end);
    }
    connection->is_serving = false;
    if (bytes.data == connection->unread.data)
        buffer_consume(&connection->unread, used);
    else if (used < bytes.size && !connection->is_closing)
        buffer_append(&connection->unread, bytes.data + used, bytes.size - used);
    return used > 0;
}
