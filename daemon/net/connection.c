#include "daemon/net/connection.h"

#include <stdlib.h>

#include "daemon/net/subscription.h"
#include "daemon/os/clock.h"
#include "proto/unpack.h"

enum {
    ANONYMOUS_FRAME_BYTES_MAX = 4 << 10,
    /* A client with this much of its replies unread is not heard until it has read them. */
    UNSENT_BYTES_MAX = 4 << 20,
    /* Frames this short are taken even when the daemon's buffers are full. */
    SMALL_FRAME_BYTES = 16 << 10,
};

static const double leaving_seconds = 2;

static void proceed(struct connection *connection);

static struct connection *connection_of(struct stream *stream)
{
    return OWNER_OF(stream, struct connection, stream);
}

static struct store *store_of(const struct connection *connection)
{
    return &connection->tcp->server->store;
}

static void count_buffers(struct connection *connection)
{
    size_t bytes = connection->unread.size + connection->outbox.frames.size +
                   stream_unsent_bytes(&connection->stream) + connection->filter_bytes;
    connection->tcp->server->buffered_bytes += bytes - connection->counted_bytes;
    connection->counted_bytes = bytes;
}

static bool are_buffers_full(const struct server *server)
{
    return server->buffered_bytes > server->settings->limits.buffered_megabytes << 20;
}

static void send_ready_replies(struct connection *connection)
{
    struct outbox *outbox = &connection->outbox;
    struct text ready = outbox_ready(outbox, store_of(connection));
    if (ready.size) {
        stream_send(&connection->stream, ready, (struct text){0});
        outbox_drop_ready(outbox, store_of(connection));
    }
    if (outbox->group_count) {
        connection->waiter.ticket = outbox->groups[0].ticket;
        store_wait(store_of(connection), &connection->waiter);
    }
}

static void on_reply(void *context)
{
    struct connection *connection = context;
    struct call *call = connection->call;
    connection->is_in_call = false;
    outbox_add(&connection->outbox, store_of(connection), buffer_text(&call->bytes), call->ticket);
    if (call->is_subscription) {
        send_ready_replies(connection);
        subscription_start(connection, call->filter, call->after);
        call->filter = NULL;
    }
    if (call->had_wrong_token)
        connection_dismiss(connection, NULL);
    if (!connection->is_serving)
        proceed(connection);
}

static const struct transport transport = {
    .on_reply = on_reply, .can_subscribe = true, .holds_replies = true, .page_bytes = 4 << 20};

static void serve_frame(struct connection *connection, struct text body)
{
    struct arena *arena = &connection->tcp->request_arena;
    struct value request = {0};
    struct refusal refusal;
    enum unpack_result result = unpack_value(&body, UNPACK_ITEMS_MAX, arena, &request);
    connection->is_in_call = true;
    if (result == UNPACK_OK && body.size == 0) {
        call_start(connection->call, value_text(value_find(&request, "op")), &request, arena);
    } else {
        if (result == UNPACK_TOO_DEEP)
            refuse(&refusal, CODE_TOO_LARGE, "a request may nest %d deep", VALUE_DEPTH_MAX);
        else if (result == UNPACK_TOO_MANY)
            refuse(&refusal, CODE_TOO_LARGE, "a request may hold %d values", UNPACK_ITEMS_MAX);
        else
            refuse(&refusal, CODE_BAD_REQUEST, "the frame is not exactly one msgpack value");
        call_refuse(connection->call, &refusal);
    }
    arena_clear(arena);
}

static bool may_serve(const struct connection *connection)
{
    size_t unsent = connection->outbox.frames.size + stream_unsent_bytes(&connection->stream);
    bool has_replies_held = connection->outbox.group_count > 0;
    return !connection->is_in_call && !connection->is_leaving && !connection->stream.is_closed &&
           unsent <= (are_buffers_full(connection->tcp->server) ? 0 : UNSENT_BYTES_MAX) &&
           !(has_replies_held && store_is_backed_up(store_of(connection)));
}

/* Returns false if the frame is not to be read. */
static bool admit_frame(struct connection *connection, size_t size, bool is_whole)
{
    struct refusal refusal;
    size_t size_max = connection->access.rights ? FRAME_BYTES_MAX : ANONYMOUS_FRAME_BYTES_MAX;
    if (size > size_max) {
        refuse(&refusal, CODE_TOO_LARGE, "a frame of %zu bytes is over the limit of %zu%s", size,
               size_max, connection->access.rights ? "" : " before `hello` with a token");
        connection_dismiss(connection, &refusal);
        return false;
    }
    if (is_whole || size <= SMALL_FRAME_BYTES || !are_buffers_full(connection->tcp->server))
        return true;
    connection->skip_bytes = FRAME_HEADER_BYTES + size;
    refuse(&refusal, CODE_BUSY, "the daemon's buffers are full; try again");
    call_refuse(connection->call, &refusal);
    return false;
}

/* Returns how many of the bytes it is done with. */
static size_t serve_frames(struct connection *connection, struct text bytes)
{
    size_t used = 0;
    connection->is_serving = true;
    while (used < bytes.size && may_serve(connection)) {
        size_t rest = bytes.size - used;
        if (connection->skip_bytes) {
            size_t skipped = rest < connection->skip_bytes ? rest : connection->skip_bytes;
            connection->skip_bytes -= skipped;
            used += skipped;
            continue;
        }
        if (rest < FRAME_HEADER_BYTES)
            break;
        size_t size = frame_body_size(bytes.data + used);
        bool is_whole = rest - FRAME_HEADER_BYTES >= size;
        if (!admit_frame(connection, size, is_whole))
            continue;
        if (!is_whole)
            break;
        serve_frame(connection, (struct text){bytes.data + used + FRAME_HEADER_BYTES, size});
        used += FRAME_HEADER_BYTES + size;
        if (connection->access.rights && !connection->is_leaving)
            connection->deadline = 0;
    }
    connection->is_serving = false;
    return used;
}

