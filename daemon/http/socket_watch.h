/* Learning, on the daemon's loop, when libmicrohttpd's sockets have work for it. How that is done
 * differs between systems. */
#ifndef DAEMON_HTTP_SOCKET_WATCH_H
#define DAEMON_HTTP_SOCKET_WATCH_H

#include <microhttpd.h>
#include <uv.h>

struct socket_watch;

/* For MHD_start_daemon(). */
extern const unsigned socket_watch_flags;

/* Calls `run` whenever the library should be run. */
struct socket_watch *socket_watch_start(uv_loop_t *loop, struct MHD_Daemon *library,
                                        void (*run)(void *context), void *context);

/* Call it after each MHD_run() and MHD_add_connection(). */
void socket_watch_after_run(struct socket_watch *watch);

/* Ends a connection both ways, so that the library closes it when it is next run. */
void socket_watch_shut_down(struct socket_watch *watch, uv_os_sock_t socket);

/* Call it before the library closes a socket. */
void socket_watch_forget(struct socket_watch *watch, uv_os_sock_t socket);

/* Call it before MHD_stop_daemon(). Its memory goes once the loop has run again. */
void socket_watch_close(struct socket_watch *watch);

#endif
