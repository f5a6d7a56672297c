/* Moving a world to another version of its zone file. */
#ifndef LIB_ENGINE_EDITS_WORLD_RELOAD_H
#define LIB_ENGINE_EDITS_WORLD_RELOAD_H

#include "lib/engine/internal.h"

/* The file that the world should have now. */
const struct zone_file *reload_file_for(const struct world *world);

/* One step that puts `file` under the world's edits and moves each zone's state to the zone then in
 * force. With `look_again`, it is another file than the world had: the edits that it has caught up
 * with go, and levels and relations are worked out anew. `problems` may be NULL. */
void reload_world(struct world *world, const struct zone_file *file, bool look_again, double now,
                  struct problems *problems);

#endif
