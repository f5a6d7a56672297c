/* One connection to a daemon: requests go out, and replies and pushes come back as trees.
 * It belongs to one thread, and moves bytes only while one of its functions runs. */
#ifndef PROTO_CLIENTS_C_CHANNEL_H
#define PROTO_CLIENTS_C_CHANNEL_H

#include "proto/clients/c/platform.h"
#include "proto/pack.h"

#define CHANNEL_DEFAULT_HOST "127.0.0.1"
#define CHANNEL_DEFAULT_PORT "7420"
#define CHANNEL_DEFAULT_ADDRESS CHANNEL_DEFAULT_HOST ":" CHANNEL_DEFAULT_PORT

/* All of it is borrowed. */
struct channel_options {
    const char *address; /* HOST:PORT, [IPV6]:PORT, HOST or :PORT */
    const char *token;   /* may be NULL */
    bool tls;
    const char *ca_file; /* NULL for the system's authorities */
    struct waker *waker; /* may be NULL, but not on Windows, where it starts the sockets */
};

/* Closed when zeroed. */
struct channel {
    struct failure failure; /* why it could not be opened, or was lost */
    bool hopeless;          /* opening failed for a reason that waiting will not mend */
    char version[32], kernel[32], journal[TEXT_NAME_MAX + 1]; /* the daemon's */
    size_t unanswered;
    bool subscribed; /* set it once heartbeats are due */

    bool is_open, greeted;
    platform_socket socket;
    struct cipher *cipher;
    struct waker *waker;
    struct buffer in, out;
    size_t in_used, out_used;
    double silence_seconds, heard_at;
    struct arena arena;
    struct value message;
};

/* Whether the address is well formed, without looking it up. */
bool channel_check_address(const char *address, struct failure *failure);

/* Connects, verifies the server if TLS is asked for, and says `hello`. Closed after a failure. */
bool channel_open(struct channel *channel, const struct channel_options *options);

/* Keeps `failure` and `hopeless`. Harmless if it is closed. */
void channel_close(struct channel *channel);

/* Queues a request: begin, add its fields with pack_key(), end. */
struct pack_open channel_begin(struct channel *channel, const char *op);
void channel_end(struct channel *channel, const struct pack_open *request);

/* Sends as much of what is queued as can go without waiting. */
void channel_flush(struct channel *channel);

enum channel_result {
    CHANNEL_REPLY, /* to the oldest request unanswered; it may be a refusal */
    CHANNEL_PUSH,
    CHANNEL_IDLE, /* the deadline came, or the waker rang */
    CHANNEL_LOST,
};

/* Sends what is queued, and waits for a frame. It is put in `message`, until the next read. */
enum channel_result channel_read(struct channel *channel, double deadline);

/* Ends the request and waits for its reply, passing over pushes. Requires that no other is
 * unanswered. Returns NULL if contact is lost or the waker is stopped. */
const struct value *channel_call(struct channel *channel, const struct pack_open *request);

/* Makes the refusal in `message` the `failure`. Returns false. */
bool channel_keep_refusal(struct channel *channel);

static inline bool reply_is_ok(const struct value *reply)
{
    return value_is_true(value_find(reply, "ok"));
}

/* A refusal's "code" or "message". */
static inline struct text reply_error(const struct value *reply, const char *part)
{
    return value_text(value_find(value_find(reply, "error"), part));
}

/* Whether the same request may succeed later. */
static inline bool reply_says_later(const struct value *reply)
{
    struct text code = reply_error(reply, "code");
    return text_is(code, "busy") || text_is(code, "storage");
}

/* The pause before the next attempt, after `failures` in a row: it doubles up to five seconds,
 * and varies so that a restarted daemon is not met by all of its clients at once. */
double channel_backoff_seconds(unsigned failures);

#endif
