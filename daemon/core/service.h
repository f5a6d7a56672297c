/* A part of the daemon that faces outward, such as a listener. Its folder's CMakeLists.txt names it
 * with picket_service(), and the server calls it at each turn of its life. Only `start` is
 * required. */
#ifndef DAEMON_CORE_SERVICE_H
#define DAEMON_CORE_SERVICE_H

#include "daemon/settings/settings.h"

struct server;

struct service {
    /* Sets `*state`, which the others are given, or leaves it NULL if the settings have no use for
     * the service. Returns false, with an error, to keep the daemon from starting. */
    bool (*start)(struct server *server, void **state, struct problems *problems);
    /* Every service has started. */
    void (*ready)(void *state);
    /* A reload has read these settings. Returns false, with an error, to refuse the reload. */
    bool (*check)(void *state, const struct settings *settings, struct problems *problems);
    /* The server has new settings; the old ones last until this returns. */
    void (*reload)(void *state);
    /* Every SERVER_TICK_MS, and when a signal asks the daemon to stop. */
    void (*tick)(void *state);
    /* The last commit is over. Let go of every handle soon, so that the loop can end. */
    void (*stop)(void *state);
    /* The loop has ended. */
    void (*release)(void *state);
};

/* Ends with NULL. */
extern const struct service *const services[];

#endif
