/* Where a zone that follows an entity stands in its world. */
#ifndef LIB_ENGINE_FOLLOWER_PLACEMENT_H
#define LIB_ENGINE_FOLLOWER_PLACEMENT_H

#include "lib/config/zone.h"

/* The origin of the zone's shape and heights, and how far it is turned. */
struct placement {
    struct point origin;
    double height;     /* NaN if the anchor has none */
    double heading;    /* degrees clockwise; 0 for a zone that does not rotate */
    struct point turn; /* its cosine and sine */
};

/* That of a zone that follows nothing. */
#define PLACEMENT_FIXED ((struct placement){.turn = {1, 0}})

/* For an anchor at `ground` and `height`. A heading that is not finite counts as 0. */
struct placement placement_at(const struct zone *zone, struct point ground, double height,
                              double heading);

/* An offset along the world's axes, along the zone's. */
static inline struct point placement_turn(const struct placement *placement, struct point offset)
{
    struct point turn = placement->turn;
    return (struct point){offset.x * turn.x - offset.y * turn.y,
                          offset.x * turn.y + offset.y * turn.x};
}

/* A point of the world, in the coordinates of the zone's shape. */
static inline struct point placement_local(const struct placement *placement, struct point p)
{
    return placement_turn(placement,
                          (struct point){p.x - placement->origin.x, p.y - placement->origin.y});
}

/* The box of the world outside which nobody has a level for the zone. */
struct box placement_reach(const struct placement *placement, const struct zone *zone);

/* Of a point of the world from the zone's centroid, in degrees clockwise from the second axis. */
double placement_bearing(const struct placement *placement, const struct zone *zone,
                         struct point p);

#endif
