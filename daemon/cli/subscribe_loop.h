/* Follows a daemon's events and prints them, across lost connections and restarts. */
#ifndef DAEMON_CLI_SUBSCRIBE_LOOP_H
#define DAEMON_CLI_SUBSCRIBE_LOOP_H

#include "daemon/cli/event_printer.h"
#include "daemon/cli/remote.h"
#include "proto/clients/c/subscription.h"

/* Fill in the first group and zero the rest. Close `client_connection` when done. */
struct subscriber {
    struct client_connection_options options;
    const struct arguments *filters; /* see remote_pack_filters() */
    struct value types;              /* a list; nil for all */
    struct event_printer printer;
    struct event_cursor event_cursor; /* where to begin */

    struct subscription subscription;
    struct client_connection client_connection;
    unsigned failures;
    double retry_at;
};

/* Connects and subscribes, at the first attempt. Returns false after saying why not. */
bool subscriber_start(struct subscriber *subscriber);

/* Whether the event passes what the daemon's filters cannot judge: a `config` event that is only
 * about other zones than --zone, or about the relations of another owner than --owner, does not. */
bool subscriber_wants(const struct subscriber *subscriber, const struct value *event);

/* Prints events until the deadline or the waker is stopped. Returns false, after saying why, once
 * the daemon refuses for good or the output cannot be written. */
bool subscriber_until(struct subscriber *subscriber, double deadline);

/* The same, until event `seq` has been printed or contact is lost. */
bool subscriber_past(struct subscriber *subscriber, uint64_t seq);

/* Returns false, after saying why unless the reader has gone, if the output cannot be written. */
bool subscriber_flush(void);

#endif
