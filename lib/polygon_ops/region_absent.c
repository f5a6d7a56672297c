/* The operations on regions in a build without GEOS. */
#include "lib/polygon_ops/region.h"

const bool region_has_geos = false;

bool region_repair(const struct ring *rings, size_t count, struct region *region)
{
    (void)rings;
    (void)count;
    *region = (struct region){0};
    return false;
}

bool region_grow(const struct ring *rings, size_t count, double distance, enum corner corner,
                 struct region *region)
{
    (void)distance;
    (void)corner;
    return region_repair(rings, count, region);
}

bool region_unite(const struct ring *rings, size_t count, struct region *region)
{
    return region_repair(rings, count, region);
}

bool region_simplify(const struct ring *rings, size_t count, double tolerance,
                     struct region *region)
{
    (void)tolerance;
    return region_repair(rings, count, region);
}
