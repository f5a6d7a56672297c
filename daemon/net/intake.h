/* Cutting a TCP client's bytes into frames, and serving each that is within the limits. */
#ifndef DAEMON_NET_INTAKE_H
#define DAEMON_NET_INTAKE_H

#include "daemon/net/connection.h"

/* Whether the connection would serve a frame now. */
bool intake_is_open(const struct connection *connection);

/* Serves frames until the bytes run out or the connection has to wait. Returns how many of the
 * bytes it is done with. */
size_t intake_serve(struct connection *connection, struct text bytes);

/* Refuses the unfinished frame in `unread` with `busy`, and frees its bytes. */
void intake_drop_frame(struct connection *connection);

#endif
