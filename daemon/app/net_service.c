/* Wires up what the two ports share, and looks over their connections a few times a second. */
#include <stdlib.h>

#include "daemon/app/server.h"
#include "daemon/net/certificate.h"
#include "daemon/net/eviction.h"
#include "daemon/net/listen.h"
#include "daemon/net/login.h"
#include "daemon/net/subscription.h"
#include "daemon/util/clock.h"

static const double sweep_seconds = 0.2;

static void on_token_withdrawn(void *net)
{
    login_renew_all(net);
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    const struct settings *settings = server->live_config->settings;
    struct net *net = *state = server->net = memory_new(1, sizeof *net);
    *net = (struct net){
        .loop = &server->loop,
        .ops = server->ops,
        .is_insecure = server->options.is_insecure,
        .requires_tls = settings->tls.cert != NULL,
        .throttle = auth_throttle_new(),
        .shares = connection_share_table(),
        .connections_max = listen_connections_max(settings->limits.connections),
    };
    list_init(&net->connections);
    list_init(&net->pending);
    net->ops->issued_tokens.on_withdrawn = on_token_withdrawn;
    net->ops->issued_tokens.context = net;
    return certificate_load(&settings->tls, problems);
}

static bool check(void *state, const struct settings *settings, struct problems *problems)
{
    if (listen_needs_tokens(state, settings))
        return problems_error(problems, (struct place){0},
                              "the daemon listens beyond loopback, so it needs tokens");
    return certificate_stage(&settings->tls, problems);
}

static void reload(void *state)
{
    struct net *net = state;
    net->connections_max = listen_connections_max(net_settings(net)->limits.connections);
    certificate_use_staged();
    login_renew_all(net);
}

static void tick(void *state)
{
    struct net *net = state;
    double now = clock_seconds();
    if (now < net->next_sweep)
        return;
    net->next_sweep = now + sweep_seconds;
    /* Newest first, so that a throttled client need not wait out the guesses made before it. */
    for (struct link *link = net->connections.previous; link != &net->connections;
         link = link->previous) {
        struct connection *connection = connection_at(link);
        connection->type->sweep(connection, now);
        subscription_sweep(connection, now);
    }
    eviction_relieve(net, now);
}

static void release(void *state)
{
    struct net *net = state;
    net->ops->issued_tokens.on_withdrawn = NULL;
    map_free(&net->shares);
    certificate_unload();
    auth_throttle_free(net->throttle);
    free(net);
}

const struct service net_service = {
    .start = start, .check = check, .reload = reload, .tick = tick, .release = release};
