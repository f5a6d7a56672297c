/* The slow part of setting zones, which is checking and preparing their shapes. It needs no engine,
 * so another thread may do it first. */
#ifndef LIB_ENGINE_EDITS_PREPARE_SHAPES_H
#define LIB_ENGINE_EDITS_PREPARE_SHAPES_H

#include "lib/config/zone.h"

struct prepared_shapes {
    enum up up;
    size_t count;
    struct zone **zones; /* for each map, a zone of its shape alone; NULL if it gives no shape */
    struct problems problems; /* if it has errors, the edit will be refused with them */
    /* From prepared_shapes_stage(), or NULL. */
    struct world_zones *world;
    struct zone_change *changes; /* one for each map; without an id if it was not valid */
    struct arena ids;
};

/* For the `shapes` of edits_set_zones() with the same maps, which ignores them if the world's `up`
 * has changed meanwhile. Release with prepared_shapes_free(), which accepts NULL. */
struct prepared_shapes *prepared_shapes_new(const struct value *zones, size_t count, enum up up);
void prepared_shapes_free(struct prepared_shapes *shapes);

/* Also builds the zones themselves, over a world_zones_snapshot(), which it takes over. The edit
 * uses those that nothing has changed under meanwhile. */
void prepared_shapes_stage(struct prepared_shapes *shapes, const struct value *zones,
                           struct world_zones *snapshot);

/* Returns false, having copied the errors, if there are any. */
bool prepared_shapes_are_valid(const struct prepared_shapes *shapes, struct problems *problems);

#endif
