/* The TCP service: its listener, and what is done to all connections at once. */
#include <stdlib.h>

#include "daemon/net/connection.h"
#include "daemon/net/listen.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static const double sweep_seconds = 0.2;

static struct connection *connection_at(struct link *link)
{
    return OWNER_OF(link, struct connection, link);
}

static void on_connection(uv_stream_t *listener, int status)
{
    struct tcp *tcp = OWNER_OF(listener, struct tcp, listener);
    if (status < 0) {
        log_warn("cannot accept a connection: %s", uv_strerror(status));
        return;
    }
    struct connection *connection = connection_accept(tcp);
    size_t connections_max = listen_connections_max(tcp->server);
    if (tcp->server->connections > connections_max) {
        struct refusal refusal;
        refuse(&refusal, CODE_BUSY, "the daemon has its limit of %zu connections", connections_max);
        log_warn("refusing a connection: %s", refusal.message);
        connection_dismiss(connection, &refusal);
        stream_close(&connection->stream);
    }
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
    list_init(&tcp->connections);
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
    LIST_EACH(link, &tcp->connections)
        if (!access_renew(&connection_at(link)->access, tcp->server->settings))
            connection_dismiss(connection_at(link), &refusal);
}

static void tick(void *state)
{
    struct tcp *tcp = state;
    double now = clock_seconds();
    if (now < tcp->next_sweep)
        return;
    tcp->next_sweep = now + sweep_seconds;
    LIST_EACH(link, &tcp->connections)
        connection_sweep(connection_at(link), now);
}

static void stop(void *state)
{
    struct tcp *tcp = state;
    uv_close((uv_handle_t *)&tcp->listener, NULL);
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
    buffer_free(&tcp->read_room);
    buffer_free(&tcp->push_header);
    arena_free(&tcp->request_arena);
    free(tcp);
}

const struct service tcp_service = {
    .start = start, .reload = reload, .tick = tick, .stop = stop, .release = release};
