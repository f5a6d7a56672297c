/* The geometry of the rules: from a distance to a level, a crossing and a clearance. */
#ifndef LIB_ENGINE_LEVEL_H
#define LIB_ENGINE_LEVEL_H

#include "lib/engine/presence.h"

/* More than double arithmetic can be off by within COORDINATE_MAX. Shortcuts allow this much. */
#define LEVEL_SLACK 1e-5

/* One entity's step. A height is NaN where there is none. */
struct path {
    struct point from, to;
    double from_height, to_height;
    double length; /* on the ground; 0 where `is_walked` is false */
    bool is_walked;
};

/* Fills in the sighting's `level` and `peak` from its `was` and `distance`, measuring exactly
 * wherever the estimate leaves a doubt. Returns how far from the end of the path the entity could
 * go, in any direction, without changing level or crossing the zone; perhaps less than 0. */
double level_judge(struct sighting *sighting, const struct path *path, const struct kernel *kernel);

#endif
