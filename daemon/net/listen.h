/* Listening sockets, for every protocol. */
#ifndef DAEMON_NET_LISTEN_H
#define DAEMON_NET_LISTEN_H

#include "daemon/core/server.h"

/* Listens on HOST:PORT and logs where, after `label`. Returns a descriptor that does not block, or
 * -1 with an error; an address beyond loopback is one unless there are tokens or --insecure.
 * `address` must be the very string in the server's options or settings, which tells the two ports
 * apart: a socket that systemd has passed for that port is taken instead. */
int listen_open(struct server *server, const char *address, const char *label,
                struct problems *problems);

/* How many connections all listeners may have together: the setting, or what the descriptor limit
 * leaves room for beside the journal and a reload. */
size_t listen_connections_max(const struct server *server);

#endif
