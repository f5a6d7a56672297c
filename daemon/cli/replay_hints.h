/* Warnings of what in a recording does not fit the zones that it is played under: anchors, kinds
 * and factions that are spelt otherwise, and the likely reasons why no alarm rose. */
#ifndef DAEMON_CLI_REPLAY_HINTS_H
#define DAEMON_CLI_REPLAY_HINTS_H

#include "lib/engine/engine.h"

struct replay_hints;

/* `zones` must outlast it. With NULL, it never warns. */
struct replay_hints *replay_hints_new(const struct zone_file *zones);
void replay_hints_free(struct replay_hints *hints);

void replay_hints_add_batch(struct replay_hints *hints, const struct batch *batch);
void replay_hints_add_event(struct replay_hints *hints, const struct event *event);

/* `engine` has played the whole recording. */
void replay_hints_warn(struct replay_hints *hints, const struct engine *engine,
                       struct problems *problems);

#endif
