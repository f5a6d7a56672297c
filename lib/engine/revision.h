/* A change to a world's zones or relations, taking effect on the last known positions. */
#ifndef LIB_ENGINE_REVISION_H
#define LIB_ENGINE_REVISION_H

#include "lib/engine/model.h"

/* Start one as `(struct revision){world}`. */
struct revision {
    struct world *world;
    bool is_everywhere;
    bool has_region;
    struct box region; /* holds every zone that changed, as it was and as it is */
};

/* Follows the zone in force from `old` to `new`, either of which may be NULL. Closes it if it is
 * removed, disabled or given to another owner. After this nothing refers to `old`. */
void revision_replace(struct revision *revision, const struct zone *old, const struct zone *new);

/* Looks again at every entity that the change could reach. */
void revision_apply(const struct revision *revision);

#endif
