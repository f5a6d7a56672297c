/* Whether rings make a polygon: no ring meets itself, and each hole lies inside the first ring and
 * outside the other holes. Different rings may touch at points, but not along a line. */
#ifndef LIB_GEOM_POLYGON_VALID_H
#define LIB_GEOM_POLYGON_VALID_H

#include "lib/geom/outline.h"

struct polygon_error {
    /* The same ring twice if it meets itself. Otherwise `ring` is a hole that leaves the outline,
     * for `other_ring` 0, or that overlaps another. */
    size_t ring, other_ring;
    size_t edge; /* of `ring`, by the index of its first point */
    struct point where;
};

/* Returns false, with one error, if they do not. Exact, in O(n log n). Requires at least three
 * points in each ring, none equal to the next, nor the last to the first. */
bool polygon_valid_check(const struct ring *rings, size_t count,
                         struct polygon_error *polygon_error);

/* Whether the ring has three points that are off one line by more than rounding. */
bool polygon_valid_has_area(struct ring ring);

#endif
