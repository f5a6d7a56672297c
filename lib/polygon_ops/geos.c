#include "lib/polygon_ops/geos.h"

#include <stdlib.h>

static GEOSCoordSequence *sequence_of(GEOSContextHandle_t geos, struct ring ring, size_t first,
                                      size_t edges)
{
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos, (unsigned)edges + 1, 2);
    for (size_t i = 0; sequence && i <= edges; i++) {
        struct point p = ring.points[(first + i) % ring.count];
        GEOSCoordSeq_setXY_r(geos, sequence, (unsigned)i, p.x, p.y);
    }
    return sequence;
}

GEOSGeometry *geos_line(GEOSContextHandle_t geos, struct ring ring, size_t first, size_t edges)
{
    GEOSCoordSequence *sequence = sequence_of(geos, ring, first, edges);
    return sequence ? GEOSGeom_createLineString_r(geos, sequence) : NULL;
}

void geos_destroy(GEOSContextHandle_t geos, GEOSGeometry *geometry)
{
    if (geometry)
        GEOSGeom_destroy_r(geos, geometry);
}

/* If any is NULL, destroys the others and returns false. */
static bool all_or_none(GEOSContextHandle_t geos, GEOSGeometry **geometries, size_t count)
{
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all = all && geometries[i];
    for (size_t i = 0; !all && i < count; i++)
        geos_destroy(geos, geometries[i]);
    return all;
}

GEOSGeometry *geos_polygon(GEOSContextHandle_t geos, const struct ring *rings, size_t count)
{
    GEOSGeometry **made = memory_new(count, sizeof *made);
    for (size_t i = 0; i < count; i++) {
        GEOSCoordSequence *sequence = sequence_of(geos, rings[i], 0, rings[i].count);
        made[i] = sequence ? GEOSGeom_createLinearRing_r(geos, sequence) : NULL;
    }
    GEOSGeometry *polygon = NULL;
    if (all_or_none(geos, made, count))
        polygon = GEOSGeom_createPolygon_r(geos, made[0], made + 1, (unsigned)count - 1);
    free(made);
    return polygon;
}

GEOSGeometry *geos_unite(GEOSContextHandle_t geos, GEOSGeometry **geometries, size_t count)
{
    if (!all_or_none(geos, geometries, count))
        return NULL;
    GEOSGeometry *all =
        GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, geometries, (unsigned)count);
    GEOSGeometry *united = all ? GEOSUnaryUnion_r(geos, all) : NULL;
    geos_destroy(geos, all);
    return united;
}

GEOSGeometry *geos_subtract(GEOSContextHandle_t geos, GEOSGeometry *from, GEOSGeometry *taken)
{
    GEOSGeometry *rest = from && taken ? GEOSDifference_r(geos, from, taken) : NULL;
    geos_destroy(geos, from);
    geos_destroy(geos, taken);
    return rest;
}

/* It has no points if GEOS gives none that enclose anything. */
static struct ring read_ring(GEOSContextHandle_t geos, const GEOSGeometry *line, bool clockwise)
{
    const GEOSCoordSequence *sequence = line ? GEOSGeom_getCoordSeq_r(geos, line) : NULL;
    unsigned size = 0;
    char is_counter_clockwise = 0;
    if (!sequence || !GEOSCoordSeq_getSize_r(geos, sequence, &size) || size < 4)
        return (struct ring){0};
    GEOSCoordSeq_isCCW_r(geos, sequence, &is_counter_clockwise);
    bool backward = clockwise == (is_counter_clockwise != 0);

    struct ring ring = {memory_new(size, sizeof *ring.points), size - 1};
    for (unsigned i = 0; i < ring.count; i++) {
        struct point *p = &ring.points[i];
        GEOSCoordSeq_getXY_r(geos, sequence, backward ? size - 1 - i : i, &p->x, &p->y);
    }
    return ring;
}

static struct part read_part(GEOSContextHandle_t geos, const GEOSGeometry *polygon)
{
    int holes = GEOSGetNumInteriorRings_r(geos, polygon);
    struct part part = {memory_new(holes > 0 ? (size_t)holes + 1 : 1, sizeof *part.rings), 1};
    part.rings[0] = read_ring(geos, GEOSGetExteriorRing_r(geos, polygon), false);
    for (int i = 0; i < holes; i++) {
        part.rings[part.count] = read_ring(geos, GEOSGetInteriorRingN_r(geos, polygon, i), true);
        part.count += part.rings[part.count].count > 0;
    }
    return part;
}

struct ranked {
    const GEOSGeometry *polygon;
    double area;
    int position;
};

static int larger_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return a->position - b->position;
}

bool geos_to_region(GEOSContextHandle_t geos, GEOSGeometry *geometry, struct region *region)
{
    *region = (struct region){0};
    if (!geometry)
        return false;
    int members = GEOSGetNumGeometries_r(geos, geometry);
    if (members < 0) {
        geos_destroy(geos, geometry);
        return false;
    }
    struct ranked *ranks = memory_new((size_t)members, sizeof *ranks);
    for (int i = 0; i < members; i++) {
        struct ranked rank = {GEOSGetGeometryN_r(geos, geometry, i), 0, i};
        GEOSArea_r(geos, rank.polygon, &rank.area);
        if (GEOSGeomTypeId_r(geos, rank.polygon) == GEOS_POLYGON && rank.area > 0)
            ranks[region->count++] = rank;
    }
    qsort(ranks, region->count, sizeof *ranks, larger_first);
    region->parts = memory_new(region->count, sizeof *region->parts);
    for (size_t i = 0; i < region->count; i++)
        region->parts[i] = read_part(geos, ranks[i].polygon);
    free(ranks);
    geos_destroy(geos, geometry);
    return true;
}
