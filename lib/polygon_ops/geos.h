/* Rings and regions to and from GEOS. A geometry of NULL means that GEOS failed: each function
 * here accepts it and passes it on, so a chain of steps is checked once, at its end. */
#ifndef LIB_POLYGON_OPS_GEOS_H
#define LIB_POLYGON_OPS_GEOS_H

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "lib/polygon_ops/region.h"

/* The first ring is the outer one. Requires three points in each. */
GEOSGeometry *geos_polygon(GEOSContextHandle_t geos, const struct ring *rings, size_t count);

/* An open line along `edges` edges of a ring, from its point `first`. */
GEOSGeometry *geos_line(GEOSContextHandle_t geos, struct ring ring, size_t first, size_t edges);

/* The rest destroy the geometries that they are given. */

void geos_destroy(GEOSContextHandle_t geos, GEOSGeometry *geometry);

GEOSGeometry *geos_unite(GEOSContextHandle_t geos, GEOSGeometry **geometries, size_t count);

GEOSGeometry *geos_subtract(GEOSContextHandle_t geos, GEOSGeometry *from, GEOSGeometry *taken);

/* Overwrites `*region` with the geometry's polygons. Returns false for NULL. */
bool geos_to_region(GEOSContextHandle_t geos, GEOSGeometry *geometry, struct region *region);

#endif