static void finish_leaving(struct connection *connection)
{
    buffer_free(&connection->unread);
    if (connection->outbox.group_count || connection->is_in_call)
        return;
    stream_finish(&connection->stream);
    if (connection->has_ended && stream_unsent_bytes(&connection->stream) == 0)
        stream_close(&connection->stream);
}

/* Does whatever the connection can do now. Everything that may unblock it ends up here. */
static void proceed(struct connection *connection)
{
    size_t used = 0;
    do {
        send_ready_replies(connection);
        count_buffers(connection);
        used = serve_frames(connection, buffer_text(&connection->unread));
        buffer_consume(&connection->unread, used);
    } while (used);
    send_ready_replies(connection);

    bool is_waiting_for_bytes = may_serve(connection);
    if (is_waiting_for_bytes && connection->has_ended && !connection->outbox.group_count &&
        !stream_unsent_bytes(&connection->stream))
        connection->is_leaving = true;
    if (connection->is_leaving)
        finish_leaving(connection);
    else if (!is_waiting_for_bytes && connection->access.rights)
        connection->deadline = 0;
    else if (!connection->deadline && (connection->unread.size || connection->skip_bytes))
        connection->deadline =
            clock_seconds() + connection->tcp->server->settings->limits.request_seconds;
    /* With nothing unread, reading on costs one more read at most, and saves two system calls. */
    stream_set_reading(&connection->stream, !connection->has_ended &&
                                                (is_waiting_for_bytes || !connection->unread.size));
    count_buffers(connection);
}

static void on_bytes(struct stream *stream, struct text bytes)
{
    struct connection *connection = connection_of(stream);
    connection->was_active = true;
    size_t used = connection->unread.size ? 0 : serve_frames(connection, bytes);
    buffer_append(&connection->unread, bytes.data + used, bytes.size - used);
    proceed(connection);
}

static void on_end(struct stream *stream)
{
    connection_of(stream)->has_ended = true;
    proceed(connection_of(stream));
}

static void on_drained(struct stream *stream)
{
    struct connection *connection = connection_of(stream);
    proceed(connection);
    if (connection->feed)
        feed_resume(connection->feed);
}

static void on_stored(struct waiter *waiter)
{
    proceed(OWNER_OF(waiter, struct connection, waiter));
}

static void on_closed(struct stream *stream)
{
    struct connection *connection = connection_of(stream);
    struct server *server = connection->tcp->server;
    server->connections--;
    server->buffered_bytes -= connection->counted_bytes;
    list_remove(&connection->link);
    list_remove(&connection->waiter.link);
    feed_free(connection->feed);
    call_free(connection->call);
    buffer_free(&connection->unread);
    buffer_free(&connection->outbox.frames);
    free(connection);
}

struct connection *connection_accept(struct tcp *tcp)
{
    static const struct stream_handlers handlers = {on_bytes, on_end, on_drained, on_closed};
    struct server *server = tcp->server;
    struct connection *connection = memory_new(1, sizeof *connection);
    connection->tcp = tcp;
    connection->access = access_initial(server->settings);
    connection->call = call_new(server, &transport, &connection->access, connection);
    connection->waiter.done = on_stored;
    if (!connection->access.rights)
        connection->deadline = clock_seconds() + server->settings->limits.request_seconds;
    list_init(&connection->waiter.link);
    list_insert(&tcp->connections, &connection->link);
    server->connections++;
    stream_accept(&connection->stream, (uv_stream_t *)&tcp->listener, &handlers, &tcp->read_room);
    stream_set_reading(&connection->stream, true);
    return connection;
}

void connection_dismiss(struct connection *connection, const struct refusal *refusal)
{
    if (connection->is_leaving)
        return;
    connection->is_leaving = true;
    connection->deadline = clock_seconds() + leaving_seconds;
    subscription_stop(connection);
    if (refusal) {
        struct buffer reply = {0};
        call_pack_refusal(&reply, refusal);
        outbox_add(&connection->outbox, store_of(connection), buffer_text(&reply), 0);
        connection->tcp->server->tally.refusals[refusal->code]++;
        buffer_free(&reply);
    }
    if (!connection->is_serving)
        proceed(connection);
}

void connection_sweep(struct connection *connection, double now)
{
    if (connection->deadline && now > connection->deadline) {
        struct refusal refusal;
        if (connection->access.rights)
            refuse(&refusal, CODE_BAD_REQUEST, "a frame was left unfinished for too long");
        else
            refuse(&refusal, CODE_UNAUTHORIZED, "no token was given in time");
        if (connection->is_leaving)
            stream_close(&connection->stream);
        connection_dismiss(connection, &refusal);
    }
    subscription_sweep(connection, now);
    if (!connection->was_active && !connection->unread.size && !connection->outbox.frames.size &&
        !connection->is_in_call) {
        buffer_free(&connection->unread);
        buffer_free(&connection->outbox.frames);
        buffer_free(&connection->call->bytes);
    }
    connection->was_active = false;
    count_buffers(connection);
}
