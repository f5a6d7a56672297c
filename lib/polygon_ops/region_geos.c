/* Repairing, joining and simplifying, by GEOS. */
#include <stdlib.h>

#include "lib/geom/polygon_crossings.h"
#include "lib/polygon_ops/winding_fill.h"

const bool region_has_geos = true;

static GEOSGeometry *enclosed_by_any(GEOSContextHandle_t geos, const struct ring *rings,
                                     size_t count)
{
    GEOSGeometry **areas = memory_new(count, sizeof *areas);
    for (size_t i = 0; i < count; i++)
        areas[i] = winding_fill(geos, rings[i]);
    GEOSGeometry *united = geos_unite(geos, areas, count);
    free(areas);
    return united;
}

static bool count_down(const picket_crossing *crossing, void *context)
{
    (void)crossing;
    size_t *allowed = context;
    return (*allowed)-- > 0;
}

bool region_repair(const struct ring *rings, size_t count, struct region *region)
{
    *region = (struct region){0};
    size_t allowed = REGION_CROSSINGS_MAX;
    if (!polygon_self_crossings(rings, count, count_down, &allowed))
        return false;
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry *area = winding_fill(geos, rings[0]);
    if (count > 1)
        area = geos_subtract(geos, area, enclosed_by_any(geos, rings + 1, count - 1));
    bool done = geos_to_region(geos, area, region);
    GEOS_finish_r(geos);
    return done;
}

static bool unite(const struct ring *rings, size_t count, struct region *region)
{
    GEOSContextHandle_t geos = GEOS_init_r();
    bool done = geos_to_region(geos, enclosed_by_any(geos, rings, count), region);
    GEOS_finish_r(geos);
    return done;
}

/* Uniting the outer rings again fills the holes, and takes in any part that lay in one. */
bool region_unite(const struct ring *rings, size_t count, struct region *region)
{
    struct region holed;
    *region = (struct region){0};
    if (!unite(rings, count, &holed))
        return false;
    struct ring *outers = memory_new(holed.count, sizeof *outers);
    for (size_t i = 0; i < holed.count; i++)
        outers[i] = holed.parts[i].rings[0];
    bool done = unite(outers, holed.count, region);
    free(outers);
    region_free(&holed);
    return done;
}

bool region_simplify(const struct ring *rings, size_t count, double tolerance,
                     struct region *region)
{
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry *polygon = geos_polygon(geos, rings, count);
    GEOSGeometry *simple =
        polygon ? GEOSTopologyPreserveSimplify_r(geos, polygon, tolerance) : NULL;
    geos_destroy(geos, polygon);
    bool done = geos_to_region(geos, simple, region);
    GEOS_finish_r(geos);
    return done;
}
