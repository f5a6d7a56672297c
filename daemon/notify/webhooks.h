/* The service that delivers events to the daemon file's webhooks. */
#ifndef DAEMON_NOTIFY_WEBHOOKS_H
#define DAEMON_NOTIFY_WEBHOOKS_H

#include "daemon/core/server.h"

struct webhook_status {
    const char *name;  /* unique; lasts until the next reload */
    uint64_t backlog;  /* stored events past its cursor, counted before its filters; 0 when idle */
    uint64_t failures; /* attempts that failed since it was started, added or changed */
};

/* The status of the daemon file's `index`th webhook. Returns false past the last one. */
bool webhooks_status(const struct server *server, size_t index, struct webhook_status *status);

#endif
