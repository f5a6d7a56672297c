/* A change to a world's zones or relations, taking effect on the last known positions.
 *
 * Call these between world_begin_step() and world_end_step(), which then looks again at every
 * entity that the changes could reach. */
#ifndef LIB_ENGINE_RECHECK_AFTER_EDIT_H
#define LIB_ENGINE_RECHECK_AFTER_EDIT_H

#include "lib/engine/internal.h"

/* Follows the zone in force from `old` to `new`, either of which may be NULL. Closes it if it is
 * removed, disabled or given to another owner. After this nothing refers to `old`. */
void recheck_zone(struct world *world, const struct zone *old, const struct zone *new);

/* For a change that may reach anyone: of relations, or of the zone file. */
void recheck_everyone(struct world *world);

/* Follows every zone that has state to the one now in force with its id, as recheck_zone() does,
 * but has nobody looked at again. For a new zone file: the old zones must still be there. */
void recheck_rebind_all(struct world *world);

#endif
