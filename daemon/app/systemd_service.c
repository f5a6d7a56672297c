/* Wires up the notices to systemd. */
#include "daemon/app/server.h"
#include "daemon/systemd/notifier.h"

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    *state = notifier_new(&server->loop, &server->journal, server->live_config);
    return true;
}

static void ready(void *state)
{
    notifier_ready(state);
}

static void tick(void *state)
{
    notifier_tick(state);
}

static void stop(void *state)
{
    notifier_stop(state);
}

static void release(void *state)
{
    notifier_free(state);
}

const struct service systemd_service = {
    .start = start, .ready = ready, .tick = tick, .stop = stop, .release = release};
