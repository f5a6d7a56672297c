/* Wires up the HTTP port. */
#include "daemon/app/metrics.h"
#include "daemon/http/http.h"
#include "daemon/net/listen.h"
#include "lib/base/suggest.h"

static void write_metrics(void *server, struct buffer *out)
{
    metrics_write(server, out);
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    const char *address =
        server->options.http ? server->options.http : server->live_config->settings->http;
    if (!address || text_is_ignoring_case(text_of(address), "off"))
        return listen_skip(PORT_HTTP, problems);
    *state =
        http_open(server->net, address, (struct metrics_source){write_metrics, server}, problems);
    return *state != NULL;
}

static void ready(void *state)
{
    http_begin(state);
}

static void tick(void *state)
{
    http_tick(state);
}

static void stop(void *state)
{
    http_stop(state);
}

static void release(void *state)
{
    http_free(state);
}

const struct service http_service = {
    .start = start, .ready = ready, .tick = tick, .stop = stop, .release = release};
