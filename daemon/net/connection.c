#include "daemon/net/connection.h"

#include <stdlib.h>

#include "daemon/net/budget.h"
#include "daemon/net/intake.h"
#include "daemon/net/listen.h"
#include "daemon/net/stray.h"
#include "daemon/net/subscription.h"
#include "daemon/ops/op.h"
#include "daemon/os/clock.h"

static const double leaving_seconds = 2;

static struct connection *connection_of(struct stream *stream)
{
    return OWNER_OF(stream, struct connection, stream);
}

static struct store *store_of(const struct connection *connection)
{
    return &connection->tcp->server->store;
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
    if (call->is_subscription && !budget_allows_filter(connection, call->filter)) {
        refuse(&call->refusal, CODE_BUSY, "the daemon has no room for filters this long");
        call_finish(call); /* comes back here, with the refusal for a reply */
        return;
    }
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
        connection_proceed(connection);
}

static void finish_leaving(struct connection *connection)
{
    buffer_free(&connection->unread);
    if (connection->outbox.group_count || connection->is_in_call)
        return;
    if (connection->farewell.size)
        stream_send(&connection->stream, buffer_text(&connection->farewell), (struct text){0});
    buffer_free(&connection->farewell);
    stream_finish(&connection->stream);
    if (connection->has_ended && stream_unsent_bytes(&connection->stream) == 0)
        stream_close(&connection->stream);
}

/* The time runs only while the daemon waits for the client, but never stops for a stranger. */
static void keep_time(struct connection *connection, bool is_waiting_for_bytes)
{
    bool is_stranger = !connection->access.rights || !stream_is_established(&connection->stream);
    bool is_in_frame = is_waiting_for_bytes && (connection->unread.size || connection->skip_bytes);
    if (!is_stranger && !is_in_frame)
        connection->waiting_since = 0;
    else if (!connection->waiting_since)
        connection->waiting_since = clock_seconds();
}

static void begin_leaving(struct connection *connection)
{
    connection->is_leaving = true;
    connection->waiting_since = clock_seconds();
    subscription_stop(connection);
}

void connection_proceed(struct connection *connection)
{
    size_t used = 0;
    do {
        send_ready_replies(connection);
        budget_count(connection);
        used = intake_serve(connection, buffer_text(&connection->unread));
        buffer_consume(&connection->unread, used);
    } while (used);
    send_ready_replies(connection);

    bool is_waiting_for_bytes = intake_is_open(connection);
    if (is_waiting_for_bytes && connection->has_ended && !connection->outbox.group_count &&
        !stream_unsent_bytes(&connection->stream))
        begin_leaving(connection);
    if (connection->is_leaving)
        finish_leaving(connection);
    else
        keep_time(connection, is_waiting_for_bytes);
    /* With nothing unread, reading on costs one more read at most, and saves two system calls. */
    stream_set_reading(&connection->stream, !connection->has_ended &&
                                                (is_waiting_for_bytes || !connection->unread.size));
    budget_settle(connection);
}

static void on_next_turn(uv_idle_t *handle)
{
    struct tcp *tcp = OWNER_OF(handle, struct tcp, next_turn);
    if (list_is_empty(&tcp->yielded)) {
        uv_idle_stop(handle);
        return;
    }
    struct connection *connection = OWNER_OF(tcp->yielded.next, struct connection, in_yielded);
    list_remove(&connection->in_yielded);
    connection_proceed(connection);
}

void connection_yield(struct connection *connection)
{
    list_move(&connection->tcp->yielded, &connection->in_yielded);
    uv_idle_start(&connection->tcp->next_turn, on_next_turn);
}

static void on_bytes(struct stream *stream, struct text bytes)
{
    struct connection *connection = connection_of(stream);
    connection->was_active = true;
    size_t used = connection->unread.size ? 0 : intake_serve(connection, bytes);
    if (used < bytes.size && !connection->is_leaving)
        buffer_append(&connection->unread, bytes.data + used, bytes.size - used);
    connection_proceed(connection);
}

