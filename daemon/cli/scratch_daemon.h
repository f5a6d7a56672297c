/* A daemon run as a child on loopback, with a temporary folder that goes when it does. */
#ifndef DAEMON_CLI_SCRATCH_DAEMON_H
#define DAEMON_CLI_SCRATCH_DAEMON_H

#include <sys/types.h>

#include "lib/base/text.h"
#include "proto/clients/c/platform.h"

struct scratch_daemon {
    char *folder;
    char *zones_path;
    pid_t pid;
    char address[64];
    char http_address[64]; /* empty if the program has no HTTP */
};

/* Serves the file at `zones_path` or, for NULL, a copy of `zones`, and waits until it listens.
 * Returns false after saying why not. Stop it either way. */
bool scratch_daemon_start(struct scratch_daemon *daemon, const char *zones_path, struct text zones,
                          struct waker *waker);

void scratch_daemon_stop(struct scratch_daemon *daemon);

#endif
