/* Wires up the msgpack port. */
#include "daemon/app/server.h"
#include "daemon/tcp/tcp.h"

static bool start(struct server *server, void **state, struct problems *problems)
{
    const char *address =
        server->options.listen ? server->options.listen : server->live_config->settings->listen;
    *state = tcp_open(server->net, address, problems);
    return *state != NULL;
}

static void ready(void *state)
{
    tcp_begin(state);
}

static void stop(void *state)
{
    tcp_stop(state);
}

static void release(void *state)
{
    tcp_free(state);
}

const struct service tcp_service = {
    .start = start, .ready = ready, .stop = stop, .release = release};
