/* Clients that speak the wrong protocol to the TCP port, told so in a way that they can show. */
#ifndef DAEMON_NET_STRAY_H
#define DAEMON_NET_STRAY_H

#include "daemon/net/connection.h"

/* Whether what should be a frame's header is the start of HTTP or TLS. */
bool stray_recognise(struct text bytes);

/* For those, and for any plain text where TLS is required. */
void stray_dismiss(struct connection *connection, struct text bytes);

#endif
