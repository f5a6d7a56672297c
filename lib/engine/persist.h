/* State that outlives the process: levels, open alarms, clocks and edits.
 *
 * The engine appends each change to a buffer as records (see record.h). Whoever stores those with
 * the events of the same steps can give them back to restore_engine(). A snapshot stands for every
 * record before it. */
#ifndef LIB_ENGINE_PERSIST_H
#define LIB_ENGINE_PERSIST_H

#include "lib/engine/model.h"

/* Sends the changes of later steps to `changes`. Call it again whenever the buffer is emptied. */
void persist_into(struct engine *engine, struct buffer *changes);

/* Appends the whole state. Entities that are in no zone are left out unless `is_final`, which is
 * right only if no step will follow: their moves are never recorded. */
void persist_snapshot(const struct engine *engine, bool is_final, struct buffer *out);

/* Appends one world's run-time edits, for restore_edits(). */
void persist_edits(const struct layout *layout, struct buffer *out);

/* For the engine's own use, as it makes each change. */
void persist_entity(struct world *world, const struct entity *entity);
void persist_post(struct world *world, struct post *post);
void persist_zone_edit(struct world *world, const struct zone_override *override);
void persist_relation_edit(struct world *world, const struct relation_override *override);

/* Records the entities marked unsaved, and the world itself if anything in it changed. */
void persist_step(struct world *world);

#endif
