/* `watch --nats`: the events of a whole fleet, from its stream. */
#ifndef DAEMON_CLI_FLEET_WATCH_H
#define DAEMON_CLI_FLEET_WATCH_H

#include "daemon/cli/follow.h"

/* Goes by the follower's filters, types, ticker and waker. Its bookmark is a place in the stream.
 * Prints until the deadline or the waker is stopped; returns false after saying why it could not.
 */
bool fleet_watch(const struct follower *follower, double deadline);

#endif
