/* Reading a world's zones for a reply, without keeping other worlds waiting. Where there are many,
 * a worker reads a snapshot of them. */
#ifndef DAEMON_OPS_ZONES_REPLY_JOB_H
#define DAEMON_OPS_ZONES_REPLY_JOB_H

#include "daemon/ops/op.h"

/* It may run on another thread. So of the call it may use only the request, the arena, the filter,
 * `has_owner_bounds`, `step`, the reply and the refusal. Returns false if it refuses. */
typedef bool world_job_reader(struct call *call, const struct world_zones *in_force);

/* Runs `read` on `call->world` and then, on the loop, `then` unless that is NULL. Both may be over
 * when it returns, or the call deferred. Returns false if it has been refused. */
bool world_job_start(struct call *call, world_job_reader *read, bool (*then)(struct call *call));

#endif
