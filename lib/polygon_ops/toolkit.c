/* The public operations that need GEOS, and the regions that they give. */
#include <math.h>
#include <stdlib.h>

#include "lib/geom/polygon.h"
#include "lib/polygon_ops/region.h"

struct picket_region {
    struct public_part {
        picket_polygon **rings;
        size_t count;
    } * parts;
    size_t count;
};

/* Frees `region`. */
static picket_polygon_status publish(struct region *region, picket_region **published)
{
    size_t count = region->count;
    if (count > 0) {
        struct public_part *parts = memory_new(count, sizeof *parts);
        for (size_t i = 0; i < count; i++) {
            struct part part = region->parts[i];
            parts[i] =
                (struct public_part){memory_new(part.count, sizeof *parts->rings), part.count};
            for (size_t r = 0; r < part.count; r++)
                parts[i].rings[r] = polygon_from_ring(part.rings[r]);
        }
        *published = memory_copy(&(picket_region){parts, count}, sizeof **published);
    }
    region_free(region);
    return count > 0 ? PICKET_POLYGON_OK : PICKET_POLYGON_NO_AREA;
}

static picket_polygon_status check_closed(const picket_polygon *polygon)
{
    if (!polygon)
        return PICKET_POLYGON_BAD_ARGUMENT;
    return picket_polygon_count(polygon) < 3 ? PICKET_POLYGON_TOO_FEW_POINTS : PICKET_POLYGON_OK;
}

static picket_polygon_status check_simple(const picket_polygon *polygon)
{
    picket_polygon_status status = check_closed(polygon);
    if (status != PICKET_POLYGON_OK)
        return status;
    if (picket_polygon_self_intersects(polygon, NULL))
        return PICKET_POLYGON_SELF_CROSSING;
    return picket_polygon_area(polygon) > 0 ? PICKET_POLYGON_OK : PICKET_POLYGON_NO_AREA;
}

picket_polygon_status picket_polygon_union(const picket_polygon *first,
                                           const picket_polygon *second, picket_polygon **united)
{
    if (!united)
        return PICKET_POLYGON_BAD_ARGUMENT;
    *united = NULL;
    picket_polygon_status status = check_simple(first);
    if (status == PICKET_POLYGON_OK)
        status = check_simple(second);
    if (status != PICKET_POLYGON_OK)
        return status;

    struct region region;
    if (!region_unite((struct ring[]){polygon_ring(first), polygon_ring(second)}, 2, &region))
        return PICKET_POLYGON_TOO_TANGLED;
    if (region.count == 1)
        *united = polygon_from_ring(region.parts[0].rings[0]);
    region_free(&region);
    return *united ? PICKET_POLYGON_OK : PICKET_POLYGON_APART;
}

picket_polygon_status picket_polygon_repair(const picket_polygon *outline,
                                            const picket_polygon *const *holes, size_t hole_count,
                                            picket_region **repaired)
{
    if (repaired)
        *repaired = NULL;
    if (!repaired || (hole_count && !holes))
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (hole_count > PICKET_POLYGON_POINTS_MAX)
        return PICKET_POLYGON_TOO_MANY_POINTS;
    picket_polygon_status status = check_closed(outline);
    for (size_t i = 0; i < hole_count && status == PICKET_POLYGON_OK; i++)
        status = check_closed(holes[i]);
    if (status != PICKET_POLYGON_OK)
        return status;

    struct ring *rings = memory_new(hole_count + 1, sizeof *rings);
    rings[0] = polygon_ring(outline);
    for (size_t i = 0; i < hole_count; i++)
        rings[i + 1] = polygon_ring(holes[i]);
    struct region region;
    bool done = region_repair(rings, hole_count + 1, &region);
    free(rings);
    return done ? publish(&region, repaired) : PICKET_POLYGON_TOO_TANGLED;
}

picket_polygon_status picket_polygon_grow(const picket_polygon *polygon, double distance,
                                          picket_corner corner, picket_region **grown)
{
    static const enum corner corners[] = {[PICKET_CORNER_ROUND] = CORNER_ROUND,
                                          [PICKET_CORNER_MITRE] = CORNER_MITRE,
                                          [PICKET_CORNER_BEVEL] = CORNER_BEVEL};
    if (grown)
        *grown = NULL;
    if (!grown || !(fabs(distance) <= PICKET_POLYGON_COORDINATE_MAX) ||
        (size_t)corner >= COUNT_OF(corners))
        return PICKET_POLYGON_BAD_ARGUMENT;
    picket_polygon_status status = check_simple(polygon);
    if (status != PICKET_POLYGON_OK)
        return status;

    struct ring ring = polygon_ring(polygon);
    struct region region;
    if (!region_grow(&ring, 1, distance, corners[corner], &region))
        return PICKET_POLYGON_TOO_TANGLED;
    return publish(&region, grown);
}

size_t picket_region_part_count(const picket_region *region)
{
    return region ? region->count : 0;
}

const picket_polygon *picket_region_outline(const picket_region *region, size_t part)
{
    return region && part < region->count ? region->parts[part].rings[0] : NULL;
}

size_t picket_region_hole_count(const picket_region *region, size_t part)
{
    return region && part < region->count ? region->parts[part].count - 1 : 0;
}

const picket_polygon *picket_region_hole(const picket_region *region, size_t part, size_t hole)
{
    return hole < picket_region_hole_count(region, part) ? region->parts[part].rings[hole + 1]
                                                         : NULL;
}

void picket_region_free(picket_region *region)
{
    if (!region)
        return;
    for (size_t i = 0; i < region->count; i++) {
        for (size_t r = 0; r < region->parts[i].count; r++)
            picket_polygon_free(region->parts[i].rings[r]);
        free(region->parts[i].rings);
    }
    free(region->parts);
    free(region);
}
