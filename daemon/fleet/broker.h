/* A connection to NATS. Once open it reconnects by itself, and any thread may use it. Every
 * function here may block, so the daemon calls them on workers. */
#ifndef DAEMON_FLEET_BROKER_H
#define DAEMON_FLEET_BROKER_H

#include <nats/nats.h>

#include "lib/base/text.h"

/* The longest that one request to NATS is waited for. */
#define BROKER_WAIT_MS 1500

/* Closed when zeroed. */
struct broker {
    natsConnection *connection;
    jsCtx *jetstream;
};

/* Why NATS could not be used. It never holds the URL. */
struct trouble {
    char text[200];
};

/* Describes the status that libnats has just given this thread. Returns whether it is NATS_OK. */
bool broker_check(natsStatus status, struct trouble *trouble);

/* `urls` are separated by commas; `credentials` is a path or NULL. */
bool broker_open(struct broker *broker, const char *urls, const char *credentials, const char *name,
                 struct trouble *trouble);

/* Fails at once between connections, where libnats would keep a request to send late. */
bool broker_is_connected(const struct broker *broker, struct trouble *trouble);

/* Whether libnats has given up, as it does once every server has refused the credentials twice. */
bool broker_has_given_up(const struct broker *broker);

/* Makes the stream and the bucket unless they exist. */
bool broker_prepare(const struct broker *broker, struct trouble *trouble);

/* Ends every thread's wait, and fails whatever they try next. */
void broker_interrupt(const struct broker *broker);

/* Requires that no other thread uses it any more. */
void broker_close(struct broker *broker);

/* Ends libnats's own threads, once all else that used it is gone. */
void broker_end_library(void);

static inline struct text broker_body(const natsMsg *message)
{
    return (struct text){natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
}

#endif
