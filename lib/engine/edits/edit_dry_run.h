/* What an edit would make, without making it. */
#ifndef LIB_ENGINE_EDITS_EDIT_DRY_RUN_H
#define LIB_ENGINE_EDITS_EDIT_DRY_RUN_H

#include "lib/engine/edits/prepare_shapes.h"
#include "lib/engine/edits/world_zones.h"

/* The zone that edits_set_zones() would put in force for `map`; NULL, with every error, if it
 * would refuse it as invalid. Release with zone_free(). Only its `schedule` belongs to the world's
 * file. The second takes the map's shape from prepare_shapes.h, unless that is NULL. */
struct zone *edit_check_zone(const struct world_zones *in_force, const struct value *map,
                             struct problems *problems);
struct zone *edit_check_prepared_zone(const struct world_zones *in_force, const struct value *map,
                                      const struct prepared_shapes *shapes,
                                      struct problems *problems);

/* Warns if the zone's owner looks mistyped, or if it could never alarm, be armed or be captured. */
void edit_check_warn(const struct world_zones *in_force, const struct zone *zone,
                     struct problems *problems);

#endif
