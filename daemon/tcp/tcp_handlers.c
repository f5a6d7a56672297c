#include "daemon/tcp/tcp_handlers.h"

#include <stdlib.h>

#include "daemon/net/eviction.h"
#include "daemon/net/subscription.h"
#include "daemon/tcp/frame_reader.h"
#include "daemon/tcp/wrong_protocol.h"

static const double closing_seconds = 2, stall_seconds = 1;

static struct tcp_connection *of_stream(struct stream *stream)
{
    return CONTAINER_OF(stream, struct tcp_connection, stream);
}

static struct tcp_connection *of_base(struct connection *base)
{
    return CONTAINER_OF(base, struct tcp_connection, base);
}

/* Does whatever the connection can do now. Call it when anything may have unblocked it. */
static void proceed(struct tcp_connection *connection)
{
    for (bool has_served = true; has_served && connection->unread.size;) {
        tcp_connection_send_replies(connection);
        tcp_connection_count_buffers(connection);
        has_served = frame_reader_serve(connection, &connection->unread);
    }
    tcp_connection_settle(connection);
}

static void on_reply(void *context)
{
    struct tcp_connection *connection = context;
    struct call *call = connection->call;
    if (call->is_subscription && !subscription_admit(&connection->base, call))
        return;
    connection->is_in_call = false;
    connection->waiter.can_wait = call->can_wait && connection->replies.group_count == 0;
    reply_queue_add(&connection->replies, call->ops->journal, &call->bytes, call->commit_id);
    if (call->is_subscription && !connection->is_closing) {
        tcp_connection_send_replies(connection);
        subscription_start(&connection->base, call);
        if (stream_unsent_bytes(&connection->stream) == 0)
            subscription_resume(&connection->base);
    }
    if (!connection->is_serving)
        proceed(connection);
}

static void on_stored(struct commit_waiter *waiter)
{
    proceed(CONTAINER_OF(waiter, struct tcp_connection, waiter));
}

static void on_next_turn(uv_idle_t *handle)
{
    struct link *yielded = &CONTAINER_OF(handle, struct tcp_shared, next_turn)->yielded;
    if (list_is_empty(yielded)) {
        uv_idle_stop(handle);
        return;
    }
    struct tcp_connection *first = CONTAINER_OF(yielded->next, struct tcp_connection, in_yielded);
    list_remove(&first->in_yielded);
    proceed(first);
}

static void on_bytes(struct stream *stream, struct buffer *bytes)
{
    struct tcp_connection *connection = of_stream(stream);
    connection->was_active = true;
    if (connection->unread.size == 0)
        frame_reader_serve(connection, bytes);
    else if (!connection->is_closing)
        buffer_append_text(&connection->unread, buffer_text(bytes));
    proceed(connection);
}

static void on_plain_peer(struct stream *stream, struct text first_bytes)
{
    wrong_protocol_refuse(of_stream(stream), first_bytes);
}

static void on_end(struct stream *stream)
{
    of_stream(stream)->has_ended = true;
    proceed(of_stream(stream));
}

static void on_drained(struct stream *stream)
{
    proceed(of_stream(stream));
    subscription_resume(&of_stream(stream)->base);
}

static void on_closed(struct stream *stream)
{
    struct tcp_connection *connection = of_stream(stream);
    if (connection->decoding)
        connection->decoding->owner = NULL;
    call_free(connection->call);
    connection_release(&connection->base);
    list_remove(&connection->link);
    list_remove(&connection->in_yielded);
    list_remove(&connection->waiter.link);
    buffer_free(&connection->unread);
    buffer_free(&connection->replies.frames);
    buffer_free(&connection->final_error);
    free(connection);
}

static void end(struct connection *base, const struct refusal *refusal)
{
    tcp_connection_close_with(of_base(base), refusal);
}

static void evict(struct connection *base, const struct refusal *refusal)
{
    end(base, refusal);
    stream_close(&of_base(base)->stream);
}

static bool is_stalled(double since, double now)
{
    return since && now - since > stall_seconds;
}

