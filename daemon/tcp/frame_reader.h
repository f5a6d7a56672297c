/* Cutting a TCP client's bytes into frames, and serving each that is within the limits. */
#ifndef DAEMON_TCP_FRAME_READER_H
#define DAEMON_TCP_FRAME_READER_H

#include "daemon/tcp/tcp_connection.h"

/* Serves the frames in `source` until they run out or the connection has to wait, and leaves the
 * rest in the connection's `unread`, which is either `source` or empty. Returns whether it got any
 * further. `source` may be taken over. */
bool frame_reader_serve(struct tcp_connection *connection, struct buffer *source);

/* If it is gathering a large frame, refuses that with `busy` and frees its bytes. */
void frame_reader_drop_unfinished(struct tcp_connection *connection);

#endif
