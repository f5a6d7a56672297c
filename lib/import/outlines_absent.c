/* For a build without GEOS. */
#include "lib/import/outlines.h"

const char *outlines_repair(const struct ring *rings, size_t count, struct arena *arena,
                            struct region *region)
{
    (void)rings, (void)count, (void)arena, (void)region;
    return "the outline crosses itself or a hole, and this build has no GEOS to repair it with";
}

const char *outlines_cover_blocks(struct ring ring, struct arena *arena, struct region *region)
{
    (void)ring, (void)arena, (void)region;
    return "a poly2d needs GEOS, which this build lacks";
}
