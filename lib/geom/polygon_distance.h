/* How far apart the edges of two shapes are. */
#ifndef LIB_GEOM_POLYGON_DISTANCE_H
#define LIB_GEOM_POLYGON_DISTANCE_H

#include "lib/geom/outline.h"

/* The least distance from an edge of the first rings to one of the second, which is 0 if any meet.
 * Requires a point on each side. */
double polygon_gap(const struct ring *first, size_t first_count, const struct ring *second,
                   size_t second_count);

#endif
