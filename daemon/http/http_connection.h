/* One HTTP connection, and the exchange that is under way on it. */
#ifndef DAEMON_HTTP_HTTP_CONNECTION_H
#define DAEMON_HTTP_HTTP_CONNECTION_H

#include <microhttpd.h>

#include "daemon/http/linger.h"
#include "daemon/http/metrics_source.h"
#include "daemon/http/socket_watch.h"
#include "daemon/net/connection.h"
#include "daemon/ops/call.h"

/* What the port's connections share. */
struct http_shared {
    struct socket_watch *watch;
    struct net *net;
    struct metrics_source metrics;
    struct link connections;
    struct lingerers lingerers;
    uv_idle_t more_work;
    uv_idle_cb run_library;
    struct arena request_arena, reply_arena;
    struct buffer packed_request;
    size_t image_reads; /* under way */
    bool is_stopping;
};

/* Has the library run again before the loop sleeps. */
static inline void http_shared_wake(struct http_shared *shared)
{
    uv_idle_start(&shared->more_work, shared->run_library);
}

/* What goes on serving a request after its route has returned, such as a stream. It lives inside
 * its owner. */
struct http_task {
    void (*release)(struct http_task *task); /* the exchange is over */
    size_t bytes;                            /* that it holds */
    bool is_endless;
};

enum phase {
    PHASE_IDLE,     /* no request line yet */
    PHASE_HEADERS,  /* its headers are arriving */
    PHASE_BODY,     /* it has a route, and its body is arriving */
    PHASE_WORKING,  /* it waits for the daemon */
    PHASE_PENALTY,  /* the answer to a wrong token is held back */
    PHASE_ANSWERED, /* the answer is ready for the library */
    PHASE_SENDING,  /* the library has it */
    PHASE_CLOSING,  /* the socket is shut, and the library has yet to notice */
};

struct http_connection {
    struct connection base;
    struct link link;
    struct http_shared *shared;
    struct MHD_Connection *library;
    uv_os_sock_t descriptor;
    bool is_suspended;
    bool may_be_sending; /* it was answered before the end of its request */
    double deadline;     /* of this phase; 0 for none */
    double busy_since;   /* when its request, or its answer, began */

    /* Begins afresh with each request. */
    enum phase phase;
    const struct http_route *route;
    const char *path;
    bool has_token; /* in a header or the query, so that the body's is not looked at */
    bool is_head, is_last;
    struct buffer body;
    struct call *call;
    struct http_task *task;
    unsigned status;
    struct MHD_Response *response;
    size_t response_bytes;
};

static inline struct http_connection *http_connection_of(struct connection *base)
{
    return CONTAINER_OF(base, struct http_connection, base);
}

/* For any exchange but a stream's, whose own type builds on this one. */
extern const struct connection_type http_connection_type;

/* Returns NULL if the daemon has its limit of connections, and none could make way; the client has
 * then been told. The descriptor is not its to close. */
struct http_connection *http_connection_new(struct http_shared *shared, uv_os_sock_t descriptor,
                                            const struct sockaddr_storage *peer);
void http_connection_free(struct http_connection *connection);

/* For the library's callbacks. */
void http_connection_begin_exchange(struct http_connection *connection);
void http_connection_end_exchange(struct http_connection *connection);

/* Both return NULL where the request has none. */
const char *http_connection_header(const struct http_connection *connection, const char *name);
const char *http_connection_parameter(const struct http_connection *connection, const char *name);

/* Returns false, having refused the request, unless the token is right. */
bool http_connection_log_in(struct http_connection *connection, struct text secret);

/* Returns false, having refused the request, if the client lacks the right. */
bool http_connection_require(struct http_connection *connection, enum right right);

/* Each answers the request, at any time after its headers. The first takes over the response, and
 * the second the body. More headers may then be added to `connection->response`. */
void http_connection_answer(struct http_connection *connection, unsigned status,
                            struct MHD_Response *response, const char *content_type);
void http_connection_answer_bytes(struct http_connection *connection, unsigned status,
                                  struct buffer *body, const char *content_type);
void http_connection_answer_json(struct http_connection *connection, enum code code,
                                 struct buffer *json);
/* Returns false, for `return client_refuse(...)`. */
bool http_connection_refuse(struct http_connection *connection, const struct refusal *refusal);

/* Ends the library's request callback: gives it the answer, or has it wait for one. */
enum MHD_Result http_connection_proceed(struct http_connection *connection);

/* Only the library's callbacks may suspend. Resuming is harmless for a client that is not. */
void http_connection_suspend(struct http_connection *connection);
void http_connection_resume(struct http_connection *connection);

/* Ends the connection in the middle of a request, where the library would send no answer. */
void http_connection_cut_off(struct http_connection *connection, const struct refusal *refusal);
void http_connection_close(struct http_connection *connection);

/* Brings its part of the daemon's buffers up to date. */
void http_connection_count_buffers(struct http_connection *connection);

/* Whether the daemon's buffers, its own part aside, have room for more of its bytes. */
bool http_connection_has_room(const struct http_connection *connection);

#endif
