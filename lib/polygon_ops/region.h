/* Areas in several parts, with holes, and the operations that give them. Each call has its own
 * GEOS context, so any thread may call. Rings are taken in either winding, closed or not. */
#ifndef LIB_POLYGON_OPS_REGION_H
#define LIB_POLYGON_OPS_REGION_H

#include "lib/base/memory.h"
#include "lib/geom/outline.h"

/* An outline of n points can cross itself n * n / 2 times; repair refuses more than this. */
#define REGION_CROSSINGS_MAX 100000
/* A mitre is cut off at this many times the distance, which trims corners under 29 degrees. */
#define REGION_MITRE_MAX 4

/* A valid polygon: the outer ring, counter-clockwise, then its holes, clockwise. No ring repeats
 * its first point. A hole may touch another ring at a point. */
struct part {
    struct ring *rings;
    size_t count;
};

/* Parts that do not overlap, the largest first. Empty when zeroed. */
struct region {
    struct part *parts;
    size_t count;
};

enum corner { CORNER_ROUND, CORNER_MITRE, CORNER_BEVEL };

/* False in a build without GEOS, where the operations below always fail. */
extern const bool region_has_geos;

/* Leaves the region empty. */
void region_free(struct region *region);

/* Each of these overwrites `*region`, which the caller then frees. It has no parts if no area is
 * left. They return false, with an empty region, if the rings are too tangled to work out. */

/* All that the first ring winds around, once or many times and in either direction, less all that
 * the other rings wind around. Requires finite points. */
bool region_repair(const struct ring *rings, size_t count, struct region *region);

/* All within `distance` of a valid polygon; a negative distance shrinks it. */
bool region_grow(const struct ring *rings, size_t count, double distance, enum corner corner,
                 struct region *region);

/* The union of simple rings, with its holes filled. */
bool region_unite(const struct ring *rings, size_t count, struct region *region);

/* A valid polygon with fewer points, whose edges move by at most `tolerance`. */
bool region_simplify(const struct ring *rings, size_t count, double tolerance,
                     struct region *region);

#endif
