/* What ops are made of. An op adds its pairs to `call->reply`, or fills in `call->refusal` and
 * returns false. One that has to wait defers the call, and later ends it with call_finish(). */
#ifndef DAEMON_OPS_OP_H
#define DAEMON_OPS_OP_H

#include "daemon/ops/call.h"
#include "proto/request.h"

enum op_kind {
    OP_PLAIN,   /* reveals nothing that is not stored */
    OP_HISTORY, /* can be served from what is stored, should the rest be stuck */
    OP_VIEW,    /* reveals the present state */
    OP_STEP,    /* changes it */
};

struct op {
    const char *name;
    bool (*run)(struct call *call);
    enum op_kind kind;
    unsigned right; /* 0 for any token */
    bool has_world; /* needs `world`, which is read and checked against the token for it */
};

/* NULL for an unknown name. */
const struct op *op_find(struct text name);

bool op_hello(struct call *call);
bool op_ping(struct call *call);
bool op_positions(struct call *call);
bool op_subscribe(struct call *call);
bool op_events(struct call *call);
bool op_state(struct call *call);
bool op_entities(struct call *call);
bool op_zones(struct call *call);
bool op_locate(struct call *call);
bool op_zones_export(struct call *call);
bool op_map(struct call *call);
bool op_zone_check(struct call *call);
bool op_zone_set(struct call *call);
bool op_zone_delete(struct call *call);
bool op_zone_revert(struct call *call);
bool op_relation_set(struct call *call);
bool op_reset(struct call *call);
bool op_reload(struct call *call);

/* Refuses the call unless the token has the right. */
bool call_require(struct call *call, enum right right);

/* Refuses the call while the present state cannot be stored. */
bool call_require_storage(struct call *call);

/* Refuses the call unless the engine did what it was asked; then adds `seq` to the reply. */
bool call_conclude(struct call *call, enum outcome outcome);

/* Sets `call->filter` to the request's filters within the token's bounds, or refuses the call. */
bool call_read_filter(struct call *call);

/* Defers the call, and runs `resume` after the op has returned, once all that has happened so far
 * is stored. It does not wait for a store that is already failing. */
void call_when_stored(struct call *call, void (*resume)(struct call *call));

/* Defers the call while a job that refers to it is with a worker. */
void call_begin_job(struct call *call);

/* Returns false if the client has gone meanwhile; the call is then freed. */
bool call_end_job(struct call *call);

void call_finish(struct call *call);

#endif
