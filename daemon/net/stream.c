#include "daemon/net/stream.h"

#include "lib/base/memory.h"

enum { READ_BYTES = 256 << 10, KEEPALIVE_SECONDS = 60 };

static struct stream *stream_of(void *socket)
{
    return OWNER_OF(socket, struct stream, socket);
}

static void on_closed(uv_handle_t *socket)
{
    struct stream *stream = stream_of(socket);
    buffer_free(&stream->writing);
    buffer_free(&stream->queued);
    stream->handlers->on_closed(stream);
}

void stream_close(struct stream *stream)
{
    if (!stream->is_closed)
        uv_close((uv_handle_t *)&stream->socket, on_closed);
    stream->is_closed = true;
}

void stream_accept(struct stream *stream, uv_stream_t *listener,
                   const struct stream_handlers *handlers, struct buffer *scratch)
{
    *stream = (struct stream){.handlers = handlers, .scratch = scratch};
    uv_tcp_init(listener->loop, &stream->socket);
    if (uv_accept(listener, (uv_stream_t *)&stream->socket) != 0 ||
        uv_tcp_nodelay(&stream->socket, 1) != 0 ||
        uv_tcp_keepalive(&stream->socket, 1, KEEPALIVE_SECONDS) != 0)
        stream_close(stream);
}

static void on_room_wanted(uv_handle_t *socket, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    *room = uv_buf_init(buffer_reserve(stream_of(socket)->scratch, READ_BYTES), READ_BYTES);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room)
{
    struct stream *stream = stream_of(socket);
    if (size > 0)
        stream->handlers->on_bytes(stream, (struct text){room->base, (size_t)size});
    else if (size == UV_EOF)
        stream->handlers->on_end(stream);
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

static void send_end(struct stream *stream)
{
    if (uv_shutdown(&stream->shutdown, (uv_stream_t *)&stream->socket, NULL) != 0)
        stream_close(stream);
}

static void write_queued(struct stream *stream);

static void on_written(uv_write_t *request, int status)
{
    struct stream *stream = OWNER_OF(request, struct stream, write);
    buffer_free(&stream->writing);
    if (status < 0 || stream->is_closed) {
        stream_close(stream);
    } else if (stream->queued.size) {
        write_queued(stream);
    } else {
        if (stream->is_finishing)
            send_end(stream);
        stream->handlers->on_drained(stream);
    }
}

static void write_queued(struct stream *stream)
{
    stream->writing = stream->queued;
    stream->queued = (struct buffer){0};
    uv_buf_t bytes = {stream->writing.data, stream->writing.size};
    if (uv_write(&stream->write, (uv_stream_t *)&stream->socket, &bytes, 1, on_written) != 0)
        stream_close(stream);
}

void stream_send(struct stream *stream, struct text first, struct text second)
{
    if (stream->is_closed || stream->is_finishing)
        return;
    uv_buf_t parts[] = {{(char *)first.data, first.size}, {(char *)second.data, second.size}};
    int taken = stream->writing.size
                    ? UV_EAGAIN
                    : uv_try_write((uv_stream_t *)&stream->socket, parts, second.size ? 2 : 1);
    if (taken < 0 && taken != UV_EAGAIN) {
        stream_close(stream);
        return;
    }
    size_t sent = taken > 0 ? (size_t)taken : 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (sent < parts[i].len)
            buffer_append(&stream->queued, parts[i].base + sent, parts[i].len - sent);
        sent -= sent < parts[i].len ? sent : parts[i].len;
    }
    if (stream->queued.size && !stream->writing.size)
        write_queued(stream);
}

void stream_finish(struct stream *stream)
{
    if (!stream->is_closed && !stream->is_finishing && !stream->writing.size)
        send_end(stream);
    stream->is_finishing = true;
}
