/* What a monitoring system asks. */
#ifndef DAEMON_HTTP_MONITORING_H
#define DAEMON_HTTP_MONITORING_H

#include "daemon/http/client.h"

/* GET /metrics, in Prometheus's text format. No label takes its value from a client. */
void monitoring_serve_metrics(struct client *client);

/* GET /healthz. It needs no token, so it tells nothing but whether events can be stored. */
void monitoring_serve_health(struct client *client);

#endif
