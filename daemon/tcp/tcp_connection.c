#include "daemon/tcp/tcp_connection.h"

#include "daemon/net/subscription.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"

enum {
    UNSENT_BYTES_MAX = 4 << 20,
    /* Spare room up to this is kept while a connection is active, so that it need not allocate. */
    KEPT_ROOM_BYTES = 256 << 10,
    IDLE_ROOM_BYTES = 1 << 10,
};

static struct op_context *ops_of(const struct tcp_connection *connection)
{
    return connection->base.net->ops;
}

static size_t unsent_bytes(const struct tcp_connection *connection)
{
    return connection->replies.frames.size + stream_unsent_bytes(&connection->stream);
}

static bool may_buffer_much(const struct tcp_connection *connection)
{
    return tcp_connection_has_rights(connection) &&
           !buffer_budget_is_full(&ops_of(connection)->buffers);
}

bool tcp_connection_takes_requests(const struct tcp_connection *connection)
{
    return !connection->is_in_call && !connection->is_closing && !connection->is_throttled &&
           !connection->stream.is_closed && list_is_empty(&connection->in_yielded) &&
           unsent_bytes(connection) <=
               (may_buffer_much(connection) ? UNSENT_BYTES_MAX : BUFFER_BUDGET_SMALL_BYTES) &&
           !(connection->replies.group_count && journal_is_backed_up(ops_of(connection)->journal));
}

void tcp_connection_send_replies(struct tcp_connection *connection)
{
    struct journal *journal = ops_of(connection)->journal;
    struct reply_queue *replies = &connection->replies;
    struct text ready = reply_queue_ready(replies, journal);
    if (ready.size > STREAM_PIECE_BYTES && ready.size == replies->frames.size) {
        stream_send_buffer(&connection->stream, &replies->frames);
        replies->group_count = 0;
    } else if (ready.size) {
        stream_send(&connection->stream, ready, (struct text){0});
        reply_queue_drop_ready(replies, journal);
    }
    if (replies->group_count) {
        connection->waiter.commit_id = replies->groups[0].commit_id;
        journal_wait(journal, &connection->waiter);
    }
}

void tcp_connection_count_buffers(struct tcp_connection *connection)
{
    size_t bytes = connection->unread.size + unsent_bytes(connection) +
                   (connection->decoding ? connection->decoding->body.size : 0);
    connection_charge(&connection->base, connection->stream.is_closed ? 0 : bytes);
    connection->stream.reads_little = !may_buffer_much(connection);
}

void tcp_connection_close_unread(struct tcp_connection *connection)
{
    log_warn("the buffers are full: closing a connection that has left %zu bytes unread",
             unsent_bytes(connection));
    connection->base.net->lagging_disconnections += connection->base.feed != NULL;
    stream_close(&connection->stream);
    tcp_connection_count_buffers(connection);
}

static void begin_closing(struct tcp_connection *connection)
{
    connection->is_closing = true;
    connection->waiting_since = clock_seconds();
    subscription_stop(&connection->base);
}

static void finish_closing(struct tcp_connection *connection)
{
    buffer_free(&connection->unread);
    if (connection->replies.group_count || connection->is_in_call)
        return;
    if (connection->final_error.size)
        stream_send(&connection->stream, buffer_text(&connection->final_error), (struct text){0});
    buffer_free(&connection->final_error);
    stream_finish(&connection->stream);
    if (connection->has_ended && stream_unsent_bytes(&connection->stream) == 0)
        stream_close(&connection->stream);
}

/* The deadline runs while the daemon waits for the rest of a frame, a handshake or a token. */
static void update_deadline(struct tcp_connection *connection, bool is_waiting_for_bytes)
{
    bool is_unauthenticated =
        !tcp_connection_has_rights(connection) || !stream_is_established(&connection->stream);
    bool is_in_frame = is_waiting_for_bytes && (connection->unread.size || connection->skip_bytes);
    if (!is_unauthenticated && !is_in_frame)
        connection->waiting_since = 0;
    else if (!connection->waiting_since)
        connection->waiting_since = clock_seconds();
}

void tcp_connection_settle(struct tcp_connection *connection)
{
    struct stream *stream = &connection->stream;
    tcp_connection_send_replies(connection);
    bool is_waiting_for_bytes = tcp_connection_takes_requests(connection);
    if (is_waiting_for_bytes && connection->has_ended && unsent_bytes(connection) == 0)
        begin_closing(connection);
    if (connection->is_closing)
        finish_closing(connection);
    else
        update_deadline(connection, is_waiting_for_bytes);
    /* With nothing unread, reading on costs one more read at most, and saves two system calls. */
    stream_set_reading(stream, !connection->has_ended &&
                                   (is_waiting_for_bytes || !connection->unread.size));
    tcp_connection_count_unsent(connection);
}

void tcp_connection_count_unsent(struct tcp_connection *connection)
{
    const struct stream *stream = &connection->stream;
    const struct buffer_budget *buffers = &ops_of(connection)->buffers;
    tcp_connection_count_buffers(connection);
    if (stream_unsent_bytes(stream) > BUFFER_BUDGET_SMALL_BYTES && !stream->is_closed &&
        buffers->used_bytes - connection->base.charged_bytes > buffer_budget_limit(buffers) / 2 * 3)
        tcp_connection_close_unread(connection);
}

void tcp_connection_close_with(struct tcp_connection *connection, const struct refusal *refusal)
{
    if (connection->is_closing)
        return;
    begin_closing(connection);
    if (refusal) {
        size_t start = frame_begin(&connection->final_error);
        call_pack_refusal(&connection->final_error, refusal);
        frame_end(&connection->final_error, start);
        connection_note_refusal(&connection->base, refusal);
    }
    if (!connection->is_serving)
        tcp_connection_settle(connection);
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

void tcp_connection_sweep_buffers(struct tcp_connection *connection, double now)
{
    uint64_t sent_bytes = stream_sent_bytes(&connection->stream);
    if (stream_unsent_bytes(&connection->stream) == 0)
        connection->stuck_since = 0;
    else if (!connection->stuck_since || sent_bytes != connection->sent_bytes)
        connection->stuck_since = now;
    connection->sent_bytes = sent_bytes;

    size_t kept_room_bytes = connection->was_active ? KEPT_ROOM_BYTES : IDLE_ROOM_BYTES;
    connection->was_active = false;
    trim(&connection->unread, connection->unread.size ? KEPT_ROOM_BYTES : kept_room_bytes);
    trim(&connection->replies.frames, kept_room_bytes);
    if (!connection->is_in_call && connection->call->bytes.capacity > kept_room_bytes)
        buffer_free(&connection->call->bytes);
    tcp_connection_count_buffers(connection);
}
