/* Listening sockets, for every protocol. */
#ifndef DAEMON_NET_LISTEN_H
#define DAEMON_NET_LISTEN_H

#include "daemon/net/net_context.h"
#include "daemon/util/socket.h"

enum port { PORT_TCP, PORT_HTTP };

/* Listens on HOST:PORT, unless systemd has passed a socket for that port, and logs where. Returns
 * a socket that does not block, or SOCKET_NONE with an error; an address beyond loopback is one
 * unless there are tokens or --insecure. */
uv_os_sock_t listen_open(struct net *net, enum port port, const char *address,
                         struct problems *problems);

/* For a port that is turned off: warns if systemd has passed a socket for it. */
bool listen_skip(enum port port, struct problems *problems);

/* Whether these settings would leave a listener beyond loopback open to anyone. */
bool listen_needs_tokens(const struct net *net, const struct settings *settings);

/* How many connections all listeners may have together: `wanted`, or what the descriptor limit
 * leaves room for beside the journal and a reload. */
size_t listen_connections_max(size_t wanted);

#endif
