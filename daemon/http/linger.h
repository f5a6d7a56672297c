/* Sockets that are done with, but whose peer may still be sending. Closing one with unread bytes
 * resets it, and the peer would see a broken pipe in place of the refusal that it was sent. */
#ifndef DAEMON_HTTP_LINGER_H
#define DAEMON_HTTP_LINGER_H

#include <uv.h>

#include "lib/base/list.h"

/* Start `list` with list_init(). */
struct lingerers {
    struct link list;
    size_t count;
};

/* Ends the sending side, and discards what arrives for a short while. The descriptor stays the
 * caller's to close. Only a few sockets linger at once: the oldest gives way. */
void linger_add(struct lingerers *lingerers, uv_loop_t *loop, uv_os_sock_t descriptor);

/* Closes those whose time is over at `now`. */
void linger_sweep(struct lingerers *lingerers, double now);

#endif
