/* Keeps made-up and recorded positions out of a world that a game is using. */
#ifndef DAEMON_CLI_WORLD_GUARD_H
#define DAEMON_CLI_WORLD_GUARD_H

#include "daemon/cli/remote.h"

/* Returns false, after saying why, if the world is online or contact is lost. `first_time` is that
 * of the batch to be sent, or NaN if it has none. `sender` is a phrase such as "a replay". */
bool world_guard_is_free(struct client_connection *connection, struct text world, double first_time,
                         const char *sender);

/* Sends `reset`. Returns false after saying why it failed. */
bool world_guard_reset(struct client_connection *connection, struct text world);

#endif
