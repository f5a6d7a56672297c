#include "daemon/http/http.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/http/route.h"
#include "daemon/http/socket_watch.h"
#include "daemon/net/certificate.h"
#include "daemon/net/listen.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"

enum { ARRIVALS_A_TURN = 64 };

static const double sweep_seconds = 0.2;
static const double stopping_seconds = 2;

struct http {
    struct http_shared shared;
    struct MHD_Daemon *library; /* NULL once it has stopped */
    uv_os_sock_t listener;
    uv_poll_t arrivals;
    struct http_connection *arriving; /* while it is being handed to the library */
    double next_sweep, stop_by;
};

static struct http_connection *http_connection_at(struct link *link)
{
    return CONTAINER_OF(link, struct http_connection, link);
}

static void on_connection(void *context, struct MHD_Connection *library, void **connection,
                          enum MHD_ConnectionNotificationCode change)
{
    struct http *http = context;
    if (change == MHD_CONNECTION_NOTIFY_CLOSED) {
        socket_watch_forget(http->shared.watch,
                            ((struct http_connection *)*connection)->descriptor);
        http_connection_free(*connection);
        return;
    }
    http->arriving->library = library;
    *connection = http->arriving;
    http->arriving = NULL;
}

static void *on_request_line(void *http, const char *uri, struct MHD_Connection *library)
{
    (void)http;
    (void)uri;
    struct http_connection *connection =
        MHD_get_connection_info(library, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    http_connection_begin_exchange(connection);
    return connection;
}

/* Called after the headers, with each piece of the body, at its end, and after each resume. */
static enum MHD_Result on_request(void *http, struct MHD_Connection *library, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_bytes, void **context)
{
    (void)http;
    (void)library;
    (void)version;
    struct http_connection *connection = *context;
    if (connection->phase == PHASE_HEADERS) {
        route_take_headers(connection, method, path);
    } else if (connection->phase == PHASE_BODY && *piece_bytes) {
        route_take_body(connection, (struct text){piece, *piece_bytes});
    } else if (connection->phase == PHASE_BODY) {
        route_serve(connection);
        /* Suspend at the next call, which comes at once. Until then the library still means to
         * read, and on resuming would drop a client that has shut its sending side. */
        if (connection->phase == PHASE_WORKING || connection->phase == PHASE_PENALTY)
            return MHD_YES;
    }
    *piece_bytes = 0;
    return http_connection_proceed(connection);
}

static void on_request_over(void *http, struct MHD_Connection *library, void **connection,
                            enum MHD_RequestTerminationCode how)
{
    (void)http;
    (void)library;
    (void)how;
    if (*connection)
        http_connection_end_exchange(*connection);
}

static void run(void *context)
{
    struct http *http = context;
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    uv_idle_stop(&http->shared.more_work);
    MHD_run(http->library);
    socket_watch_after_run(http->shared.watch);
    if (MHD_get_timeout(http->library, &wait_ms) == MHD_YES && wait_ms == 0)
        http_shared_wake(&http->shared);
}

static void on_more_work(uv_idle_t *idle)
{
    run(CONTAINER_OF(idle, struct http, shared.more_work));
}

static void admit(struct http *http, uv_os_sock_t descriptor, const struct sockaddr_storage *peer,
                  socklen_t size)
{
    const struct net *net = http->shared.net;
    http->arriving = http_connection_new(&http->shared, descriptor, peer);
    if (!http->arriving) {
        socket_close(descriptor);
        return;
    }
    MHD_add_connection(http->library, descriptor, (const struct sockaddr *)peer, size);
    socket_watch_after_run(http->shared.watch);
    if (http->arriving) /* the library could not take it */
        http_connection_free(http->arriving);
    /* One that made way must give up its descriptor before the next arrives. */
    if (net->connection_count > net->connections_max)
        run(http);
}

/* Accepting is not left to the library, whose limit could not be shared with the TCP listener. */
static void on_arrival(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct http *http = CONTAINER_OF(poll, struct http, arrivals);
    for (int i = 0; i < ARRIVALS_A_TURN; i++) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        uv_os_sock_t descriptor = socket_accept(http->listener, &peer, &size);
        if (descriptor == SOCKET_NONE) {
            if (socket_error() != UV_EAGAIN && socket_error() != UV_ECONNABORTED) {
                log_warn("cannot accept an HTTP connection: %s", uv_strerror(socket_error()));
                uv_poll_stop(poll); /* until the next sweep */
            }
            return;
        }
        admit(http, descriptor, &peer, size);
    }
}

