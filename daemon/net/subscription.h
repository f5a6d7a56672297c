/* Pushing events to a connection: its feed, its heartbeat, and what happens when it lags. */
#ifndef DAEMON_NET_SUBSCRIPTION_H
#define DAEMON_NET_SUBSCRIPTION_H

#include "daemon/net/connection.h"
#include "daemon/ops/call.h"

/* For on_reply(), where the call `is_subscription`. Returns false if there is no room for its
 * filter: the reply has then been withdrawn, and on_reply() called with the refusal. */
bool subscription_admit(struct connection *connection, struct call *call);

/* Takes the call's filter, and replaces the subscription before, if there was one. Nothing is
 * pushed until subscription_resume(). */
void subscription_start(struct connection *connection, struct call *call);

/* These two are harmless where there is none. */
void subscription_resume(struct connection *connection);
void subscription_stop(struct connection *connection);

/* Sends the heartbeat when it is due, and ends a subscription that retention has overtaken. */
void subscription_sweep(struct connection *connection, double now);

struct subscriber_stats {
    size_t count;
    uint64_t lag_events; /* stored events past the slowest */
};

struct subscriber_stats subscription_stats(const struct net *net);

#endif
