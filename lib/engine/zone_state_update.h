/* What happens to zone states as a whole: at the end of a step, at an edit, at a schedule's turn.
 */
#ifndef LIB_ENGINE_ZONE_STATE_UPDATE_H
#define LIB_ENGINE_ZONE_STATE_UPDATE_H

#include "lib/engine/capture.h"

/* Moves the states whose timers have come due, and that are not touched, to the world's `woken`. */
void zone_states_wake_due(struct world *world);

/* Arms and disarms the states whose schedules have turned. */
void zone_states_turn_schedules(struct world *world);

/* Gives the alarm and control events of every state that was touched or has come due,
 * and frees those that are left empty. `captured` is as for capture_decide(). */
void zone_states_conclude(struct world *world, struct captured_zones *captured);

/* Moves the state to an edited zone with the same id and owner. */
void zone_state_rebind(struct world *world, struct zone_state *state, const struct zone *zone);

/* Dwell, hold and capture count from the world's time again. */
void zone_state_restart_timers(struct world *world, struct zone_state *state);

/* Everyone exits. */
void zone_state_expel(struct world *world, struct zone_state *state, enum reason reason);

/* Everyone exits, the alarm clears at once, and the state is freed. */
void zone_state_close(struct world *world, struct zone_state *state, enum reason reason);

#endif
