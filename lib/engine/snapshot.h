/* One world exactly as it stands, for a recording to start from. */
#ifndef LIB_ENGINE_SNAPSHOT_H
#define LIB_ENGINE_SNAPSHOT_H

#include "lib/base/buffer.h"
#include "lib/engine/engine.h"

/* Appends one msgpack map, or nil if the engine holds nothing of the world, which must not be busy.
 * It has only what JSON can hold, and none of the world's named values. Outside the edits, an id is
 * always under the key `entity`, and any `label` is beside it. */
void snapshot_write(const struct engine *engine, const char *name, struct buffer *out);

/* Adds the world to an engine that lacks it. The same calls, with the same `now` and dates, then
 * give the events that they gave in the first engine. It gives none itself, unless the zone file
 * is another, which is applied as an edit. Returns false, changing nothing, if the snapshot is
 * damaged or the engine has the world. */
bool snapshot_read(struct engine *engine, const char *name, const struct value *snapshot);

#endif
