/* An outline as GEOS holds it. */
#ifndef TESTS_GEOM_GEOS_SHAPE_H
#define TESTS_GEOM_GEOS_SHAPE_H

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "lib/geom/outline.h"

/* Requires a polygon. Release with GEOSGeom_destroy_r(). */
GEOSGeometry *geos_shape_of(GEOSContextHandle_t geos, const struct outline *outline);

#endif
