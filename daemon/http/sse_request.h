/* A stream's URL and Last-Event-ID, as a `subscribe` request. */
#ifndef DAEMON_HTTP_SSE_REQUEST_H
#define DAEMON_HTTP_SSE_REQUEST_H

#include "daemon/http/http_connection.h"

/* The request lives in the arena, and borrows from the client's headers. */
bool sse_request_read(const struct http_connection *connection, struct arena *arena,
                      struct value *request, struct refusal *refusal);

#endif
