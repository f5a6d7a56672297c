/* The HTTP service: libmicrohttpd on the daemon's loop, and what its clients share. */
#ifndef DAEMON_HTTP_HTTP_H
#define DAEMON_HTTP_HTTP_H

#include <microhttpd.h>

#include "daemon/core/server.h"
#include "daemon/http/linger.h"

struct http {
    struct server *server;
    struct MHD_Daemon *library; /* NULL once it has stopped */
    int listener;
    uv_poll_t arrivals, activity;
    uv_idle_t more_work;
    struct link clients;
    struct client *arriving; /* while it is being handed to the library */
    struct lingerers lingerers;
    struct arena request_arena, reply_arena;
    size_t downloads; /* background images being read */
    bool is_secure, is_stopping;
    double next_sweep, stop_by;
};

/* Has the library run again before the loop sleeps. */
void http_wake(struct http *http);

#endif
