/* A connection to NATS. Once open it reconnects by itself, and any thread may use it. Every
 * function here may block, so the daemon calls them on workers. */
#ifndef DAEMON_FLEET_NATS_NATS_CONN_H
#define DAEMON_FLEET_NATS_NATS_CONN_H

#include <nats/nats.h>

#include "lib/base/text.h"

/* The longest that one request to NATS is waited for. */
#define NATS_CONN_WAIT_MS 1500

/* Closed when zeroed. */
struct nats_conn {
    natsConnection *connection;
    jsCtx *jetstream;
};

/* Why NATS could not be used. It never holds the URL. */
struct nats_error {
    char text[200];
};

/* Describes the status that libnats has just given this thread. Returns whether it is NATS_OK. */
bool nats_check(natsStatus status, struct nats_error *error);

/* `urls` are separated by commas; `credentials` is a path or NULL. */
bool nats_conn_open(struct nats_conn *conn, const char *urls, const char *credentials,
                    const char *name, struct nats_error *error);

/* Fails at once between connections, where libnats would keep a request to send late. */
bool nats_conn_is_connected(const struct nats_conn *conn, struct nats_error *error);

/* Whether libnats has given up, as it does once every server has refused the credentials twice. */
bool nats_conn_has_given_up(const struct nats_conn *conn);

/* Makes the stream and the bucket unless they exist. */
bool nats_conn_prepare(const struct nats_conn *conn, struct nats_error *error);

/* Ends every thread's wait, and fails whatever they try next. */
void nats_conn_interrupt(const struct nats_conn *conn);

/* Requires that no other thread uses it any more. */
void nats_conn_close(struct nats_conn *conn);

/* Ends libnats's own threads, once all else that used it is gone. */
void nats_end_library(void);

static inline struct text nats_body(const natsMsg *message)
{
    return (struct text){natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
}

#endif
