/* Moving a world to another version of its zone file. */
#ifndef LIB_ENGINE_RELOAD_H
#define LIB_ENGINE_RELOAD_H

#include "lib/engine/model.h"

/* The file that the world should have now. */
const struct zone_file *reload_file_for(const struct world *world);

/* One step that puts `file` under the world's edits and moves each post to the zone then in force.
 * With `look_again`, levels and relations are worked out anew. `problems` may be NULL. */
void reload_world(struct world *world, const struct zone_file *file, bool look_again, double now,
                  struct problems *problems);

#endif
