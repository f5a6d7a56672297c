/* Sockets that libuv does not own: listeners, and those handed to the HTTP library. None blocks or
 * is inherited by a child. Errors are libuv's negative codes. */
#ifndef DAEMON_UTIL_SOCKET_H
#define DAEMON_UTIL_SOCKET_H

#include <stdbool.h>
#include <uv.h>

#define SOCKET_NONE ((uv_os_sock_t)-1)

/* Each returns SOCKET_NONE on failure, and socket_error() then says why. */
uv_os_sock_t socket_listen(const struct addrinfo *address);
uv_os_sock_t socket_accept(uv_os_sock_t listener, struct sockaddr_storage *peer, socklen_t *size);
uv_os_sock_t socket_duplicate(uv_os_sock_t socket);

/* Why this thread's last call on a socket failed, send() and recv() included. */
int socket_error(void);

/* Sends the end of the stream, and goes on receiving. */
void socket_end_sending(uv_os_sock_t socket);
void socket_close(uv_os_sock_t socket);

/* Whether the peer has closed its end. Reads nothing. */
bool socket_has_peer_gone(uv_os_sock_t socket);

/* Raises the process's limit if it is below `wanted`. Returns how many it may have open. */
size_t socket_raise_limit(size_t wanted);

#endif
