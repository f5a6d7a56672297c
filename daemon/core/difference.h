/* What a reload changes, for its `config` event. */
#ifndef DAEMON_CORE_DIFFERENCE_H
#define DAEMON_CORE_DIFFERENCE_H

#include "daemon/core/catalog.h"

/* Adds `added`, `removed` and `changed` (zone ids, the first 200 of each) and `settings` (which of
 * up, max_speed, timeout, defaults, factions and worlds differ) to a map that has room for
 * them. They live in the arena. Returns whether anything differs. */
bool difference_describe(const struct catalog *old, const struct catalog *new, struct value *map,
                         struct arena *arena);

#endif
