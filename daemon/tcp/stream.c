#include "daemon/tcp/stream.h"

#include "lib/base/memory.h"

enum {
    READ_BYTES = 256 << 10,
    LITTLE_READ_BYTES = 8 << 10,
    KEPT_WIRE_BYTES = 1 << 20,
    KEEPALIVE_SECONDS = 60,
};

static struct stream *stream_of(void *socket)
{
    return CONTAINER_OF(socket, struct stream, socket);
}

void stream_shared_free(struct stream_shared *shared)
{
    buffer_free(&shared->received);
    buffer_free(&shared->plain);
    buffer_free(&shared->wire);
}

static void on_closed(uv_handle_t *socket)
{
    struct stream *stream = stream_of(socket);
    tls_free(stream->tls);
    buffer_free(&stream->writing);
    buffer_free(&stream->queued);
    buffer_free(&stream->backlog);
    stream->shared->handlers->on_closed(stream);
}

void stream_close(struct stream *stream)
{
    if (!stream->is_closed)
        uv_close((uv_handle_t *)&stream->socket, on_closed);
    stream->is_closed = true;
}

void stream_accept(struct stream *stream, uv_stream_t *listener, struct stream_shared *shared)
{
    *stream = (struct stream){.shared = shared};
    uv_tcp_init(listener->loop, &stream->socket);
    if (uv_accept(listener, (uv_stream_t *)&stream->socket) != 0) {
        stream_close(stream);
        return;
    }
    /* It works without either, and not every system has both. */
    uv_tcp_nodelay(&stream->socket, 1);
    uv_tcp_keepalive(&stream->socket, 1, KEEPALIVE_SECONDS);
}

bool stream_is_established(const struct stream *stream)
{
    return !stream->shared->requires_tls || (stream->tls && tls_is_established(stream->tls));
}

static void send_end(struct stream *stream)
{
    if (uv_shutdown(&stream->shutdown, (uv_stream_t *)&stream->socket, NULL) != 0)
        stream_close(stream);
}

static void write_queued(struct stream *stream);
static void write_backlog(struct stream *stream);

static void on_written(uv_write_t *request, int status)
{
    struct stream *stream = CONTAINER_OF(request, struct stream, write);
    buffer_free(&stream->writing);
    if (status < 0 || stream->is_closed) {
        stream_close(stream);
    } else if (stream->queued.size) {
        write_queued(stream);
    } else if (stream->backlog.size) {
        write_backlog(stream);
    } else {
        if (stream->is_finishing)
            send_end(stream);
        if (!stream->is_closed)
            stream->shared->handlers->on_drained(stream);
    }
}

static void write_queued(struct stream *stream)
{
    stream->writing = stream->queued;
    stream->queued = (struct buffer){0};
    uv_buf_t bytes = uv_buf_init(stream->writing.data, (unsigned)stream->writing.size);
    if (uv_write(&stream->write, (uv_stream_t *)&stream->socket, &bytes, 1, on_written) != 0)
        stream_close(stream);
}

/* Requires that nothing is being written. */
static void write_backlog(struct stream *stream)
{
    size_t left = stream->backlog.size - stream->backlog_sent;
    struct text piece = {stream->backlog.data + stream->backlog_sent,
                         left < STREAM_PIECE_BYTES ? left : STREAM_PIECE_BYTES};
    if (!stream->tls) {
        buffer_append_text(&stream->queued, piece);
    } else if (!tls_send(stream->tls, piece, (struct text){0}, &stream->queued)) {
        stream_close(stream);
        return;
    }
    stream->backlog_sent += piece.size;
    if (piece.size == left) {
        buffer_free(&stream->backlog);
        stream->backlog_sent = 0;
        if (stream->tls && stream->is_finishing)
            tls_finish(stream->tls, &stream->queued);
    }
    stream->offered_bytes += stream->queued.size;
    write_queued(stream);
}

static void write_parts(struct stream *stream, struct text first, struct text second)
{
    uv_buf_t parts[] = {uv_buf_init((char *)first.data, (unsigned)first.size),
                        uv_buf_init((char *)second.data, (unsigned)second.size)};
    int taken = stream->writing.size
                    ? UV_EAGAIN
                    : uv_try_write((uv_stream_t *)&stream->socket, parts, second.size ? 2 : 1);
    if (taken < 0 && taken != UV_EAGAIN) {
        stream_close(stream);
        return;
    }
    stream->offered_bytes += first.size + second.size;
    size_t sent = taken > 0 ? (size_t)taken : 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (sent < parts[i].len)
            buffer_append(&stream->queued, parts[i].base + sent, parts[i].len - sent);
        sent -= sent < parts[i].len ? sent : parts[i].len;
    }
    if (stream->queued.size && !stream->writing.size)
        write_queued(stream);
}

