/* A world's zone states that wait for something, in a heap by due time. */
#ifndef LIB_ENGINE_TIMERS_H
#define LIB_ENGINE_TIMERS_H

#include "lib/engine/internal.h"

/* Replaces the state's timer, if it has one. */
void timers_set(struct world *world, struct zone_state *state, double due);

/* Harmless for a state without one. */
void timers_cancel(struct world *world, struct zone_state *state);

/* Whether a state is due by the world's time, or very nearly. */
bool timers_any_due(const struct world *world);

/* Cancels and returns such a state; NULL if there is none. */
struct zone_state *timers_take_due(struct world *world);

#endif
