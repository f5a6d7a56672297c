/* What a monitoring system asks. */
#ifndef DAEMON_HTTP_MONITORING_H
#define DAEMON_HTTP_MONITORING_H

#include "daemon/http/http_connection.h"

/* GET /metrics. */
void monitoring_serve_metrics(struct http_connection *connection);

/* GET /healthz. It needs no token, so it tells nothing but whether events can be stored. */
void monitoring_serve_health(struct http_connection *connection);

#endif
