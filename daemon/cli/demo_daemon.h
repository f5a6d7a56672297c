/* A daemon run as a child on loopback, with a temporary folder that goes when it does. */
#ifndef DAEMON_CLI_DEMO_DAEMON_H
#define DAEMON_CLI_DEMO_DAEMON_H

#include <uv.h>

#include "lib/base/text.h"
#include "proto/clients/c/platform.h"

struct demo_daemon {
    char *folder;
    char *zones_path;
    char address[64], http_address[64];

    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t input; /* the daemon stops when this closes, even if we are killed */
    bool is_spawned, is_running;
};

/* Serves the file at `zones_path` or, for NULL, a copy of `zones`, and waits until it listens.
 * Returns false after saying why not. Stop it either way. */
bool demo_daemon_start(struct demo_daemon *daemon, const char *zones_path, struct text zones,
                       struct waker *waker);

void demo_daemon_stop(struct demo_daemon *daemon);

#endif
