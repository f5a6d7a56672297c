/* What is under way in a world, told as the events that would have begun it. */
#ifndef DAEMON_CLI_ONGOING_EVENTS_H
#define DAEMON_CLI_ONGOING_EVENTS_H

#include "lib/engine/query.h"

/* A list of maps that borrows from the world: `enter` for each presence, `alarm` and `breach` for
 * each open alarm, and `control` for each fight. They tell of the present, at `at_ms`, and have
 * `already_open`. An alarm names its deepest intruder, unless none is left. */
struct value ongoing_events(const struct world_view *world, uint64_t at_ms, struct arena *arena);

#endif
