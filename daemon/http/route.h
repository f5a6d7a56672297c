/* From a request's headers and body to whatever serves its path. */
#ifndef DAEMON_HTTP_ROUTE_H
#define DAEMON_HTTP_ROUTE_H

#include "daemon/http/http_connection.h"

/* Each may answer the request or cut it off. */
void route_take_headers(struct http_connection *connection, const char *method, const char *path);
void route_take_body(struct http_connection *connection, struct text piece);
void route_serve(struct http_connection *connection);

#endif
