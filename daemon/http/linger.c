#include "daemon/http/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/os/clock.h"
#include "lib/base/memory.h"

/* They count against no limit, so they must fit among the descriptors that are kept in reserve. */
enum { LINGERERS_MAX = 12 };

static const double linger_seconds = 2;

struct lingerer {
    uv_poll_t poll;
    struct link link;
    struct lingerers *all;
    int descriptor;
    double deadline;
};

static void on_closed(uv_handle_t *poll)
{
    free(OWNER_OF(poll, struct lingerer, poll));
}

static void end(struct lingerer *lingerer)
{
    list_remove(&lingerer->link);
    lingerer->all->count--;
    uv_close((uv_handle_t *)&lingerer->poll, on_closed);
    close(lingerer->descriptor);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)events;
    struct lingerer *lingerer = OWNER_OF(poll, struct lingerer, poll);
    char discarded[64 << 10];
    ssize_t size = recv(lingerer->descriptor, discarded, sizeof discarded, 0);
    if (status < 0 || size == 0 || (size < 0 && errno != EAGAIN))
        end(lingerer);
}

void linger_add(struct lingerers *lingerers, uv_loop_t *loop, int descriptor)
{
    shutdown(descriptor, SHUT_WR);
    if (lingerers->count == LINGERERS_MAX)
        end(OWNER_OF(lingerers->list.next, struct lingerer, link));
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return;
    struct lingerer *lingerer = memory_new(1, sizeof *lingerer);
    if (uv_poll_init(loop, &lingerer->poll, copy) != 0) {
        close(copy);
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
        if (now >= OWNER_OF(link, struct lingerer, link)->deadline)
            end(OWNER_OF(link, struct lingerer, link));
}
