/* The bytes of one accepted socket. It knows nothing of frames. */
#ifndef DAEMON_NET_STREAM_H
#define DAEMON_NET_STREAM_H

#include <uv.h>

#include "lib/base/buffer.h"

struct stream;

/* None is called from inside a stream_ function, or after stream_close() but for `on_closed`. */
struct stream_handlers {
    void (*on_bytes)(struct stream *stream, struct text bytes);
    void (*on_end)(struct stream *stream);     /* the peer will send no more */
    void (*on_drained)(struct stream *stream); /* all that had to wait has been sent */
    void (*on_closed)(struct stream *stream);  /* its memory may go */
};

/* Lives inside its owner until `on_closed`. A stream that fails closes itself. */
struct stream {
    uv_tcp_t socket;
    const struct stream_handlers *handlers;
    struct buffer *scratch; /* to read into; shared by all streams */
    uv_write_t write;
    uv_shutdown_t shutdown;
    struct buffer writing, queued;
    bool is_reading, is_finishing, is_closed;
};

/* Starts paused. If it fails, it is closed. */
void stream_accept(struct stream *stream, uv_stream_t *listener,
                   const struct stream_handlers *handlers, struct buffer *scratch);

void stream_set_reading(struct stream *stream, bool is_reading);

/* Sends the two parts, copying only what the socket does not take at once. */
void stream_send(struct stream *stream, struct text first, struct text second);

static inline size_t stream_unsent_bytes(const struct stream *stream)
{
    return stream->writing.size + stream->queued.size;
}

/* Sends what is left and then the end, but leaves the socket open: closing one that has unread
 * bytes resets it, which could cost the peer the last reply. */
void stream_finish(struct stream *stream);

/* Harmless for one that is closed. */
void stream_close(struct stream *stream);

#endif
