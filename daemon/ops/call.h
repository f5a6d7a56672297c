/* One request, from its tree to its reply. Every transport goes through this, so an op, its rights
 * and its limits are written once. */
#ifndef DAEMON_OPS_CALL_H
#define DAEMON_OPS_CALL_H

#include "daemon/core/server.h"
#include "daemon/ops/access.h"
#include "daemon/store/reading.h"
#include "proto/pack.h"

/* What a transport tells the ops about itself. */
struct transport {
    /* The reply is ready in `call->bytes`: before call_start() returns, or later. It may start
     * another request on the call, or free it. */
    void (*on_reply)(void *context);
    bool can_subscribe;
    /* It keeps a reply back by itself until `call->ticket` is stored, and so can go on to the next
     * request meanwhile. Otherwise on_reply() waits for that. */
    bool holds_replies;
    /* The budget of a reply's events; see struct query. */
    size_t page_bytes;
    size_t (*weigh)(struct text event);
};

struct call {
    /* For the transport, in on_reply(). */
    struct buffer bytes; /* a msgpack map */
    uint64_t ticket;
    struct refusal refusal; /* CODE_OK for a reply that is ok */
    bool had_wrong_token;
    /* After a `subscribe` that is ok: send the reply, then start a feed with these. */
    bool is_subscription;
    struct filter *filter; /* take it, leaving NULL */
    uint64_t after;

    /* For the op. The request, the arena and `world` last only until it first returns. */
    struct server *server;
    struct engine *engine; /* for edits: the server's, except in a rehearsal */
    const struct transport *transport;
    struct access *access;
    const struct value *request;
    struct arena *arena;
    const char *world;
    struct pack_open reply;

    void *context;
    double opened; /* by clock_seconds() */
    const struct op *op;
    struct buffer held; /* the request, while a gate holds it */
    bool has_ref, is_deferred, is_in_job, is_abandoned;
    struct value ref;
    void (*resume)(struct call *call);
    struct waiter waiter;
    struct reload_request reload;
    struct reading reading;
};

/* A call serves one request after another. `access` is the transport's, and `hello` changes it. */
struct call *call_new(struct server *server, const struct transport *transport,
                      struct access *access, void *context);

/* on_reply() is not called after this, even for a request under way. Accepts NULL. */
void call_free(struct call *call);

/* Serves a request, whose op is `op_name`. The request and the arena may go once this returns. */
void call_start(struct call *call, struct text op_name, const struct value *request,
                struct arena *arena);

/* Replies with a refusal of the transport's own, such as for bytes that are no request. */
void call_refuse(struct call *call, const struct refusal *refusal);

/* Appends `{ok: false, error: {code, message}}`. */
void call_pack_refusal(struct buffer *out, const struct refusal *refusal);

#endif
