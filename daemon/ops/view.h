/* For ops that look at one world, which need not have been heard from. */
#ifndef DAEMON_OPS_VIEW_H
#define DAEMON_OPS_VIEW_H

#include "daemon/ops/op.h"
#include "lib/engine/model.h"

/* Reads the request's filters, then runs `view` on its world, unless that name is not served. */
bool view_world(struct call *call, bool (*view)(struct call *call, const struct world *world));

/* Whether the filters and the token let this zone be seen. */
bool view_shows_zone(const struct call *call, const struct zone *zone);

#endif
