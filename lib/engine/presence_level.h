/* The geometry of the rules: from a distance to a level, a crossing and a clearance. */
#ifndef LIB_ENGINE_PRESENCE_LEVEL_H
#define LIB_ENGINE_PRESENCE_LEVEL_H

#include "lib/engine/event.h"

/* More than double arithmetic can be off by within COORDINATE_MAX. Shortcuts allow this much. */
#define LEVEL_SLACK 1e-5

/* One entity's step, in the coordinates of the zones that it is tested against. A height is NaN
 * where there is none. */
struct path {
    struct point from, to;
    double from_height, to_height;
    double length; /* on the ground; without a line it is 0, and `from` is `to` */
    bool has_line; /* the entity went straight from one end to the other, and may cross zones */
};

/* What one step comes to, for one entity and zone. */
struct zone_test {
    const struct zone *zone;
    struct presence *presence; /* NULL if it was outside */
    struct estimate distance;
    uint8_t was, level;
    uint8_t peak; /* of a crossing; LEVEL_OUTSIDE if there is none */
    bool lost_anchor;
    uint8_t relation; /* after the step; only in the tests that a verdict keeps */
};

/* Fills in the test's `level` and `peak` from its `was` and `distance`, measuring exactly wherever
 * the estimate leaves a doubt. Returns how far from the end of the path the entity could go, in
 * any direction, without changing level or crossing the zone; perhaps less than 0. */
double level_judge(struct zone_test *test, const struct path *path, const struct kernel *kernel);

/* The level and exact distance of an entity that appears at a point. */
struct zone_test level_of_newcomer(const struct zone *zone, struct point at, double height,
                                   const struct kernel *kernel);

/* How much of the path, from 0 to 1 and within `tolerance`, lies before it first reaches the zone
 * or its band; NaN if it never does. */
double level_share_to_reach(const struct zone *zone, const struct path *path,
                            const struct kernel *kernel, double tolerance);

/* Roughly the most that measuring one point can cost, in the units of step_should_pause(). */
static inline size_t level_work(const struct zone *zone)
{
    enum { POINTS_FOR_EACH_UNIT = 16 };
    return 1 + zone->point_count / POINTS_FOR_EACH_UNIT;
}

#endif
