/* The port for msgpack over TCP. */
#ifndef DAEMON_TCP_TCP_H
#define DAEMON_TCP_TCP_H

#include "daemon/net/net_context.h"

struct tcp;

/* Listens, but serves nobody until tcp_begin(). NULL, with an error, on failure. */
struct tcp *tcp_open(struct net *net, const char *address, struct problems *problems);
void tcp_begin(struct tcp *tcp);

/* Closes every connection, each once it has been sent what is due. */
void tcp_stop(struct tcp *tcp);

/* Requires that the loop has ended. */
void tcp_free(struct tcp *tcp);

#endif
