/* Whether an entity's step is a journey, which may cross zones, or a jump. */
#ifndef LIB_ENGINE_PATH_H
#define LIB_ENGINE_PATH_H

#include "lib/engine/internal.h"
#include "lib/engine/presence_level.h"

static inline bool paths_are_on(const struct zone_file *file)
{
    return !file->has_max_speed || file->max_speed > 0;
}

/* Fills in the step that `row` would have the entity take, and returns the reason for its events.
 */
enum reason path_trace(const struct world *world, const struct entity *entity,
                       const struct row *row, struct path *path);

/* The path of an entity that stays where it is. It has no line. */
struct path path_at_rest(const struct world *world, const struct entity *entity);

#endif
