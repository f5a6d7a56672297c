/* `watch --nats`: the events of a whole fleet, from its stream. */
#ifndef DAEMON_CLI_FLEET_WATCH_H
#define DAEMON_CLI_FLEET_WATCH_H

#include "daemon/cli/subscribe_loop.h"

/* Goes by the subscriber's filters, types, printer and waker. Its cursor is a place in the stream.
 * Prints until the deadline or the waker is stopped; returns false after saying why it could not.
 */
bool fleet_watch(const struct subscriber *subscriber, double deadline);

#endif
