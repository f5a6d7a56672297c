/* For ops that look at one world, which need not have been heard from. */
#ifndef DAEMON_OPS_VIEW_H
#define DAEMON_OPS_VIEW_H

#include "daemon/ops/op.h"
#include "lib/engine/model.h"

/* Reads the request's filters, then runs `view` on its world, unless that name is not served. */
bool view_world(struct call *call, bool (*view)(struct call *call, const struct world *world));

/* Whether the filters and the token let this zone be seen. */
bool view_shows_zone(const struct call *call, const struct zone *zone);

/* The longest reply that tells of the present state. */
#define VIEW_BYTES_MAX (64 << 20)

/* Refuses the call if a reply of this size is too long, or is large while the daemon's buffers are
 * full. */
bool view_require_room(struct call *call, size_t bytes);

#endif
