/* The area that a ring winds around, however often it crosses itself. */
#ifndef LIB_SHAPE_ENCLOSURE_H
#define LIB_SHAPE_ENCLOSURE_H

#include "lib/shape/geos.h"

/* A valid geometry, perhaps empty, which the caller destroys; NULL if GEOS fails. */
GEOSGeometry *enclosure_of(GEOSContextHandle_t geos, struct ring ring);

#endif
