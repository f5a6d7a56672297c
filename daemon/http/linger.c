#include "daemon/http/linger.h"

#include <stdlib.h>

#include "daemon/util/clock.h"
#include "daemon/util/socket.h"
#include "lib/base/memory.h"

/* They count against no limit, so they must fit among the descriptors that are kept in reserve. */
enum { LINGERERS_MAX = 12 };

static const double linger_seconds = 2;

struct lingerer {
    uv_poll_t poll;
    struct link link;
    struct lingerers *all;
    uv_os_sock_t descriptor;
    double deadline;
};

static void on_closed(uv_handle_t *poll)
{
    free(CONTAINER_OF(poll, struct lingerer, poll));
}

static void end(struct lingerer *lingerer)
{
    list_remove(&lingerer->link);
    lingerer->all->count--;
    uv_close((uv_handle_t *)&lingerer->poll, on_closed);
    socket_close(lingerer->descriptor);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)events;
    struct lingerer *lingerer = CONTAINER_OF(poll, struct lingerer, poll);
    char discarded[64 << 10];
    ssize_t size = recv(lingerer->descriptor, discarded, sizeof discarded, 0);
    if (status < 0 || size == 0 || (size < 0 && socket_error() != UV_EAGAIN))
        end(lingerer);
}

void linger_add(struct lingerers *lingerers, uv_loop_t *loop, uv_os_sock_t descriptor)
{
    socket_end_sending(descriptor);
    if (lingerers->count == LINGERERS_MAX)
        end(CONTAINER_OF(lingerers->list.next, struct lingerer, link));
    uv_os_sock_t copy = socket_duplicate(descriptor);
    if (copy == SOCKET_NONE)
        return;
    struct lingerer *lingerer = memory_new(1, sizeof *lingerer);
    if (uv_poll_init_socket(loop, &lingerer->poll, copy) != 0) {
        socket_close(copy);
        free(lingerer);
        return;
    }
    lingerer->all = lingerers;
    lingerer->descriptor = copy;
    lingerer->deadline = clock_seconds() + linger_seconds;
    list_insert(&lingerers->list, &lingerer->link);
    lingerers->count++;
    uv_poll_start(&lingerer->poll, UV_READABLE, on_readable);
}

void linger_sweep(struct lingerers *lingerers, double now)
{
    LIST_EACH(link, &lingerers->list)
        if (now >= CONTAINER_OF(link, struct lingerer, link)->deadline)
            end(CONTAINER_OF(link, struct lingerer, link));
}
