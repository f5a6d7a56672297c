/* Clients that speak the wrong protocol to the TCP port, told so in a way that they can show. */
#ifndef DAEMON_TCP_WRONG_PROTOCOL_H
#define DAEMON_TCP_WRONG_PROTOCOL_H

#include "daemon/tcp/tcp_connection.h"

/* Whether what should be a frame's header is the start of HTTP or TLS. */
bool wrong_protocol_recognise(struct text bytes);

/* For those, and for any plain text where TLS is required. */
void wrong_protocol_refuse(struct tcp_connection *connection, struct text bytes);

#endif
