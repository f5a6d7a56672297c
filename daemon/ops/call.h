/* One request, from its tree to its reply. Every transport goes through this, so an op, its rights
 * and its limits are written once. This header is for transports; op.h is for ops. */
#ifndef DAEMON_OPS_CALL_H
#define DAEMON_OPS_CALL_H

#include "daemon/journal/read_job.h"
#include "daemon/ops/op_context.h"

/* What a transport tells the ops about itself. */
struct transport {
    /* The reply is ready in `call->bytes`: before dispatch_request() returns, or later. It may
     * start another request on the call, or free it. */
    void (*on_reply)(void *context);
    bool can_subscribe;
    /* It keeps a reply back by itself until `call->commit_id` is stored, and so can go on to the
     * next request meanwhile. Otherwise on_reply() waits for that. */
    bool holds_replies;
    /* The budget of a reply's events; see struct query. */
    size_t page_bytes;
    size_t (*weigh)(struct text event);
};

struct call {
    /* For the transport, in on_reply(). */
    struct buffer bytes; /* a msgpack map */
    uint64_t commit_id;
    struct refusal refusal; /* CODE_OK for a reply that is ok */
    bool can_wait;          /* as a commit_waiter's: the client is in no hurry for this reply */
    /* After a `subscribe` that is ok: send the reply, then start a feed with these. */
    bool is_subscription;
    struct filter *filter; /* take it, leaving NULL */
    uint64_t after;

    /* For the op. The request, the arena and `world` last only until it first returns, unless it
     * calls call_keep_request(). */
    struct op_context *ops;
    const struct op *op;
    struct engine *engine; /* for edits: the daemon's, except in a dry run */
    const struct transport *transport;
    struct client *client;
    struct access *access; /* the client's */
    const struct value *request;
    struct arena *arena;
    const char *world;
    struct pack_open reply;
    double opened;                  /* when the call was made, by clock_seconds() */
    void *step;                     /* from an op's `run` to its `finish` */
    struct sliced_read *read;       /* from its `begin_read` to its `run` */
    struct prepared_shapes *shapes; /* of its zones, if they were made on a worker */
    bool has_owner_bounds;          /* of `access`, for work that outlasts the client */
    bool is_abandoned;              /* its client has gone */
    bool has_paused;                /* for `finish`: the step was taken in slices */
    bool tells_only_stored;         /* so its reply need not wait for a commit */
    /* For an op that is run twice, as a dry run and then for real, and must store the same random
     * bytes both times. */
    bool has_random;
    unsigned char random[24];

    /* For call.c, dispatch.c and events.c. */
    bool has_ref, is_deferred, is_in_job;
    bool is_prepared, has_had_turn, has_measured; /* the waits before a step that are behind it */
    char world_copy[TEXT_NAME_MAX + 1];           /* for `slice`, while the request is parked */
    uint64_t earlier_commit_id;                   /* that the replies before this one wait for */
    void *context;
    struct buffer *source; /* which the request borrows from; may be NULL */
    struct buffer kept_source;
    struct arena kept_arena;
    struct slice_waiter slice;
    struct buffer parked; /* the request, while it waits */
    size_t charged_bytes;
    struct value ref;
    void (*resume)(struct call *call);
    struct commit_waiter waiter;
    struct reload_request reload;
    struct read_job read_job;
    struct word_search *search; /* for `read_job` */
};

/* A call serves one request after another. `client` is the transport's; `hello` changes it. */
struct call *call_new(struct op_context *ops, const struct transport *transport,
                      struct client *client, void *context);

/* on_reply() is not called after this, even for a request under way. Accepts NULL. */
void call_free(struct call *call);

/* Turns the reply that is ready into `call->refusal`, and calls on_reply() again. */
void call_withdraw_reply(struct call *call);

/* Appends `{ok: false, error: {code, message}}`. */
void call_pack_refusal(struct buffer *out, const struct refusal *refusal);

#endif
