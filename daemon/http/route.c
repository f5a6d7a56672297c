#include "daemon/http/route.h"

#include <stdlib.h>
#include <strings.h>

#include "daemon/http/api.h"
#include "daemon/http/files.h"
#include "daemon/http/monitoring.h"
#include "daemon/http/origin.h"
#include "daemon/http/sse.h"
#include "daemon/web/page.h"

enum { BODY_BYTES_MAX = 2 << 20 };

struct route {
    const char *path; /* one that ends with a slash is a prefix */
    bool is_post;
    void (*serve)(struct client *client);
};

static const struct route routes[] = {
    {"/v1/stream", false, sse_serve},
    {API_PREFIX, true, api_serve},
    {"/metrics", false, monitoring_serve_metrics},
    {"/healthz", false, monitoring_serve_health},
    {"/background", false, files_serve_background},
};

static const struct route page_route = {.serve = files_serve_page};

static const struct route *find_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        size_t size = strlen(routes[i].path);
        if (strncmp(path, routes[i].path, size) == 0 && (!path[size] || path[size - 1] == '/'))
            return &routes[i];
    }
    return page_find(path, &(struct page_file){0}) ? &page_route : NULL;
}

static bool check_origin(struct client *client)
{
    const struct server *server = client->http->server;
    if (server->settings->token_count)
        return true;
    const char *host = client_header(client, "Host");
    const char *origin = client_header(client, "Origin");
    struct refusal refusal;
    if (host && !server->options.is_insecure && !origin_is_loopback_host(host))
        refuse(&refusal, CODE_FORBIDDEN,
               "without tokens, the Host must be localhost or a loopback address");
    else if (origin && !origin_is_own(origin, host))
        refuse(&refusal, CODE_FORBIDDEN, "without tokens, pages of other origins are refused");
    else
        return true;
    return client_refuse(client, &refusal);
}

static bool check_route(struct client *client, const char *method)
{
    const struct route *route = client->route;
    struct refusal refusal;
    if (!route) {
        refuse(&refusal, CODE_UNKNOWN_OP, "there is nothing at this path; ops are POST /v1/<op>");
        return client_refuse(client, &refusal);
    }
    if (route->is_post ? strcmp(method, "POST") == 0
                       : strcmp(method, "GET") == 0 || client->is_head)
        return true;
    refuse(&refusal, CODE_BAD_REQUEST, "this path takes %s", route->is_post ? "POST" : "GET");
    client_refuse(client, &refusal);
    if (client->status != MHD_HTTP_OK)
        client->status = MHD_HTTP_METHOD_NOT_ALLOWED;
    MHD_add_response_header(client->response, "Allow", route->is_post ? "POST" : "GET, HEAD");
    return false;
}

/* An Authorization of another scheme is left alone: it is meant for a proxy in front. */
static bool check_token(struct client *client)
{
    const char *header = client_header(client, "Authorization");
    const char *secret = header && strncasecmp(header, "Bearer ", 7) == 0
                             ? header + 7 + strspn(header + 7, " ")
                             : client_parameter(client, "token");
    return !secret || !*secret || client_log_in(client, text_of(secret));
}

static bool has_room(const struct client *client, size_t body_bytes, struct refusal *refusal)
{
    if (body_bytes > BODY_BYTES_MAX)
        return refuse(refusal, CODE_TOO_LARGE, "a JSON request may have %d bytes", BODY_BYTES_MAX);
    return body_bytes <= CLIENT_SMALL_BYTES || client_has_room(client) ||
           refuse(refusal, CODE_BUSY, "the daemon's buffers are full; try again");
}

static bool check_length(struct client *client)
{
    const char *length = client_header(client, "Content-Length");
    struct refusal refusal;
    return !length || has_room(client, strtoull(length, NULL, 10), &refusal) ||
           client_refuse(client, &refusal);
}

void route_take_headers(struct client *client, const char *method, const char *path)
{
    client->path = path;
    client->is_head = strcmp(method, "HEAD") == 0;
    client->route = find_route(path);
    if (check_origin(client) && check_route(client, method) && check_token(client) &&
        check_length(client))
        client->phase = PHASE_BODY;
}

void route_take_body(struct client *client, struct text piece)
{
    struct refusal refusal;
    if (has_room(client, client->body.size + piece.size, &refusal))
        buffer_append_text(&client->body, piece);
    else
        client_cut_off(client, &refusal);
    client_count_buffers(client);
}

void route_serve(struct client *client)
{
    client->phase = PHASE_WORKING;
    client->deadline = 0;
    client->route->serve(client);
    if (client->access.rights)
        lobby_leave(&client->newcomer);
    buffer_free(&client->body);
    client_count_buffers(client);
}
