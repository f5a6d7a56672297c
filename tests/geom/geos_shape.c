#include "tests/geom/geos_shape.h"

#include <stdlib.h>

#include "lib/base/memory.h"

GEOSGeometry *geos_shape_of(GEOSContextHandle_t geos, const struct outline *outline)
{
    size_t count;
    const struct ring *rings = outline_rings(outline, &count);
    GEOSGeometry **lines = memory_new(count, sizeof *lines);
    for (size_t r = 0; r < count; r++) {
        GEOSCoordSequence *points = GEOSCoordSeq_create_r(geos, rings[r].count + 1, 2);
        for (size_t i = 0; i <= rings[r].count; i++) {
            struct point p = rings[r].points[i % rings[r].count];
            GEOSCoordSeq_setXY_r(geos, points, i, p.x, p.y);
        }
        lines[r] = GEOSGeom_createLinearRing_r(geos, points);
    }
    GEOSGeometry *shape = GEOSGeom_createPolygon_r(geos, lines[0], lines + 1, count - 1);
    free(lines);
    return shape;
}
