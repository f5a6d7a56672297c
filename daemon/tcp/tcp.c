#include "daemon/tcp/tcp.h"

#include <stdlib.h>

#include "daemon/net/listen.h"
#include "daemon/tcp/tcp_handlers.h"
#include "daemon/util/log.h"

struct tcp {
    struct tcp_shared shared;
    uv_tcp_t listener;
};

static void on_connection(uv_stream_t *listener, int status)
{
    if (status < 0)
        log_warn("cannot accept a connection: %s", uv_strerror(status));
    else
        tcp_handlers_accept(&CONTAINER_OF(listener, struct tcp, listener)->shared, listener);
}

struct tcp *tcp_open(struct net *net, const char *address, struct problems *problems)
{
    uv_os_sock_t descriptor = listen_open(net, PORT_TCP, address, problems);
    if (descriptor == SOCKET_NONE)
        return NULL;
    struct tcp *tcp = memory_new(1, sizeof *tcp);
    tcp_handlers_init(&tcp->shared, net);
    uv_tcp_init(net->loop, &tcp->listener);
    uv_tcp_open(&tcp->listener, descriptor);
    return tcp;
}

void tcp_begin(struct tcp *tcp)
{
    int status = uv_listen((uv_stream_t *)&tcp->listener, SOMAXCONN, on_connection);
    if (status != 0)
        log_error("cannot accept connections: %s", uv_strerror(status));
}

void tcp_stop(struct tcp *tcp)
{
    uv_close((uv_handle_t *)&tcp->listener, NULL);
    uv_close((uv_handle_t *)&tcp->shared.next_turn, NULL);
    LIST_EACH(link, &tcp->shared.connections) {
        struct tcp_connection *connection = CONTAINER_OF(link, struct tcp_connection, link);
        connection->has_ended = true;
        tcp_connection_close_with(connection, NULL);
        /* One that still has bytes to send gets until its deadline. */
        if (stream_unsent_bytes(&connection->stream) == 0)
            stream_close(&connection->stream);
    }
}

void tcp_free(struct tcp *tcp)
{
    worker_free(tcp->shared.decoder);
    stream_shared_free(&tcp->shared.streams);
    buffer_free(&tcp->shared.push_header);
    arena_free(&tcp->shared.request_arena);
    free(tcp);
}
