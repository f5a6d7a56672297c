/* How a service can hold back the steps of a world until it has made ready for them. */
#ifndef DAEMON_OPS_REQUEST_HOOK_H
#define DAEMON_OPS_REQUEST_HOOK_H

#include "daemon/ops/op.h"

/* Lives inside its owner, which sets the context's `request_hook` to it. */
struct request_hook {
    /* Is shown each admitted batch, edit and reset. Returns false to let it pass, or true after
     * call_park(). */
    bool (*stops)(struct request_hook *hook, struct call *call);
    /* Adds pairs to the reply of `state`, within `call->filter`. */
    void (*describe)(struct request_hook *hook, struct call *call);
    /* Whether tokens may have been issued that this daemon has not heard of. */
    bool (*may_lack_tokens)(struct request_hook *hook);
};

/* Copies the request. The call then lasts until call_release(), even if its client goes, which
 * sets `is_abandoned`. */
void call_park(struct call *call);

/* Tries a parked edit on another engine, and replies nothing. Returns false if its client has gone,
 * or if it was refused, which then stands. */
bool call_dry_run(struct call *call, struct engine *engine);

/* Serves a parked request, unless `call->refusal` has been filled in. Returns whether it took
 * effect. The client's next request may reach the hook before this returns. */
bool call_release(struct call *call);

#endif
