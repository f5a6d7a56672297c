/* A following zone put down at one place, to be drawn there. */
#ifndef LIB_SVG_PLACED_ZONE_H
#define LIB_SVG_PLACED_ZONE_H

#include "lib/config/zone.h"

/* A copy that borrows all but its outline, which is turned clockwise by `heading` degrees and moved
 * to `origin`. Release with placed_zone_free(). */
struct zone *placed_zone_new(const struct zone *zone, struct point origin, double heading);
void placed_zone_free(struct zone *placed);

#endif
