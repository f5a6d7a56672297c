/* The library says which sockets it waits for in fd_sets, and the loop polls each of them. */
#include "daemon/http/socket_watch.h"

#include <stdlib.h>

#include "lib/base/map.h"
#include "lib/base/memory.h"

struct polled {
    uv_poll_t poll;
    struct socket_watch *watch;
    uv_os_sock_t socket;
    int events, wanted;
};

struct socket_watch {
    uv_idle_t due; /* however many sockets are ready, the library is run once */
    struct MHD_Daemon *library;
    struct map sockets;
    fd_set shut_down; /* Windows does not report these as ready */
    void (*run)(void *context);
    void *context;
};

const unsigned socket_watch_flags = 0;

static struct text socket_key(const uv_os_sock_t *socket)
{
    return (struct text){(const char *)socket, sizeof *socket};
}

static struct text polled_key(const void *polled)
{
    return socket_key(&((const struct polled *)polled)->socket);
}

static void on_due(uv_idle_t *idle)
{
    struct socket_watch *watch = CONTAINER_OF(idle, struct socket_watch, due);
    uv_idle_stop(idle);
    watch->run(watch->context);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct polled *polled = CONTAINER_OF(poll, struct polled, poll);
    uv_poll_stop(poll);
    polled->events = 0;
    uv_idle_start(&polled->watch->due, on_due);
}

struct socket_watch *socket_watch_start(uv_loop_t *loop, struct MHD_Daemon *library,
                                        void (*run)(void *context), void *context)
{
    struct socket_watch *watch = memory_new(1, sizeof *watch);
    *watch = (struct socket_watch){
        .library = library, .sockets.key_of = polled_key, .run = run, .context = context};
    uv_idle_init(loop, &watch->due);
    return watch;
}

static void want(struct socket_watch *watch, uv_os_sock_t socket, int event)
{
    struct polled *polled = map_find(&watch->sockets, socket_key(&socket));
    if (!polled) {
        polled = memory_new(1, sizeof *polled);
        *polled = (struct polled){.watch = watch, .socket = socket};
        if (uv_poll_init_socket(watch->due.loop, &polled->poll, socket) != 0) {
            free(polled); /* its connection ends at its deadline */
            return;
        }
        map_add(&watch->sockets, polled);
    }
    polled->wanted |= event;
}

void socket_watch_after_run(struct socket_watch *watch)
{
    fd_set reading, writing, failing;
    reading.fd_count = writing.fd_count = failing.fd_count = 0;
    if (watch->shut_down.fd_count > 0) {
        failing = watch->shut_down;
        MHD_run_from_select(watch->library, &failing, &failing, &failing);
        failing.fd_count = 0;
    }
    MHD_get_fdset(watch->library, &reading, &writing, &failing, NULL);
    for (unsigned i = 0; i < reading.fd_count; i++)
        want(watch, reading.fd_array[i], UV_READABLE);
    for (unsigned i = 0; i < writing.fd_count; i++)
        want(watch, writing.fd_array[i], UV_WRITABLE);
    size_t iter = 0;
    for (struct polled *polled; (polled = map_next(&watch->sockets, &iter));) {
        if (polled->wanted != polled->events)
            uv_poll_start(&polled->poll, polled->wanted, on_ready);
        polled->events = polled->wanted;
        polled->wanted = 0;
    }
}

void socket_watch_shut_down(struct socket_watch *watch, uv_os_sock_t socket)
{
    shutdown(socket, SD_BOTH);
    FD_SET(socket, &watch->shut_down);
    uv_idle_start(&watch->due, on_due);
}

static void free_polled(uv_handle_t *poll)
{
    free(CONTAINER_OF(poll, struct polled, poll));
}

void socket_watch_forget(struct socket_watch *watch, uv_os_sock_t socket)
{
    FD_CLR(socket, &watch->shut_down);
    struct polled *polled = map_find(&watch->sockets, socket_key(&socket));
    if (!polled)
        return;
    map_remove(&watch->sockets, polled);
    uv_close((uv_handle_t *)&polled->poll, free_polled);
}

static void free_watch(uv_handle_t *idle)
{
    free(CONTAINER_OF(idle, struct socket_watch, due));
}

void socket_watch_close(struct socket_watch *watch)
{
    size_t iter = 0;
    for (struct polled *polled; (polled = map_next(&watch->sockets, &iter));)
        uv_close((uv_handle_t *)&polled->poll, free_polled);
    map_free(&watch->sockets);
    uv_close((uv_handle_t *)&watch->due, free_watch);
}
