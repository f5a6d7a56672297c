#include "daemon/http/http.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/http/route.h"
#include "daemon/http/sse.h"
#include "daemon/net/credentials.h"
#include "daemon/net/listen.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

enum { ARRIVALS_A_TURN = 64 };

static const double sweep_seconds = 0.2;
static const double stopping_seconds = 2;

static struct client *client_at(struct link *link)
{
    return OWNER_OF(link, struct client, link);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **client,
                          enum MHD_ConnectionNotificationCode change)
{
    struct http *http = context;
    if (change == MHD_CONNECTION_NOTIFY_CLOSED) {
        client_free(*client);
        return;
    }
    http->arriving->connection = connection;
    *client = http->arriving;
    http->arriving = NULL;
}

static void *on_request_line(void *http, const char *uri, struct MHD_Connection *connection)
{
    (void)http;
    (void)uri;
    struct client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    client_begin_exchange(client);
    return client;
}

/* Called after the headers, with each piece of the body, at its end, and after each resume. */
static enum MHD_Result on_request(void *http, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_bytes, void **context)
{
    (void)http;
    (void)connection;
    (void)version;
    struct client *client = *context;
    if (client->phase == PHASE_HEADERS)
        route_take_headers(client, method, path);
    else if (client->phase == PHASE_BODY && *piece_bytes)
        route_take_body(client, (struct text){piece, *piece_bytes});
    else if (client->phase == PHASE_BODY)
        route_serve(client);
    *piece_bytes = 0;
    return client_proceed(client);
}

static void on_request_over(void *http, struct MHD_Connection *connection, void **client,
                            enum MHD_RequestTerminationCode how)
{
    (void)http;
    (void)connection;
    (void)how;
    if (*client)
        client_end_exchange(*client);
}

static void run(struct http *http)
{
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    uv_idle_stop(&http->more_work);
    MHD_run(http->library);
    if (MHD_get_timeout(http->library, &wait_ms) == MHD_YES && wait_ms == 0)
        http_wake(http);
}

static void on_more_work(uv_idle_t *idle)
{
    run(OWNER_OF(idle, struct http, more_work));
}

static void on_activity(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    run(OWNER_OF(poll, struct http, activity));
}

void http_wake(struct http *http)
{
    uv_idle_start(&http->more_work, on_more_work);
}

static void admit(struct http *http, int descriptor, const struct sockaddr *peer, socklen_t size)
{
    http->arriving = client_new(http, descriptor);
    if (!http->arriving) {
        client_send_busy(http, descriptor);
        linger_add(&http->lingerers, &http->server->loop, descriptor);
        close(descriptor);
        return;
    }
    MHD_add_connection(http->library, descriptor, peer, size);
    if (http->arriving) /* the library could not take it */
        client_free(http->arriving);
    /* One that made way must give up its descriptor before the next arrives. */
    if (http->server->connections > listen_connections_max(http->server))
        run(http);
}

/* Accepting is not left to the library, whose limit could not be shared with the TCP listener. */
static void on_arrival(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct http *http = OWNER_OF(poll, struct http, arrivals);
    for (int i = 0; i < ARRIVALS_A_TURN; i++) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        int descriptor =
            accept4(http->listener, (struct sockaddr *)&peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0) {
            if (errno != EAGAIN && errno != ECONNABORTED) {
                log_warn("cannot accept an HTTP connection: %s", strerror(errno));
                uv_poll_stop(poll); /* until the next sweep */
            }
            return;
        }
        admit(http, descriptor, (struct sockaddr *)&peer, size);
    }
}

static struct MHD_Daemon *start_library(struct http *http)
{
    unsigned flags = MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, INT_MAX, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_over, http},
        {MHD_OPTION_END, 0, NULL},
    };
    if (!http->is_secure)
        return MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY, options,
                                MHD_OPTION_END);
    return MHD_start_daemon(flags | MHD_USE_TLS, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_HTTPS_PRIORITIES, CREDENTIALS_PRIORITIES,
                            MHD_OPTION_HTTPS_CERT_CALLBACK2, credentials_retrieve, MHD_OPTION_END);
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    const char *address = server->options.http ? server->options.http : server->settings->http;
    if (!address || strcasecmp(address, "off") == 0)
        return true;
    bool is_secure = server->settings->tls.cert != NULL;
    int listener =
        listen_open(server, address, is_secure ? "serving HTTPS on" : "serving HTTP on", problems);
    if (listener < 0)
        return false;
    struct http *http = memory_new(1, sizeof *http);
    http->server = server;
    http->listener = listener;
    http->is_secure = is_secure;
    http->library = start_library(http);
    if (!http->library) {
        close(listener);
        free(http);
        return problems_error(problems, (struct place){0}, "cannot start libmicrohttpd");
    }
    *state = http;
    list_init(&http->clients);
    list_init(&http->lingerers.list);
    uv_idle_init(&server->loop, &http->more_work);
    uv_poll_init(&server->loop, &http->activity,
                 MHD_get_daemon_info(http->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&http->activity, UV_READABLE, on_activity);
    uv_poll_init(&server->loop, &http->arrivals, listener);
    uv_poll_start(&http->arrivals, UV_READABLE, on_arrival);
    return true;
}

static void reload(void *state)
{
    struct http *http = state;
    struct refusal refusal;
    refuse(&refusal, CODE_UNAUTHORIZED, "the daemon's tokens have changed");
    LIST_EACH(link, &http->clients) {
        struct client *client = client_at(link);
        if (client->access.rights && !access_renew(&client->access, http->server->settings) &&
            client->sse)
            sse_end(client->sse, &refusal);
    }
}

/* Answers that are due get a moment to go out. */
static void wind_down(struct http *http, double now)
{
    LIST_EACH(link, &http->clients) {
        struct client *client = client_at(link);
        if (client->sse)
            sse_end(client->sse, NULL);
        if (client->phase <= PHASE_BODY || client->phase == PHASE_PENALTY || now > http->stop_by)
            client_close(client);
    }
    if (!list_is_empty(&http->clients))
        return;
    linger_sweep(&http->lingerers, INFINITY);
    uv_close((uv_handle_t *)&http->activity, NULL);
    uv_close((uv_handle_t *)&http->more_work, NULL);
    MHD_stop_daemon(http->library);
    http->library = NULL;
}

static void tick(void *state)
{
    struct http *http = state;
    double now = clock_seconds();
    if (http->is_stopping && http->library)
        wind_down(http, now);
    if (http->is_stopping || now < http->next_sweep)
        return;
    http->next_sweep = now + sweep_seconds;
    if (!uv_is_active((uv_handle_t *)&http->arrivals))
        uv_poll_start(&http->arrivals, UV_READABLE, on_arrival);
    linger_sweep(&http->lingerers, now);
    LIST_EACH(link, &http->clients)
        client_sweep(client_at(link), now);
}

static void stop(void *state)
{
    struct http *http = state;
    http->is_stopping = true;
    http->stop_by = clock_seconds() + stopping_seconds;
    uv_close((uv_handle_t *)&http->arrivals, NULL);
    close(http->listener);
    tick(http);
}

static void release(void *state)
{
    struct http *http = state;
    arena_free(&http->request_arena);
    arena_free(&http->reply_arena);
    free(http);
}

const struct service http_service = {
    .start = start, .reload = reload, .tick = tick, .stop = stop, .release = release};
