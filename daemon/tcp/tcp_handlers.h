/* What a TCP connection does when its socket, its call, the journal or net/ has news for it. */
#ifndef DAEMON_TCP_TCP_HANDLERS_H
#define DAEMON_TCP_TCP_HANDLERS_H

#include "daemon/tcp/tcp_connection.h"

void tcp_handlers_init(struct tcp_shared *shared, struct net *net);

/* Accepts a client, or refuses it at the limit. The connection frees itself once closed. */
void tcp_handlers_accept(struct tcp_shared *shared, uv_stream_t *listener);

#endif
