/* GET /v1/stream: a subscription as Server-Sent Events. */
#ifndef DAEMON_HTTP_SSE_H
#define DAEMON_HTTP_SSE_H

#include "daemon/http/http_connection.h"

/* Subscribes, and streams the events if that is granted. */
void sse_serve(struct http_connection *connection);

#endif
