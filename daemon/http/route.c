#include "daemon/http/route.h"

#include <stdlib.h>
#include <strings.h>

#include "daemon/http/api.h"
#include "daemon/http/files.h"
#include "daemon/http/monitoring.h"
#include "daemon/http/origin.h"
#include "daemon/http/sse.h"
#include "daemon/web/assets.h"

enum { BODY_BYTES_MAX = 2 << 20 };

struct http_route {
    const char *path; /* one that ends with a slash is a prefix */
    bool is_post;
    void (*serve)(struct http_connection *connection);
};

static const struct http_route routes[] = {
    {"/v1/stream", false, sse_serve},
    {API_PREFIX, true, api_serve},
    {"/metrics", false, monitoring_serve_metrics},
    {"/healthz", false, monitoring_serve_health},
    {"/background", false, files_serve_background},
};

static const struct http_route page_route = {.serve = files_serve_page};

static const struct http_route *find_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        size_t size = strlen(routes[i].path);
        if (strncmp(path, routes[i].path, size) == 0 && (!path[size] || path[size - 1] == '/'))
            return &routes[i];
    }
    return assets_find(path, &(struct asset){0}) ? &page_route : NULL;
}

static bool check_origin(struct http_connection *connection)
{
    const struct net *net = connection->base.net;
    if (net_settings(net)->token_count)
        return true;
    const char *host = http_connection_header(connection, "Host");
    const char *origin = http_connection_header(connection, "Origin");
    struct refusal refusal;
    if (host && !net->is_insecure && !origin_is_loopback_host(host))
        refuse(&refusal, CODE_FORBIDDEN,
               "without tokens, the Host must be localhost or a loopback address");
    else if (origin && !origin_is_own(origin, host))
        refuse(&refusal, CODE_FORBIDDEN, "without tokens, pages of other origins are refused");
    else
        return true;
    return http_connection_refuse(connection, &refusal);
}

static bool check_route(struct http_connection *connection, const char *method)
{
    const struct http_route *route = connection->route;
    struct refusal refusal;
    if (!route) {
        refuse(&refusal, CODE_UNKNOWN_OP, "there is nothing at this path; ops are POST /v1/<op>");
        return http_connection_refuse(connection, &refusal);
    }
    if (route->is_post ? strcmp(method, "POST") == 0
                       : strcmp(method, "GET") == 0 || connection->is_head)
        return true;
    refuse(&refusal, CODE_BAD_REQUEST, "this path takes %s", route->is_post ? "POST" : "GET");
    http_connection_refuse(connection, &refusal);
    if (connection->status != MHD_HTTP_OK)
        connection->status = MHD_HTTP_METHOD_NOT_ALLOWED;
    MHD_add_response_header(connection->response, "Allow", route->is_post ? "POST" : "GET, HEAD");
    return false;
}

/* An Authorization of another scheme is left alone: it is meant for a proxy in front. */
static bool check_token(struct http_connection *connection)
{
    const char *header = http_connection_header(connection, "Authorization");
    const char *secret = header && strncasecmp(header, "Bearer ", 7) == 0
                             ? header + 7 + strspn(header + 7, " ")
                             : http_connection_parameter(connection, "token");
    return !secret || !*secret || http_connection_log_in(connection, text_of(secret));
}

static bool has_room(const struct http_connection *connection, size_t body_bytes,
                     struct refusal *refusal)
{
    if (body_bytes > BODY_BYTES_MAX)
        return refuse(refusal, CODE_TOO_LARGE, "a JSON request may have %d bytes", BODY_BYTES_MAX);
    return body_bytes <= BUFFER_BUDGET_SMALL_BYTES || http_connection_has_room(connection) ||
           buffer_budget_refuse(refusal);
}

static bool check_length(struct http_connection *connection)
{
    const char *length = http_connection_header(connection, "Content-Length");
    struct refusal refusal;
    return !length || has_room(connection, strtoull(length, NULL, 10), &refusal) ||
           http_connection_refuse(connection, &refusal);
}

void route_take_headers(struct http_connection *connection, const char *method, const char *path)
{
    connection->path = path;
    connection->is_head = strcmp(method, "HEAD") == 0;
    connection->route = find_route(path);
    if (check_origin(connection) && check_route(connection, method) && check_token(connection) &&
        check_length(connection))
        connection->phase = PHASE_BODY;
}

void route_take_body(struct http_connection *connection, struct text piece)
{
    struct refusal refusal;
    if (has_room(connection, connection->body.size + piece.size, &refusal))
        buffer_append_text(&connection->body, piece);
    else
        http_connection_cut_off(connection, &refusal);
    http_connection_count_buffers(connection);
}

void route_serve(struct http_connection *connection)
{
    connection->phase = PHASE_WORKING;
    connection->deadline = 0;
    connection->route->serve(connection);
    if (connection->base.client.access.rights)
        connection_confirm(&connection->base);
    buffer_free(&connection->body);
    http_connection_count_buffers(connection);
}
