#include "lib/shape/region.h"

#include <stdlib.h>

#include "lib/shape/geos.h"

void region_free(struct region *region)
{
    for (size_t i = 0; i < region->count; i++) {
        for (size_t r = 0; r < region->parts[i].count; r++)
            free(region->parts[i].rings[r].points);
        free(region->parts[i].rings);
    }
    free(region->parts);
    *region = (struct region){0};
}

/* GEOS's default method counts crossings, and so drops what an outline circles twice. */
static GEOSGeometry *enclosed_by(GEOSContextHandle_t geos, const struct ring *ring)
{
    if (ring->count < 3)
        return GEOSGeom_createEmptyPolygon_r(geos);
    GEOSMakeValidParams *method = GEOSMakeValidParams_create_r(geos);
    GEOSMakeValidParams_setMethod_r(geos, method, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(geos, method, 0);
    GEOSGeometry *drawn = geos_polygon(geos, ring, 1);
    GEOSGeometry *valid = drawn ? GEOSMakeValidWithParams_r(geos, drawn, method) : NULL;
    geos_destroy(geos, drawn);
    GEOSMakeValidParams_destroy_r(geos, method);
    return valid;
}

static GEOSGeometry *enclosed_by_any(GEOSContextHandle_t geos, const struct ring *rings,
                                     size_t count)
{
    GEOSGeometry **areas = memory_new(count, sizeof *areas);
    for (size_t i = 0; i < count; i++)
        areas[i] = enclosed_by(geos, &rings[i]);
    GEOSGeometry *united = geos_unite(geos, areas, count);
    free(areas);
    return united;
}

bool region_repair(const struct ring *rings, size_t count, struct region *region)
{
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry *area = enclosed_by(geos, &rings[0]);
    if (count > 1)
        area = geos_subtract(geos, area, enclosed_by_any(geos, rings + 1, count - 1));
    bool done = geos_to_region(geos, area, region);
    GEOS_finish_r(geos);
    return done;
}