/* Sends what TLS has made, and leaves the shared buffer empty. */
static void write_wire(struct stream *stream)
{
    struct buffer *wire = &stream->shared->wire;
    if (wire->size && !stream->is_finishing)
        write_parts(stream, buffer_text(wire), (struct text){0});
    wire->size = 0;
    if (wire->capacity > KEPT_WIRE_BYTES)
        buffer_free(wire);
}

void stream_send(struct stream *stream, struct text first, struct text second)
{
    if (stream->is_closed || stream->is_finishing)
        return;
    if (stream->backlog.size) {
        buffer_append_text(&stream->backlog, first);
        buffer_append_text(&stream->backlog, second);
        return;
    }
    if (!stream->shared->requires_tls || (stream->discards_input && !stream->tls)) {
        write_parts(stream, first, second);
        return;
    }
    bool is_encrypted = stream->tls && tls_send(stream->tls, first, second, &stream->shared->wire);
    write_wire(stream);
    if (!is_encrypted)
        stream_close(stream);
}

void stream_send_buffer(struct stream *stream, struct buffer *bytes)
{
    if (stream->is_closed || stream->is_finishing || stream->backlog.size ||
        !stream_is_established(stream)) {
        stream_send(stream, buffer_text(bytes), (struct text){0});
        buffer_free(bytes);
        return;
    }
    stream->backlog = *bytes;
    *bytes = (struct buffer){0};
    if (!stream->writing.size)
        write_backlog(stream);
}

uint64_t stream_sent_bytes(const struct stream *stream)
{
    return stream->offered_bytes - stream->queued.size -
           uv_stream_get_write_queue_size((const uv_stream_t *)&stream->socket);
}

void stream_finish(struct stream *stream)
{
    if (stream->is_closed || stream->is_finishing)
        return;
    if (stream->tls && !stream->backlog.size) {
        tls_finish(stream->tls, &stream->shared->wire);
        write_wire(stream);
    }
    if (!stream->is_closed && !stream->writing.size)
        send_end(stream);
    stream->is_finishing = true;
}

static void decrypt(struct stream *stream, struct text received)
{
    struct stream_shared *shared = stream->shared;
    shared->plain.size = 0;
    enum tls_status status = tls_receive(stream->tls, received, &shared->plain, &shared->wire);
    write_wire(stream);
    if (status == TLS_FAILED)
        stream_close(stream);
    /* Even with no bytes, for the handshake may be over. */
    if (!stream->is_closed)
        shared->handlers->on_bytes(stream, &shared->plain);
    if (!stream->is_closed && status == TLS_ENDED) {
        stream->discards_input = true;
        shared->handlers->on_end(stream);
    }
}

/* The session starts with the first bytes, so that a silent peer costs next to nothing. */
static void receive_tls(struct stream *stream, struct text received)
{
    if (stream->discards_input)
        return;
    if (!stream->tls && !tls_recognise(received)) {
        stream->discards_input = true;
        stream->shared->handlers->on_plain_peer(stream, received);
        return;
    }
    if (!stream->tls)
        stream->tls = tls_new();
    if (stream->tls)
        decrypt(stream, received);
    else
        stream_close(stream);
}

static void on_room_wanted(uv_handle_t *socket, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    struct stream *stream = stream_of(socket);
    stream->shared->received.size = 0;
    *room = uv_buf_init(buffer_reserve(&stream->shared->received, READ_BYTES),
                        stream->reads_little ? LITTLE_READ_BYTES : READ_BYTES);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room)
{
    (void)room;
    struct stream *stream = stream_of(socket);
    struct buffer *received = &stream->shared->received;
    received->size = size > 0 ? (size_t)size : 0;
    if (size > 0 && stream->shared->requires_tls)
        receive_tls(stream, buffer_text(received));
    else if (size > 0)
        stream->shared->handlers->on_bytes(stream, received);
    else if (size == UV_EOF)
        stream->shared->handlers->on_end(stream);
    else if (size < 0)
        stream_close(stream);
}

void stream_set_reading(struct stream *stream, bool is_reading)
{
    uv_stream_t *socket = (uv_stream_t *)&stream->socket;
    if (stream->is_closed || stream->is_reading == is_reading)
        return;
    stream->is_reading = is_reading;
    if (is_reading ? uv_read_start(socket, on_room_wanted, on_read) : uv_read_stop(socket))
        stream_close(stream);
}
