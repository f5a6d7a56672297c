/* What a request would make of one zone, worked out before anything is changed. */
#ifndef LIB_ENGINE_EDITS_ZONE_CHANGE_PLAN_H
#define LIB_ENGINE_EDITS_ZONE_CHANGE_PLAN_H

#include "lib/engine/edits/world_zones.h"

/* Empty when zeroed. */
struct zone_change {
    const char *id;
    struct layers layers; /* all that the zone will have */
    struct zone *zone; /* what the edit makes, perhaps for a later run; NULL for none of its own */
    bool only_removes; /* fields, or a few ids from `allow` and `deny` */
    /* For zone_change_reuse(). */
    struct patch *edit, *beneath;
    bool is_new;
};

/* Each fills in a change that has its id. */

/* `shaped`, unless NULL, has the shape among `given`. Returns false, with every error, if the
 * result would be no valid zone. */
bool zone_change_set(struct zone_change *change, const struct world_zones *in_force,
                     const struct zone_fields *given, const struct zone *shaped,
                     struct edit_timing timing, struct problems *problems);

/* Takes on what zone_change_set() made of the same fields earlier, over the same file. Returns
 * false, with the change as it was, if the zone has been edited since. */
bool zone_change_reuse(struct zone_change *change, const struct world_zones *in_force,
                       const struct zone_change *earlier, struct edit_timing timing);

/* These two return false if there is no such zone. */
bool zone_change_delete(struct zone_change *change, const struct world_zones *in_force,
                        struct edit_timing timing);
bool zone_change_revert(struct zone_change *change, const struct world_zones *in_force,
                        struct edit_timing timing);

/* From what world_zones_zone_edits() gave. Returns false, with errors, for anything else. */
bool zone_change_restore(struct zone_change *change, const struct world_zones *in_force,
                         const struct value *edits, struct problems *problems);

void zone_change_free(struct zone_change *change);

#endif
