/* The work on outlines that needs GEOS, which a build may lack. Each gives NULL and a region in
 * `arena`, or else the reason why it cannot. */
#ifndef LIB_IMPORT_OUTLINES_H
#define LIB_IMPORT_OUTLINES_H

#include "lib/base/arena.h"
#include "lib/polygon_ops/region.h"

/* As region_repair(). */
const char *outlines_repair(const struct ring *rings, size_t count, struct arena *arena,
                            struct region *region);

/* The ground of every block that WorldGuard counts as in the polygon. It has a first part. */
const char *outlines_cover_blocks(struct ring ring, struct arena *arena, struct region *region);

#endif
