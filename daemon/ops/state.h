/* The state of the worlds, for `state` and for `subscribe` without a cursor. */
#ifndef DAEMON_OPS_STATE_H
#define DAEMON_OPS_STATE_H

#include "daemon/ops/op.h"

/* Adds `worlds` as `call->filter` lets it be seen, and `reload_errors` while there are any.
 * Refuses the call if there is no room for that. */
void state_pack(struct call *call);

#endif
