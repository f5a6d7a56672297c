/* Who holds a zone that can be captured, and the `control` events that tell of it. */
#ifndef LIB_ENGINE_CAPTURE_H
#define LIB_ENGINE_CAPTURE_H

#include "lib/engine/internal.h"

/* A zone that has been captured, and whose owner is still to be changed. */
struct captured_zone {
    char *id, *faction;
    uint64_t order;
    bool lasting;
};

struct captured_zones {
    ARRAY(struct captured_zone) list;
};

/* Gives the `control` events that the step has earned. A capture whose time is up is completed, and
 * added to `captured` for the caller to free, unless that is NULL. */
void capture_decide(struct world *world, struct zone_state *state, struct captured_zones *captured);

/* When the capture under way will be complete; INFINITY if there is none. */
double capture_next_due(const struct zone_state *state);

#endif
