/* The daemon's metrics, gathered from all of its parts. */
#ifndef DAEMON_APP_METRICS_H
#define DAEMON_APP_METRICS_H

#include "daemon/app/server.h"

/* Appends them in Prometheus's text format. */
void metrics_write(const struct server *server, struct buffer *text);

#endif
