/* What ops are made of. An op adds its pairs to `call->reply`, or fills in `call->refusal` and
 * returns false. One that has to wait defers the call, and later ends it with call_finish(). */
#ifndef DAEMON_OPS_OP_H
#define DAEMON_OPS_OP_H

#include "daemon/ops/call.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/query.h"
#include "proto/request.h"
#include "proto/request_keys.h"

/* From OP_READ on, an op is refused while the journal cannot store, and its reply waits for the
 * commit. From OP_BATCH on, it is also refused while the daemon stops. */
enum op_effect {
    OP_PLAIN,   /* reveals nothing that is not stored */
    OP_HISTORY, /* can be served from what is stored, should the rest be stuck */
    OP_READ,    /* reveals the present state */
    OP_BATCH,   /* moves a world's entities */
    OP_EDIT,    /* changes a world's stored edits, in `call->engine` alone */
    OP_RESET,
    OP_CONTROL, /* changes something that belongs to this daemon alone */
};

#define OP_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct op {
    const char *name;
    bool (*run)(struct call *call);
    /* For a step that the engine may take in slices: completes the reply once it has ended. The
     * client may have gone by then. */
    void (*finish)(struct call *call);
    /* May begin slow work off the loop, with call_begin_job(), and returns whether it did. When
     * that is over, it calls `call->resume`. */
    bool (*prepare)(struct call *call);
    /* May set `call->read`, which is then complete when `run` is called. Returns false if it has
     * refused the call. */
    bool (*begin_read)(struct call *call);
    enum op_effect effect;
    unsigned right;          /* 0 for any token */
    const char *const *keys; /* its own, to tell misspellings of them; may be NULL */
    bool has_world;          /* `call->world` is read, and checked against the token */
    bool has_filters;        /* `call->filter` is read, within the token's bounds */
    bool is_removal;         /* of a zone or an edit; a bound on edits must not refuse it */
    bool is_subscription;    /* only for transports that can push */
};

/* The engine's `now`, for a step that is about to be taken. */
static inline double call_now(struct call *call)
{
    return step_clock_now(call->ops->clock);
}

static inline bool call_is_dry_run(const struct call *call)
{
    return call->engine != call->ops->engine;
}

/* The time of an edit, who makes it, and their share of the room for edits. */
struct edit_options call_edit_options(struct call *call);

/* Sets one of the named values of `call->world`, or with NULL removes it. */
enum engine_status call_store_named_value(struct call *call, const char *kind, const char *name,
                                          const struct value *value);

/* Each returns false if it has refused the call. */

bool call_require(struct call *call, enum right right);

/* Refuses while the daemon stops. */
bool call_require_running(struct call *call);

/* Refuses while the present state cannot be stored. */
bool call_require_storage(struct call *call);

/* Refuses unless the engine did what it was asked; then adds `seq` to the reply. */
bool call_reply_status(struct call *call, enum engine_status status);

/* The same for an edit. It also says if no game has reported the world: its name may be mistyped.
 */
bool call_reply_edit(struct call *call, enum engine_status status);

/* Sets `call->filter` to the request's filters within the token's bounds. */
bool call_read_filter(struct call *call);

/* Sets `call->read` to a zeroed struct of this size that begins with one, with the call's filter.
 */
void *call_new_read(struct call *call, const struct sliced_read_type *type, size_t size);

/* Refuses unless `call->world` is served. It need not have been heard from. */
bool call_view_world(struct call *call, struct world_view *world);

/* The longest reply that tells of the present state. */
#define OP_REPLY_BYTES_MAX (64 << 20)

/* Refuses if a reply of this size is too long, or is large while the buffers are full. */
bool call_require_room(struct call *call, size_t bytes);

/* Whether all that has happened in `call->world` is stored. */
bool call_world_is_stored(const struct call *call);

/* Defers the call, and runs `resume` after the op has returned, once all that has happened so far
 * is stored. It does not wait for a journal that is already failing. */
void call_when_stored(struct call *call, void (*resume)(struct call *call));

/* Makes the request, the arena and `world` last until the reply, without copying them. */
void call_keep_request(struct call *call);

/* Defers the call while a job that refers to it is under way. */
void call_begin_job(struct call *call);

/* Returns false if the client has gone meanwhile; the call is then freed. */
bool call_end_job(struct call *call);

void call_finish(struct call *call);

/* For dispatch.c. */

/* Forgets the request before. */
void call_reset(struct call *call);

/* Runs `call->op` on `call->request`, and returns what it does. */
bool call_run(struct call *call);

/* Replies, unless the op has deferred the call. */
void call_conclude(struct call *call, bool has_run);

#endif
