/* Bringing back the state that state_write.h recorded. */
#ifndef LIB_ENGINE_STATE_STATE_READ_H
#define LIB_ENGINE_STATE_STATE_READ_H

#include "lib/engine/engine.h"

/* Reads `records`, all of format 1 or all of format 2, into a new engine whose newest event was
 * `seq`. If a world's zone file is not the one that it had, the difference is applied as an edit,
 * with its events. Replace the records by a snapshot next. Returns false, with no events, if they
 * are damaged; free the engine then. */
bool state_read_engine(struct engine *engine, struct text records, uint64_t seq, double now);

#endif
