/* Asks each node of a fleet for its `state`. It blocks, so it is for commands and not the daemon.
 */
#ifndef DAEMON_FLEET_NATS_NODE_STATES_H
#define DAEMON_FLEET_NATS_NODE_STATES_H

#include "daemon/fleet/nats/nats_conn.h"

/* `reply` is msgpack that lasts for the call. It is empty if the node did not answer. */
typedef void node_state_fn(void *context, const char *node, struct text reply);

/* `request` is a msgpack map of filters. Returns false if the nodes could not be listed. */
bool node_states_ask(const struct nats_conn *conn, struct text request, node_state_fn *visit,
                     void *context, struct nats_error *error);

#endif
