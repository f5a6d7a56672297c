/* From a request's headers and body to whatever serves its path. */
#ifndef DAEMON_HTTP_ROUTE_H
#define DAEMON_HTTP_ROUTE_H

#include "daemon/http/client.h"

/* Each may answer the request or cut it off. */
void route_take_headers(struct client *client, const char *method, const char *path);
void route_take_body(struct client *client, struct text piece);
void route_serve(struct client *client);

#endif
