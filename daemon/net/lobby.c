#include "daemon/net/lobby.h"

#include <stdlib.h>

#include "daemon/net/listen.h"
#include "daemon/os/log.h"

extern const struct service lobby_service;

bool lobby_enter(struct server *server, struct newcomer *newcomer)
{
    struct link *lobby = server_service(server, &lobby_service);
    size_t connections_max = listen_connections_max(server);
    list_init(&newcomer->link);
    if (server->connections > connections_max) {
        if (list_is_empty(lobby)) {
            log_warn("refusing a connection: the limit is %zu", connections_max);
            return false;
        }
        log_warn("at the limit of %zu connections: closing one that has made no request",
                 connections_max);
        struct newcomer *oldest = OWNER_OF(lobby->next, struct newcomer, link);
        lobby_leave(oldest);
        oldest->evict(oldest);
    }
    list_insert(lobby, &newcomer->link);
    return true;
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)server;
    (void)problems;
    list_init(*state = memory_new(1, sizeof(struct link)));
    return true;
}

const struct service lobby_service = {.start = start, .release = free};
