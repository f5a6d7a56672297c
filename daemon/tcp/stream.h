/* The bytes of one accepted socket, with or without TLS. It knows nothing of frames. */
#ifndef DAEMON_TCP_STREAM_H
#define DAEMON_TCP_STREAM_H

#include <uv.h>

#include "daemon/net/tls.h"

/* What is longer than this is best sent by stream_send_buffer(). */
#define STREAM_PIECE_BYTES (512 << 10)

struct stream;

/* None is called from inside a stream_ function, or after stream_close() but for `on_closed`. */
struct stream_handlers {
    void (*on_bytes)(struct stream *stream, struct buffer *bytes); /* which it may take over */
    /* The peer began in plain text where TLS is required. From now on the stream sends plain text,
     * so that it can be told, and its bytes are dropped. */
    void (*on_plain_peer)(struct stream *stream, struct text first_bytes);
    void (*on_end)(struct stream *stream);     /* the peer will send no more */
    void (*on_drained)(struct stream *stream); /* all that had to wait has been sent */
    void (*on_closed)(struct stream *stream);  /* its memory may go */
};

/* What the streams of one listener share. The buffers are scratch, empty at first. */
struct stream_shared {
    const struct stream_handlers *handlers;
    bool requires_tls;
    struct buffer received, plain, wire;
};

/* Lives inside its owner until `on_closed`. A stream that fails closes itself. */
struct stream {
    uv_tcp_t socket;
    struct stream_shared *shared;
    struct tls *tls;
    uv_write_t write;
    uv_shutdown_t shutdown;
    struct buffer writing, queued;
    struct buffer backlog; /* not yet encrypted; it goes after those, a piece at a time */
    size_t backlog_sent;
    uint64_t offered_bytes;
    bool reads_little; /* for the owner to set, where it may have to keep what is read */
    bool is_reading, discards_input, is_finishing, is_closed;
};

void stream_shared_free(struct stream_shared *shared);

/* Starts paused. If it fails, it is closed. */
void stream_accept(struct stream *stream, uv_stream_t *listener, struct stream_shared *shared);

/* False until a required TLS handshake is over. Sending before then closes the stream. */
bool stream_is_established(const struct stream *stream);

void stream_set_reading(struct stream *stream, bool is_reading);

/* Sends the two parts, copying only what the socket does not take at once. */
void stream_send(struct stream *stream, struct text first, struct text second);

/* Takes the bytes over, and sends a piece in each turn of the loop. */
void stream_send_buffer(struct stream *stream, struct buffer *bytes);

static inline size_t stream_unsent_bytes(const struct stream *stream)
{
    return stream->writing.size + stream->queued.size + stream->backlog.size;
}

/* How many bytes the socket has taken so far. */
uint64_t stream_sent_bytes(const struct stream *stream);

/* Sends what is left and then the end, but leaves the socket open: closing one that has unread
 * bytes resets it, which could cost the peer the last reply. */
void stream_finish(struct stream *stream);

/* Harmless for one that is closed. */
void stream_close(struct stream *stream);

#endif
