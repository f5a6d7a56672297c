/* The TCP service: its listener, and what is done to all connections at once. */
#include <stdlib.h>

#include "daemon/net/budget.h"
#include "daemon/net/listen.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static const double sweep_seconds = 0.2;

static void on_connection(uv_stream_t *listener, int status)
{
    if (status < 0)
        log_warn("cannot accept a connection: %s", uv_strerror(status));
    else
        connection_accept(OWNER_OF(listener, struct tcp, listener));
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    const char *address =
        server->options.listen ? server->options.listen : server->settings->listen;
    int descriptor = listen_open(server, address, "listening on", problems);
    if (descriptor < 0)
        return false;
    struct tcp *tcp = *state = memory_new(1, sizeof *tcp);
    tcp->server = server;
    tcp->commons.handlers = &connection_handlers;
    tcp->commons.requires_tls = server->settings->tls.cert != NULL;
    list_init(&tcp->connections);
    list_init(&tcp->yielded);
    uv_idle_init(&server->loop, &tcp->next_turn);
    uv_tcp_init(&server->loop, &tcp->listener);
    int status = uv_tcp_open(&tcp->listener, descriptor);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&tcp->listener, SOMAXCONN, on_connection);
    return status == 0 || problems_error(problems, (struct place){0}, "cannot listen on %s: %s",
                                         address, uv_strerror(status));
}

static void reload(void *state)
{
    struct tcp *tcp = state;
    struct refusal refusal;
    refuse(&refusal, CODE_UNAUTHORIZED, "the daemon's tokens have changed");
    LIST_EACH(link, &tcp->connections) {
        struct connection *connection = connection_at(link);
        bool had_rights = connection->access.rights != 0;
        if (!access_renew(&connection->access, tcp->server->settings))
            connection_dismiss(connection, &refusal);
        else if (!had_rights && connection->access.rights && !connection->is_leaving &&
                 stream_is_established(&connection->stream))
            connection->waiting_since = 0;
    }
}

static void tick(void *state)
{
    struct tcp *tcp = state;
    double now = clock_seconds();
    if (now < tcp->next_sweep)
        return;
    tcp->next_sweep = now + sweep_seconds;
    /* Newest first, so that at the gate a client need not wait out the guesses made before it. */
    for (struct link *link = tcp->connections.previous; link != &tcp->connections;
         link = link->previous)
        connection_sweep(connection_at(link), now);
    budget_relieve(tcp, now);
}

static void stop(void *state)
{
    struct tcp *tcp = state;
    uv_close((uv_handle_t *)&tcp->listener, NULL);
    uv_close((uv_handle_t *)&tcp->next_turn, NULL);
    LIST_EACH(link, &tcp->connections) {
        struct connection *connection = connection_at(link);
        connection->has_ended = true;
        connection_dismiss(connection, NULL);
        /* One that still has bytes to send gets until its deadline. */
        if (stream_unsent_bytes(&connection->stream) == 0)
            stream_close(&connection->stream);
    }
}

static void release(void *state)
{
    struct tcp *tcp = state;
    stream_commons_free(&tcp->commons);
    buffer_free(&tcp->push_header);
    arena_free(&tcp->request_arena);
    free(tcp);
}

const struct service tcp_service = {
    .start = start, .reload = reload, .tick = tick, .stop = stop, .release = release};
