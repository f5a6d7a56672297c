/* What the engine's steps ask of a world's edits. Others use edits.h. */
#ifndef LIB_ENGINE_EDITS_EDIT_STEP_HOOKS_H
#define LIB_ENGINE_EDITS_EDIT_STEP_HOOKS_H

#include "lib/engine/internal.h"

/* For every batch that is accepted, within its step and before the world takes on its `run`, which
 * may be absent. A new mission has emptied the world already. If other edits are then in force, it
 * gives a `config` event. */
void edit_note_batch(struct world *world, struct text run, bool is_new_mission, double now);

/* Notes that the world's edits belong to the mission under way, and not to the next. */
void edit_drop_late(struct world *world);

/* A whole step, which gives the zone in force to `faction`. It is never refused. */
void edit_capture(struct world *world, const char *zone_id, struct text faction, bool lasting,
                  double now);

#endif
