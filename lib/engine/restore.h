/* Bringing back the state that persist.h recorded. */
#ifndef LIB_ENGINE_RESTORE_H
#define LIB_ENGINE_RESTORE_H

#include "lib/engine/engine.h"
#include "lib/engine/layout.h"

/* Reads `records` into a new engine, whose newest event was `seq`. If a world's zone file is not
 * the one that it had, the difference is applied as an edit, with its events. Take a snapshot
 * next. Returns false, with no events, if the records are damaged; free the engine then. */
bool restore_engine(struct engine *engine, struct text records, uint64_t seq, double now);

/* Reads what persist_edits() wrote into a layout that belongs to no world, and builds no zones.
 * Returns false if the records are damaged. */
bool restore_edits(struct layout *layout, struct text records);

#endif
