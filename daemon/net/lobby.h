/* The connections, of every listener, that have yet to complete a request with the right to make
 * one. At the connection limit the oldest of them makes way, so that silence keeps nobody out. */
#ifndef DAEMON_NET_LOBBY_H
#define DAEMON_NET_LOBBY_H

#include "daemon/core/server.h"

/* Lives inside its connection. */
struct newcomer {
    struct link link;
    /* Close the connection at once. It has left the lobby already. */
    void (*evict)(struct newcomer *newcomer);
};

/* Call it for each new connection, once that is counted in `server->connections`. Returns false if
 * it is over the limit and no other could make way: refuse it with `busy`, and close it. */
bool lobby_enter(struct server *server, struct newcomer *newcomer);

/* Call it when a request has been made with rights, and when the connection closes. Harmless for
 * one that has left or was refused. */
static inline void lobby_leave(struct newcomer *newcomer)
{
    list_remove(&newcomer->link);
}

#endif
