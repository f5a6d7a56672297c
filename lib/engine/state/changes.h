/* Recording each change to the state as the engine makes it; see state_write.h. */
#ifndef LIB_ENGINE_STATE_CHANGES_H
#define LIB_ENGINE_STATE_CHANGES_H

#include "lib/engine/internal.h"

/* Records the entities that are marked unsaved. */
void changes_write_entities(struct world *world);

/* Records that the entity is no longer stored, if it was. */
void changes_write_drop(struct world *world, struct entity *entity);

void changes_write_stamps(struct world *world);
void changes_write_zone_state(struct world *world, struct zone_state *state);

/* Begins the record of an edit, and returns where to pack it; NULL if nothing is being recorded. */
struct buffer *changes_write_edit(struct world *world);

/* Records the entities that are marked unsaved, and the world itself if anything in it changed. */
void changes_write_step(struct world *world);

#endif
