#include "lib/polygon_ops/region.h"

#include <stdlib.h>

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
