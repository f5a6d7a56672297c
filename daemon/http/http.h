/* The HTTP port: libmicrohttpd on the daemon's loop. */
#ifndef DAEMON_HTTP_HTTP_H
#define DAEMON_HTTP_HTTP_H

#include "daemon/http/metrics_source.h"
#include "daemon/net/net_context.h"

struct http;

/* Listens, but serves nobody until http_begin(). NULL, with an error, on failure. */
struct http *http_open(struct net *net, const char *address, struct metrics_source metrics,
                       struct problems *problems);
void http_begin(struct http *http);

/* Call it often, until the loop ends. */
void http_tick(struct http *http);

/* Closes every connection, each once it has been sent what is due. */
void http_stop(struct http *http);

/* Requires that the loop has ended. */
void http_free(struct http *http);

#endif
