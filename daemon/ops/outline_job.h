/* The lines that draw zones and their bands. GEOS is slow, so they are worked out off the loop.
 * Jobs take short turns, so a small one never waits for a large one to end, and one whose client
 * has gone is dropped. Their number and their memory are bounded. */
#ifndef DAEMON_OPS_OUTLINE_JOB_H
#define DAEMON_OPS_OUTLINE_JOB_H

#include "daemon/ops/op.h"
#include "lib/polygon_ops/band_outline.h"

/* Refuses the call while too much is being drawn. */
bool outline_job_require_room(struct call *call);

/* Copies `zones`, and defers the call until their lines are in its reply; or refuses it. A list
 * gives `outlines`, and one zone's map gives `edge` and `band`. */
bool outline_job_start(struct call *call, const struct value *zones, enum band_style style);

/* The same for zones that lie wholly in `arena`. If it starts, it takes that over, leaving it
 * empty. */
bool outline_job_adopt(struct call *call, const struct value *zones, struct arena *arena,
                       enum band_style style);

#endif
