/* What lies behind the public polygon, for the rest of Picket. */
#ifndef LIB_GEOM_POLYGON_H
#define LIB_GEOM_POLYGON_H

#include <picket/polygon.h>

#include "lib/geom/outline.h"

struct polygon_measures {
    double signed_area, perimeter;
    struct box box;
    struct point mean;
    struct disc disc; /* about the centroid */
    size_t lowest;
};

/* All zero for a ring without points. */
struct polygon_measures polygon_measure(struct ring ring);

/* As polygon_measure(), but remembered until the polygon next changes. */
struct polygon_measures polygon_measures_of(const picket_polygon *polygon);

/* Copies the ring, unchecked. Release with picket_polygon_free(). */
picket_polygon *polygon_from_ring(struct ring ring);

/* Only to be read, and only until the polygon next changes. */
struct ring polygon_ring(const picket_polygon *polygon);

#endif
