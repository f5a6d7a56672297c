/* The zones at a point, as the `locate` op tells them. */
#ifndef DAEMON_OPS_LOCATE_H
#define DAEMON_OPS_LOCATE_H

#include "daemon/ops/pack_zone_states.h"

struct locate_query {
    double pos[3];
    size_t axes;                 /* 2 or 3 */
    struct text faction, entity; /* either may be absent */
};

/* Adds `zones`. */
void locate_pack(struct pack_open *reply, const struct world_view *world,
                 const struct locate_query *query, const struct filter *filter);

#endif
