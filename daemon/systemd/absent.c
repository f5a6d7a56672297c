/* For a build without systemd. Nothing is passed to it, and nobody listens. */
#include <stdlib.h>

#include "daemon/systemd/notifier.h"
#include "daemon/systemd/sockets.h"
#include "daemon/util/log.h"

bool sockets_inherited(bool is_http, int *descriptor, struct problems *problems)
{
    (void)is_http;
    *descriptor = -1;
    return !getenv("LISTEN_FDS") ||
           problems_error(problems, (struct place){0},
                          "sockets were passed, but this build has no support for systemd");
}

struct notifier *notifier_new(uv_loop_t *loop, const struct journal *journal,
                              const struct live_config *config)
{
    (void)loop;
    (void)journal;
    (void)config;
    if (getenv("NOTIFY_SOCKET"))
        log_warn("this build has no support for systemd: use Type=exec and no WatchdogSec=");
    return NULL;
}

void notifier_ready(struct notifier *notifier)
{
    (void)notifier;
}

void notifier_tick(struct notifier *notifier)
{
    (void)notifier;
}

void notifier_stop(struct notifier *notifier)
{
    (void)notifier;
}

void notifier_free(struct notifier *notifier)
{
    (void)notifier;
}
