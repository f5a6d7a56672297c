/* Pushing events to a TCP client. */
#ifndef DAEMON_NET_SUBSCRIPTION_H
#define DAEMON_NET_SUBSCRIPTION_H

#include "daemon/net/connection.h"

/* Takes over the filter, and replaces the subscription before, if there was one. */
void subscription_start(struct connection *connection, struct filter *filter, uint64_t after);

/* Harmless where there is none. */
void subscription_stop(struct connection *connection);

/* Sends the heartbeat when it is due, and dismisses a subscriber that retention has overtaken. */
void subscription_sweep(struct connection *connection, double now);

#endif
