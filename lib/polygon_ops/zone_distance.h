/* How two zones lie to each other. Circles are exact, and holes count. */
#ifndef LIB_POLYGON_OPS_ZONE_DISTANCE_H
#define LIB_POLYGON_OPS_ZONE_DISTANCE_H

#include "lib/geom/polygon.h"

struct zone_distance {
    /* Between their nearest edges: negative if one holds the other, and 0 if they touch or share
     * only some of their area. */
    double distance;
    picket_holder holder;
};

struct zone_distance zone_distance_between(const struct outline *first,
                                           const struct outline *second);

#endif