static void shed_if_stalled(struct connection *base, double now)
{
    struct tcp_connection *connection = of_base(base);
    if (is_stalled(connection->stuck_since, now))
        tcp_connection_close_unread(connection);
    else if (is_stalled(connection->waiting_since, now))
        frame_reader_drop_unfinished(connection);
}

static void close_late(struct tcp_connection *connection)
{
    struct refusal refusal;
    if (connection->is_throttled)
        refuse(&refusal, CODE_BUSY, "too many wrong tokens have come from this address");
    else if (tcp_connection_has_rights(connection))
        refuse(&refusal, CODE_BAD_REQUEST, "a frame was left unfinished for too long");
    else
        refuse(&refusal, CODE_UNAUTHORIZED, "no token was given in time");
    tcp_connection_close_with(connection, &refusal);
}

static void sweep(struct connection *base, double now)
{
    struct tcp_connection *connection = of_base(base);
    /* A reload may have done away with the token that it was being waited for to show. */
    if (connection->waiting_since && !connection->is_closing)
        tcp_connection_settle(connection);
    double waited = connection->waiting_since ? now - connection->waiting_since : 0;
    if (connection->is_closing) {
        if (waited > closing_seconds)
            stream_close(&connection->stream);
    } else if (waited > net_settings(base->net)->limits.request_seconds) {
        close_late(connection);
    } else if (connection->is_throttled) {
        connection->is_throttled = false;
        proceed(connection);
    }
    tcp_connection_sweep_buffers(connection, now);
}

/* `events` comes last, so that a page's bytes follow the header as they are. */
static bool send_page(struct connection *base, const struct event_page *page)
{
    struct tcp_connection *connection = of_base(base);
    struct buffer *header = &connection->shared->push_header;
    header->size = 0;
    frame_begin(header);
    pack_map(header, 2);
    pack_string(header, "next");
    pack_natural(header, page->next);
    pack_string(header, "events");
    pack_list(header, page->count);
    frame_set_body_size(header->data, header->size - FRAME_HEADER_BYTES + page->events.size);
    stream_send(&connection->stream, buffer_text(header), buffer_text(&page->events));
    tcp_connection_count_unsent(connection);
    return !connection->stream.is_closed && stream_unsent_bytes(&connection->stream) == 0;
}

static bool send_heartbeat(struct connection *base, uint64_t next)
{
    if (stream_unsent_bytes(&of_base(base)->stream) > 0)
        return false;
    send_page(base, &(struct event_page){.next = next});
    return true;
}

void tcp_handlers_init(struct tcp_shared *shared, struct net *net)
{
    static const struct stream_handlers handlers = {on_bytes, on_plain_peer, on_end, on_drained,
                                                    on_closed};
    shared->net = net;
    shared->streams.handlers = &handlers;
    shared->streams.requires_tls = net->requires_tls;
    shared->decoder = worker_new(net->loop);
    shared->on_next_turn = on_next_turn;
    list_init(&shared->connections);
    list_init(&shared->yielded);
    uv_idle_init(net->loop, &shared->next_turn);
}

void tcp_handlers_accept(struct tcp_shared *shared, uv_stream_t *listener)
{
    static const struct connection_type type = {evict, end,       shed_if_stalled,
                                                sweep, send_page, send_heartbeat};
    static const struct transport transport = {
        .on_reply = on_reply, .can_subscribe = true, .holds_replies = true, .page_bytes = 4 << 20};
    struct tcp_connection *connection = memory_new(1, sizeof *connection);
    struct client *client = &connection->base.client;
    connection_open(&connection->base, shared->net, &type);
    connection->shared = shared;
    connection->call = call_new(shared->net->ops, &transport, client, connection);
    connection->waiter.done = on_stored;
    list_init(&connection->waiter.link);
    list_init(&connection->in_yielded);
    list_insert(&shared->connections, &connection->link);
    stream_accept(&connection->stream, listener, &shared->streams);
    uv_tcp_getpeername(&connection->stream.socket, (struct sockaddr *)&client->address,
                       &(int){sizeof client->address});
    if (eviction_admit(&connection->base))
        proceed(connection);
}
