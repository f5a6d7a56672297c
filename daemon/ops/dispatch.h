/* Takes a request to its op: finds the op, checks the token and the keys, and runs it. */
#ifndef DAEMON_OPS_DISPATCH_H
#define DAEMON_OPS_DISPATCH_H

#include "daemon/ops/call.h"

/* Serves a request, whose op is `op_name`. The request and the arena may go once this returns.
 * `source`, which may be NULL, holds the bytes that the request borrows. A request that takes long
 * takes over both it and the arena, and leaves them empty; the bytes stay where they are. */
void dispatch_request(struct call *call, struct text op_name, const struct value *request,
                      struct arena *arena, struct buffer *source);

/* Replies to a request with a refusal of the transport's own, under the request's `ref`.
 * `request` is NULL for bytes that are none. */
void dispatch_refusal(struct call *call, const struct value *request,
                      const struct refusal *refusal);

#endif
