/* How a service can hold back the steps of a world until it has made ready for them. */
#ifndef DAEMON_OPS_GATE_H
#define DAEMON_OPS_GATE_H

#include "daemon/ops/op.h"

/* Lives inside its owner, which sets `server->gate` to it. */
struct gate {
    /* Is shown each admitted request that would change `call->world`. Returns false to let it
     * pass, or true after call_hold(). */
    bool (*stops)(struct gate *gate, struct call *call);
    /* Adds pairs to the reply of `state`, within `call->filter`. */
    void (*describe)(struct gate *gate, struct call *call);
};

/* Copies the request. The call then lasts until call_release(), even if its client goes, which
 * sets `is_abandoned`. */
void call_hold(struct call *call);

/* Tries a held edit on another engine, and replies nothing. Returns false if its client has gone,
 * or if it was refused, which then stands. */
bool call_rehearse(struct call *call, struct engine *engine);

/* Serves a held request, unless `call->refusal` has been filled in. Returns whether it took effect.
 * The client's next request may reach the gate before this returns. */
bool call_release(struct call *call);

#endif
