/* Who gives way when connections or buffers run out: those that sit on them, before any client
 * that is working is refused. */
#ifndef DAEMON_NET_EVICTION_H
#define DAEMON_NET_EVICTION_H

#include "daemon/net/connection.h"

/* Call it for each connection that has just been opened. At the limit, the oldest that has made no
 * request with rights is evicted. If there is none, this one is, and it returns false. */
bool eviction_admit(struct connection *connection);

/* While the buffers are full, has stalled connections give theirs up. */
void eviction_relieve(struct net *net, double now);

/* How full the buffers may be for this client to take more of them. Those that have shown no token
 * get half, so that they cannot starve the rest. */
size_t eviction_buffer_limit(const struct connection *connection);

#endif
