/* The area that a ring winds around, however often it crosses itself. */
#ifndef LIB_POLYGON_OPS_WINDING_FILL_H
#define LIB_POLYGON_OPS_WINDING_FILL_H

#include "lib/polygon_ops/geos.h"

/* A valid geometry, perhaps empty, which the caller destroys; NULL if GEOS fails. */
GEOSGeometry *winding_fill(GEOSContextHandle_t geos, struct ring ring);

#endif
