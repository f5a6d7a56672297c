/* Listening sockets that systemd has opened for the daemon. */
#ifndef DAEMON_SYSTEMD_SOCKETS_H
#define DAEMON_SYSTEMD_SOCKETS_H

#include "lib/base/problems.h"

/* Sets `*descriptor` to the socket that was passed for HTTP, or else for the msgpack protocol, made
 * not to block; to -1 if there is none. Those named `http` and `listen` are for those ports; of
 * others, the first is for msgpack and the second for HTTP. Returns false, with an error, if
 * anything was passed that the daemon could not serve. */
bool sockets_inherited(bool is_http, int *descriptor, struct problems *problems);

#endif
