/* One connection to a daemon: requests go out, and replies and pushes come back as trees.
 * It belongs to one thread, and moves bytes only while one of its functions runs. */
#ifndef PROTO_CLIENTS_C_CLIENT_CONNECTION_H
#define PROTO_CLIENTS_C_CLIENT_CONNECTION_H

#include "lib/codec/pack.h"
#include "proto/clients/c/platform.h"

#define CLIENT_CONNECTION_DEFAULT_HOST "127.0.0.1"
#define CLIENT_CONNECTION_DEFAULT_PORT "7420"
#define CLIENT_CONNECTION_DEFAULT_ADDRESS                                                          \
    CLIENT_CONNECTION_DEFAULT_HOST ":" CLIENT_CONNECTION_DEFAULT_PORT

/* All of it is borrowed. */
struct client_connection_options {
    const char *address; /* HOST:PORT, [IPV6]:PORT, HOST or :PORT */
    const char *token;   /* may be NULL */
    bool tls;
    const char *ca_file; /* NULL for the system's authorities */
    struct waker *waker; /* may be NULL, but not on Windows, where it starts the sockets */
};

/* Closed when zeroed. */
struct client_connection {
    struct failure failure; /* why it could not be opened, or was lost */
    bool is_fatal;          /* it failed for a reason that waiting will not mend */
    char version[32], kernel[32], journal[TEXT_NAME_MAX + 1]; /* the daemon's */
    size_t unanswered;
    bool subscribed; /* set it once heartbeats are due */

    bool is_open, greeted;
    platform_socket socket;
    struct tls_session *tls;
    struct waker *waker;
    struct buffer in, out;
    size_t in_used, out_used;
    double silence_seconds, heard_at;
    struct arena arena;
    struct value message;
};

/* Whether the address is well formed, without looking it up. */
bool client_connection_check_address(const char *address, struct failure *failure);

/* Connects, verifies the server if TLS is asked for, and says `hello`. Closed after a failure. */
bool client_connection_open(struct client_connection *connection,
                            const struct client_connection_options *options);

/* Keeps `failure` and `is_fatal`. Harmless if it is closed. */
void client_connection_close(struct client_connection *connection);

/* Queues a request: begin, add its fields with pack_key(), end. */
struct pack_open client_connection_begin(struct client_connection *connection, const char *op);
void client_connection_end(struct client_connection *connection, const struct pack_open *request);

/* Sends as much of what is queued as can go without waiting. */
void client_connection_flush(struct client_connection *connection);

enum client_connection_result {
    CLIENT_CONNECTION_REPLY, /* to the oldest request unanswered; it may be a refusal */
    CLIENT_CONNECTION_PUSH,
    CLIENT_CONNECTION_IDLE, /* the deadline came, or the waker rang */
    CLIENT_CONNECTION_LOST,
};

/* Sends what is queued, and waits for a frame. It is put in `message`, until the next read. */
enum client_connection_result client_connection_read(struct client_connection *connection,
                                                     double deadline);

/* Ends the request and waits for its reply, passing over pushes. Requires that no other is
 * unanswered. Returns NULL if contact is lost or the waker is stopped. */
const struct value *client_connection_call(struct client_connection *connection,
                                           const struct pack_open *request);

/* Makes the refusal in `message` the `failure`. Returns false. */
bool client_connection_keep_refusal(struct client_connection *connection);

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
double client_connection_backoff_seconds(unsigned failures);

#endif
