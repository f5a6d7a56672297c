#include "daemon/net/budget.h"

#include "daemon/net/intake.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

enum {
    UNSENT_BYTES_MAX = 4 << 20,
    /* Any connection may hold this much, even when the daemon's buffers are full. */
    SMALL_BYTES = 16 << 10,
    /* Spare room up to this is kept while a connection is active, so that it need not allocate. */
    KEPT_ROOM_BYTES = 256 << 10,
};

static const double patience_seconds = 1, relief_seconds = 0.1;

static size_t limit_of(const struct server *server)
{
    return server->settings->limits.buffered_megabytes << 20;
}

static bool is_full(const struct server *server)
{
    return server->buffered_bytes > limit_of(server);
}

static size_t unsent_bytes(const struct connection *connection)
{
    return connection->outbox.frames.size + stream_unsent_bytes(&connection->stream);
}

void budget_count(struct connection *connection)
{
    struct server *server = connection->tcp->server;
    size_t bytes =
        connection->stream.is_closed
            ? 0
            : connection->unread.size + unsent_bytes(connection) + connection->filter_bytes;
    server->buffered_bytes += bytes - connection->counted_bytes;
    connection->counted_bytes = bytes;
    connection->stream.reads_little = !connection->access.rights || is_full(server);
}

static void close_laggard(struct connection *connection)
{
    log_warn("the buffers are full: closing a connection that has left %zu bytes unread",
             unsent_bytes(connection));
    connection->tcp->server->tally.lagging_disconnections += connection->feed != NULL;
    stream_close(&connection->stream);
    budget_count(connection);
}

void budget_settle(struct connection *connection)
{
    const struct server *server = connection->tcp->server;
    budget_count(connection);
    if (stream_unsent_bytes(&connection->stream) > SMALL_BYTES && !connection->stream.is_closed &&
        server->buffered_bytes - connection->counted_bytes > limit_of(server) / 2 * 3)
        close_laggard(connection);
}

bool budget_allows_reply(const struct connection *connection)
{
    bool is_trusted = connection->access.rights && !is_full(connection->tcp->server);
    return unsent_bytes(connection) <= (is_trusted ? UNSENT_BYTES_MAX : SMALL_BYTES);
}

bool budget_allows_frame(struct connection *connection, size_t size)
{
    const struct server *server = connection->tcp->server;
    if (size <= SMALL_BYTES || !is_full(server))
        return true;
    budget_relieve(connection->tcp, clock_seconds());
    return !is_full(server);
}

/* A filter is never given up, so large ones must leave room for batches. */
bool budget_allows_filter(const struct connection *connection, const struct filter *filter)
{
    const struct server *server = connection->tcp->server;
    size_t bytes = filter_bytes(filter);
    return bytes <= SMALL_BYTES ||
           server->buffered_bytes - connection->filter_bytes + bytes <= limit_of(server) / 2;
}

static bool is_overdue(double since, double now)
{
    return since && now - since > patience_seconds;
}

/* Where the intake is open, `unread` is a single unfinished frame. */
static bool is_slow_with_frame(const struct connection *connection, double now)
{
    return connection->unread.size > SMALL_BYTES && !connection->is_serving &&
           is_overdue(connection->waiting_since, now) && intake_is_open(connection) &&
           connection->unread.size < FRAME_HEADER_BYTES + frame_body_size(connection->unread.data);
}

void budget_relieve(struct tcp *tcp, double now)
{
    if (!is_full(tcp->server) || now < tcp->next_relief)
        return;
    tcp->next_relief = now + relief_seconds;
    /* It frees some way past the limit, or the frame that is waiting would soon be back at it. */
    size_t goal_bytes = limit_of(tcp->server) / 2;
    LIST_EACH(link, &tcp->connections) {
        struct connection *connection = connection_at(link);
        if (tcp->server->buffered_bytes <= goal_bytes)
            break;
        if (connection->counted_bytes > SMALL_BYTES && is_overdue(connection->stuck_since, now))
            close_laggard(connection);
        else if (is_slow_with_frame(connection, now))
            intake_drop_frame(connection);
    }
}

static void trim(struct buffer *buffer, size_t kept_room_bytes)
{
    if (buffer->capacity <= kept_room_bytes || buffer->size > buffer->capacity / 4)
        return;
    struct buffer smaller = {0};
    buffer_append_text(&smaller, buffer_text(buffer));
    buffer_free(buffer);
    *buffer = smaller;
}

void budget_sweep(struct connection *connection, double now)
{
    uint64_t sent_bytes = stream_sent_bytes(&connection->stream);
    if (stream_unsent_bytes(&connection->stream) == 0)
        connection->stuck_since = 0;
    else if (!connection->stuck_since || sent_bytes != connection->sent_bytes)
        connection->stuck_since = now;
    connection->sent_bytes = sent_bytes;

    size_t kept_room_bytes = connection->was_active ? KEPT_ROOM_BYTES : 0;
    connection->was_active = false;
    trim(&connection->unread, connection->unread.size ? KEPT_ROOM_BYTES : kept_room_bytes);
    trim(&connection->outbox.frames, kept_room_bytes);
    if (!connection->is_in_call && connection->call->bytes.capacity > kept_room_bytes)
        buffer_free(&connection->call->bytes);
    budget_count(connection);
}
