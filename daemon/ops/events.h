/* Replying with stored events, for `events` and for `positions` with `after`. */
#ifndef DAEMON_OPS_EVENTS_H
#define DAEMON_OPS_EVENTS_H

#include "daemon/ops/op.h"

/* Reads `after`, `journal`, `limit`, `since` and `until`, for the events that pass `call->filter`.
 * A cursor that is not this journal's goes on from this moment. */
bool events_read_request(struct call *call);

/* Defers the call until those events have been added to its reply. */
void events_reply(struct call *call);

#endif
