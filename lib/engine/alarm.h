/* A zone's alarm: dwell, `alarm`, `breach`, `escalate`, hold and `clear`. */
#ifndef LIB_ENGINE_ALARM_H
#define LIB_ENGINE_ALARM_H

#include "lib/engine/internal.h"

/* Gives the events that the step has earned. */
void alarm_decide(struct world *world, struct zone_state *state);

/* When it must next be decided if nobody moves; INFINITY for never. */
double alarm_next_due(const struct zone_state *state);

/* Whether a new intruder would give an `escalate` now. */
static inline bool alarm_may_escalate(const struct world *world, const struct zone_state *state)
{
    return world->time - state->announced >= state->zone->repeat;
}

/* Does nothing if it is clear. */
void alarm_clear(struct world *world, struct zone_state *state, enum reason reason);

#endif