static struct MHD_Daemon *start_library(struct http *http)
{
    unsigned flags = socket_watch_flags | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET;
#if MHD_VERSION >= 0x01000000
    /* Otherwise MHD_add_connection() only queues the socket, as if another thread had called it. */
    flags |= MHD_USE_NO_THREAD_SAFETY;
#endif
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, INT_MAX, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_over, http},
        {MHD_OPTION_END, 0, NULL},
    };
    if (!http->shared.net->requires_tls)
        return MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY, options,
                                MHD_OPTION_END);
    return MHD_start_daemon(flags | MHD_USE_TLS, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_HTTPS_PRIORITIES, CERTIFICATE_PRIORITIES,
                            MHD_OPTION_HTTPS_CERT_CALLBACK2, certificate_callback, MHD_OPTION_END);
}

struct http *http_open(struct net *net, const char *address, struct metrics_source metrics,
                       struct problems *problems)
{
    uv_os_sock_t listener = listen_open(net, PORT_HTTP, address, problems);
    if (listener == SOCKET_NONE)
        return NULL;
    struct http *http = memory_new(1, sizeof *http);
    http->shared =
        (struct http_shared){.net = net, .metrics = metrics, .run_library = on_more_work};
    http->listener = listener;
    http->library = start_library(http);
    if (!http->library) {
        socket_close(listener);
        free(http);
        problems_error(problems, (struct place){0}, "cannot start libmicrohttpd");
        return NULL;
    }
    list_init(&http->shared.connections);
    list_init(&http->shared.lingerers.list);
    uv_idle_init(net->loop, &http->shared.more_work);
    http->shared.watch = socket_watch_start(net->loop, http->library, run, http);
    uv_poll_init_socket(net->loop, &http->arrivals, listener);
    http->next_sweep = INFINITY;
    return http;
}

void http_begin(struct http *http)
{
    http->next_sweep = 0;
    uv_poll_start(&http->arrivals, UV_READABLE, on_arrival);
}

/* Answers that are due get a moment to go out. */
static void wind_down(struct http *http, double now)
{
    LIST_EACH(link, &http->shared.connections) {
        struct http_connection *connection = http_connection_at(link);
        connection->base.type->end(&connection->base, NULL);
        if (connection->phase <= PHASE_BODY || connection->phase == PHASE_PENALTY ||
            now > http->stop_by)
            http_connection_close(connection);
    }
    if (!list_is_empty(&http->shared.connections))
        return;
    linger_sweep(&http->shared.lingerers, INFINITY);
    socket_watch_close(http->shared.watch);
    uv_close((uv_handle_t *)&http->shared.more_work, NULL);
    MHD_stop_daemon(http->library);
    http->library = NULL;
}

void http_tick(struct http *http)
{
    double now = clock_seconds();
    if (http->shared.is_stopping && http->library)
        wind_down(http, now);
    if (http->shared.is_stopping || now < http->next_sweep)
        return;
    http->next_sweep = now + sweep_seconds;
    if (!uv_is_active((uv_handle_t *)&http->arrivals))
        uv_poll_start(&http->arrivals, UV_READABLE, on_arrival);
    linger_sweep(&http->shared.lingerers, now);
}

void http_stop(struct http *http)
{
    http->shared.is_stopping = true;
    http->stop_by = clock_seconds() + stopping_seconds;
    uv_close((uv_handle_t *)&http->arrivals, NULL);
    socket_close(http->listener);
    http_tick(http);
}

void http_free(struct http *http)
{
    arena_free(&http->shared.request_arena);
    arena_free(&http->shared.reply_arena);
    buffer_free(&http->shared.packed_request);
    free(http);
}
