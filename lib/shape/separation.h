/* How two zones lie to each other. Circles are exact, and holes count. */
#ifndef LIB_SHAPE_SEPARATION_H
#define LIB_SHAPE_SEPARATION_H

#include "lib/geom/polygon.h"

struct separation {
    /* Between their nearest edges: negative if one holds the other, and 0 if they touch or share
     * only some of their area. */
    double distance;
    picket_holder holder;
};

struct separation separation_of(const struct outline *first, const struct outline *second);

#endif
