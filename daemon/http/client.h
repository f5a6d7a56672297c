/* One HTTP connection, and the exchange that is under way on it. */
#ifndef DAEMON_HTTP_CLIENT_H
#define DAEMON_HTTP_CLIENT_H

#include "daemon/http/http.h"
#include "daemon/net/lobby.h"
#include "daemon/ops/call.h"

/* A body this short is taken, and an answer kept, even when the daemon's buffers are full. */
#define CLIENT_SMALL_BYTES (16 << 10)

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

struct client {
    struct link link;
    struct http *http;
    struct MHD_Connection *connection;
    int descriptor;
    struct newcomer newcomer;
    bool is_suspended;
    bool may_be_sending; /* it was answered before the end of its request */
    double deadline;     /* of this phase; 0 for none */
    double busy_since;   /* when its request, or its answer, began */
    size_t counted_bytes;

    /* Begins afresh with each request. */
    enum phase phase;
    const struct route *route;
    const char *path;
    struct access access;
    bool has_token; /* in a header or the query, so that the body's is not looked at */
    bool is_head, is_last;
    struct buffer body;
    struct call *call;
    struct sse *sse;
    struct download *download;
    unsigned status;
    struct MHD_Response *response;
    size_t response_bytes;
};

/* Returns NULL if the daemon has its limit of connections, and none could make way. The descriptor
 * is the library's to close. */
struct client *client_new(struct http *http, int descriptor);
void client_free(struct client *client);

/* For the library's callbacks. */
void client_begin_exchange(struct client *client);
void client_end_exchange(struct client *client);

/* Both return NULL where the request has none. */
const char *client_header(const struct client *client, const char *name);
const char *client_parameter(const struct client *client, const char *name);

/* Returns false, having refused the request, unless the token is right. */
bool client_log_in(struct client *client, struct text secret);

/* Returns false, having refused the request, if the client lacks the right, called `name`. */
bool client_require(struct client *client, enum right right, const char *name);

/* Each answers the request, at any time after its headers. The first takes over the response, and
 * the second the body. More headers may then be added to `client->response`. */
void client_answer(struct client *client, unsigned status, struct MHD_Response *response,
                   const char *content_type);
void client_answer_bytes(struct client *client, unsigned status, struct buffer *body,
                         const char *content_type);
void client_answer_json(struct client *client, enum code code, struct buffer *json);
/* Returns false, for `return client_refuse(...)`. */
bool client_refuse(struct client *client, const struct refusal *refusal);

/* Ends the library's request callback: gives it the answer, or has it wait for one. */
enum MHD_Result client_proceed(struct client *client);

/* Only the library's callbacks may suspend. Resuming is harmless for a client that is not. */
void client_suspend(struct client *client);
void client_resume(struct client *client);

/* Ends the connection in the middle of a request, where the library would send no answer. */
void client_cut_off(struct client *client, const struct refusal *refusal);
void client_close(struct client *client);

/* Brings its share of the server's buffered bytes up to date. */
void client_count_buffers(struct client *client);

/* Whether the daemon's buffers, its own share aside, have room for more of its bytes. */
bool client_has_room(const struct client *client);

/* Enforces its deadline. Call it a few times a second. */
void client_sweep(struct client *client, double now);

/* Tells a socket that the daemon has too many connections, unless that would take a handshake. */
void client_send_busy(struct http *http, int descriptor);

#endif
