/* Follows a daemon's events for a ticker, across lost connections and restarts. */
#ifndef DAEMON_CLI_FOLLOW_H
#define DAEMON_CLI_FOLLOW_H

#include "daemon/cli/remote.h"
#include "daemon/cli/ticker.h"
#include "proto/clients/c/bookmark.h"

/* Fill in the first group and zero the rest. Close `channel` when done. */
struct follower {
    struct channel_options options;
    const struct arguments *filters; /* see remote_pack_filters() */
    struct value types;              /* a list; nil for all */
    struct ticker ticker;
    struct bookmark bookmark;

    struct channel channel;
    unsigned failures;
    double retry_at;
};

/* Connects and subscribes, at the first attempt. Returns false after saying why not. */
bool follow_start(struct follower *follower);

/* Prints events until the deadline or the waker is stopped. Returns false, after saying why, once
 * the daemon refuses for good or the output cannot be written. */
bool follow_until(struct follower *follower, double deadline);

/* The same, until event `seq` has been printed or contact is lost. */
bool follow_past(struct follower *follower, uint64_t seq);

/* Returns false, after saying why unless the reader has gone, if the output cannot be written. */
bool follow_flush(void);

#endif
