/* The `outlines` of a `zones` reply. GEOS is slow, so they are worked out off the loop. Drawings
 * take short turns, so a small one never waits for a large one to end, and one whose client has
 * gone is dropped. Their number and their memory are bounded. */
#ifndef DAEMON_OPS_DRAWING_H
#define DAEMON_OPS_DRAWING_H

#include "daemon/ops/op.h"
#include "lib/shape/band.h"

/* Refuses the call while too much is being drawn. */
bool drawing_require_turn(struct call *call);

/* Copies the list of zones, and defers the call until their lines are in its reply; or refuses. */
bool drawing_start(struct call *call, const struct value *zones, enum band_style style);

#endif
