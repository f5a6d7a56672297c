/* Reads the fleet's stream in order, across lost connections and dead servers. It blocks, so it is
 * for commands and not for the daemon. */
#ifndef DAEMON_FLEET_DOWNLINK_H
#define DAEMON_FLEET_DOWNLINK_H

#include "daemon/fleet/broker.h"
#include "lib/base/buffer.h"

enum downlink_news {
    DOWNLINK_NOTHING, /* yet: call again */
    DOWNLINK_EVENT,
    DOWNLINK_GAP,  /* the stream no longer has what came next */
    DOWNLINK_LOST, /* see `trouble`; calling again tries again */
};

/* Fill in the first group and zero the rest. */
struct downlink {
    bool has_position; /* or it begins at the stream's end */
    uint64_t position; /* the stream's sequence number of the last message read */

    struct broker broker;
    struct trouble trouble;
    natsMsg *message;
    natsInbox *inbox;
    natsSubscription *subscription;
    char *consumer; /* NULL while there is none */
    uint64_t delivered, awaited;
    double heard_at;
};

/* Returns false, with `trouble`, if there is no stream to read. Close it either way. */
bool downlink_open(struct downlink *downlink, const char *urls, const char *credentials);
void downlink_close(struct downlink *downlink);

/* Waits a moment for the next event. Its JSON lasts until the next call. */
enum downlink_news downlink_read(struct downlink *downlink, struct text *event);

#endif
