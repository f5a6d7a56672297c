/* What a reload changes, for its `config` event. */
#ifndef DAEMON_APP_CONFIG_DIFF_H
#define DAEMON_APP_CONFIG_DIFF_H

#include "daemon/settings/loaded_config.h"

/* Adds `added`, `removed` and `changed` (zone ids, the first 200 of each) and `settings` (which of
 * up, max_speed, timeout, schedules, defaults, factions and worlds differ) to a map.
 * They live in the arena. Returns whether anything differs. */
bool config_diff_describe(const struct loaded_config *old, const struct loaded_config *new,
                          struct value *map, struct arena *arena);

#endif
