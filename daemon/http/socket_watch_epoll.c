/* The library keeps its sockets in an epoll set of its own, and the loop watches that. */
#include "daemon/http/socket_watch.h"

#include <stdlib.h>

#include "lib/base/memory.h"

struct socket_watch {
    uv_poll_t poll;
    void (*run)(void *context);
    void *context;
};

const unsigned socket_watch_flags = MHD_USE_EPOLL;

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct socket_watch *watch = CONTAINER_OF(poll, struct socket_watch, poll);
    watch->run(watch->context);
}

struct socket_watch *socket_watch_start(uv_loop_t *loop, struct MHD_Daemon *library,
                                        void (*run)(void *context), void *context)
{
    struct socket_watch *watch = memory_new(1, sizeof *watch);
    *watch = (struct socket_watch){.run = run, .context = context};
    uv_poll_init(loop, &watch->poll,
                 MHD_get_daemon_info(library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&watch->poll, UV_READABLE, on_readable);
    return watch;
}

void socket_watch_after_run(struct socket_watch *watch)
{
    (void)watch;
}

void socket_watch_shut_down(struct socket_watch *watch, uv_os_sock_t socket)
{
    (void)watch;
    shutdown(socket, SHUT_RDWR);
}

void socket_watch_forget(struct socket_watch *watch, uv_os_sock_t socket)
{
    (void)watch;
    (void)socket;
}

static void on_closed(uv_handle_t *poll)
{
    free(CONTAINER_OF(poll, struct socket_watch, poll));
}

void socket_watch_close(struct socket_watch *watch)
{
    uv_close((uv_handle_t *)&watch->poll, on_closed);
}
