/* Run-time edits, beyond the ops in engine.h. */
#ifndef LIB_ENGINE_EDIT_H
#define LIB_ENGINE_EDIT_H

#include "lib/engine/model.h"

/* Roughly how much memory all worlds' run-time edits may take together. */
#define EDIT_BYTES_MAX ((size_t)1 << 30)

enum edit_drop {
    DROP_ALL,
    DROP_TRANSIENT,
    DROP_TRANSIENT_FROM_ONLINE, /* spares those made since the world was last online */
};

/* Drops edits of a world that has no entities, with a `config` event if there were any. */
void edit_drop(struct world *world, enum edit_drop which);

/* Notes that the world's edits now belong to a mission that is online. */
void edit_mark_online(struct world *world);

/* Replaces the override's patches, taking them over. */
void edit_assign(struct engine *engine, struct zone_override *override, struct patch current,
                 struct patch lasting, struct patch fresh);
void edit_assign_relation(struct engine *engine, struct relation_override *override,
                          enum relation current, enum relation lasting);

/* The zone that the override's current patch makes of the layout's file; NULL if it makes none. */
struct zone *edit_rebuild(const struct layout *layout, const struct zone_override *override);

#endif
