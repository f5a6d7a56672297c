/* The state of the worlds, for `state` and for `subscribe` without a cursor. */
#ifndef DAEMON_OPS_STATE_H
#define DAEMON_OPS_STATE_H

#include "daemon/ops/op.h"

/* An op's `begin_read`, which state_pack() needs. */
bool state_begin_read(struct call *call);

/* Adds `worlds` as `call->filter` lets it be seen, and `reload_errors` while there are any. Returns
 * false if it has refused the call. */
bool state_pack(struct call *call);

#endif