static void on_plain_peer(struct stream *stream, struct text first_bytes)
{
    stray_dismiss(connection_of(stream), first_bytes);
}

static void on_end(struct stream *stream)
{
    connection_of(stream)->has_ended = true;
    connection_proceed(connection_of(stream));
}

static void on_drained(struct stream *stream)
{
    struct connection *connection = connection_of(stream);
    connection_proceed(connection);
    if (connection->feed)
        feed_resume(connection->feed);
}

static void on_stored(struct waiter *waiter)
{
    connection_proceed(OWNER_OF(waiter, struct connection, waiter));
}

static void on_closed(struct stream *stream)
{
    struct connection *connection = connection_of(stream);
    struct server *server = connection->tcp->server;
    server->connections--;
    server->buffered_bytes -= connection->counted_bytes;
    list_remove(&connection->link);
    list_remove(&connection->in_yielded);
    list_remove(&connection->waiter.link);
    lobby_leave(&connection->newcomer);
    feed_free(connection->feed);
    call_free(connection->call);
    buffer_free(&connection->unread);
    buffer_free(&connection->outbox.frames);
    buffer_free(&connection->farewell);
    free(connection);
}

const struct stream_handlers connection_handlers = {on_bytes, on_plain_peer, on_end, on_drained,
                                                    on_closed};

static void turn_away(struct newcomer *newcomer)
{
    struct connection *connection = OWNER_OF(newcomer, struct connection, newcomer);
    struct refusal refusal;
    refuse(&refusal, CODE_BUSY, "the daemon has its limit of %zu connections",
           listen_connections_max(connection->tcp->server));
    connection_dismiss(connection, &refusal);
    stream_close(&connection->stream);
}

void connection_accept(struct tcp *tcp)
{
    static const struct transport transport = {
        .on_reply = on_reply, .can_subscribe = true, .holds_replies = true, .page_bytes = 4 << 20};
    struct server *server = tcp->server;
    struct connection *connection = memory_new(1, sizeof *connection);
    connection->tcp = tcp;
    connection->access = access_initial(server->settings);
    connection->call = call_new(server, &transport, &connection->access, connection);
    connection->waiter.done = on_stored;
    connection->newcomer.evict = turn_away;
    list_init(&connection->waiter.link);
    list_init(&connection->in_yielded);
    list_insert(&tcp->connections, &connection->link);
    server->connections++;
    stream_accept(&connection->stream, (uv_stream_t *)&tcp->listener, &tcp->commons);
    if (lobby_enter(server, &connection->newcomer))
        connection_proceed(connection);
    else
        turn_away(&connection->newcomer);
}

void connection_dismiss(struct connection *connection, const struct refusal *refusal)
{
    if (connection->is_leaving)
        return;
    begin_leaving(connection);
    if (refusal) {
        size_t start = frame_begin(&connection->farewell);
        call_pack_refusal(&connection->farewell, refusal);
        frame_end(&connection->farewell, start);
        connection->tcp->server->tally.refusals[refusal->code]++;
    }
    if (!connection->is_serving)
        connection_proceed(connection);
}

static void dismiss_late(struct connection *connection)
{
    struct refusal refusal;
    if (connection->is_at_gate)
        refuse(&refusal, CODE_BUSY, "too many wrong tokens have come from this address");
    else if (connection->access.rights)
        refuse(&refusal, CODE_BAD_REQUEST, "a frame was left unfinished for too long");
    else
        refuse(&refusal, CODE_UNAUTHORIZED, "no token was given in time");
    connection_dismiss(connection, &refusal);
}

void connection_sweep(struct connection *connection, double now)
{
    double waited = connection->waiting_since ? now - connection->waiting_since : 0;
    if (connection->is_leaving) {
        if (waited > leaving_seconds)
            stream_close(&connection->stream);
    } else if (waited > connection->tcp->server->settings->limits.request_seconds) {
        dismiss_late(connection);
    } else if (connection->is_at_gate) {
        connection->is_at_gate = false;
        connection_proceed(connection);
    }
    subscription_sweep(connection, now);
    budget_sweep(connection, now);
}
