/* Reads the fleet's stream in order, across lost connections and dead servers. It blocks, so it is
 * for commands and not for the daemon. */
#ifndef DAEMON_FLEET_NATS_EVENT_CONSUMER_H
#define DAEMON_FLEET_NATS_EVENT_CONSUMER_H

#include "daemon/fleet/nats/nats_conn.h"
#include "lib/base/buffer.h"

enum event_consumer_news {
    EVENT_CONSUMER_NOTHING, /* yet: call again */
    EVENT_CONSUMER_EVENT,
    EVENT_CONSUMER_GAP,  /* the stream no longer has what came next */
    EVENT_CONSUMER_LOST, /* see `error`; calling again tries again */
};

/* Fill in the first group and zero the rest. */
struct event_consumer {
    bool has_position; /* or it begins at the stream's end */
    uint64_t position; /* the stream's sequence number of the last message read */

    struct nats_conn conn;
    struct nats_error error;
    natsMsg *message;
    natsInbox *inbox;
    natsSubscription *subscription;
    char *consumer; /* NULL while there is none */
    uint64_t delivered, awaited;
    double heard_at;
};

/* Returns false, with `error`, if there is no stream to read. Close it either way. */
bool event_consumer_open(struct event_consumer *reader, const char *urls, const char *credentials);
void event_consumer_close(struct event_consumer *reader);

/* Waits a moment for the next event. Its JSON lasts until the next call. */
enum event_consumer_news event_consumer_read(struct event_consumer *reader, struct text *event);

#endif
