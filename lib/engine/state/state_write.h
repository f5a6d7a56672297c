/* State that outlives the process: levels, open alarms, captures, anchors, clocks and edits.
 *
 * The engine appends each change to a buffer as records (see records.h). Whoever stores those with
 * the events of the same steps can give them back to state_read_engine(). A snapshot stands for
 * every record before it. */
#ifndef LIB_ENGINE_STATE_STATE_WRITE_H
#define LIB_ENGINE_STATE_STATE_WRITE_H

#include "lib/base/buffer.h"
#include "lib/engine/engine.h"

/* Sends the changes of later steps to `changes`. Call it again whenever the buffer is emptied. */
void state_write_into(struct engine *engine, struct buffer *changes);

/* How often state_write_into() has been called since the world's last change. It is 0 for a world
 * that the engine does not hold. */
uint64_t state_write_age(const struct engine *engine, const char *name);

/* Appends the whole state. Entities that are in no zone, and that no zone follows, are left out
 * unless `is_final`, which is right only if no step will follow: their moves are never recorded. */
void state_write_snapshot(const struct engine *engine, bool is_final, struct buffer *out);

#endif
