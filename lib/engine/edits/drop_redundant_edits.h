/* What a changed zone file means for the edits over it. */
#ifndef LIB_ENGINE_EDITS_DROP_REDUNDANT_EDITS_H
#define LIB_ENGINE_EDITS_DROP_REDUNDANT_EDITS_H

#include "lib/engine/edits/world_zones.h"

/* The override's layers, less each part of its lasting edit that the world's file now says itself.
 * What is in force is the same with them. */
struct layers catch_up(const struct world_zones *in_force, const struct override *override);

/* Whether the override, now or once the run ends, hides a difference between `old_file` and the
 * world's file. */
bool catch_up_hides_change(const struct world_zones *in_force, const struct override *override,
                           const struct zone_file *old_file);

#endif
