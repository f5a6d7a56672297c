/* The making and freeing of a zone's state in one world. */
#ifndef LIB_ENGINE_ZONE_STATE_H
#define LIB_ENGINE_ZONE_STATE_H

#include "lib/engine/internal.h"

/* Its zone's id; a map_key_fn. */
struct text zone_state_key(const void *state);

/* NULL if the zone has none. */
static inline struct zone_state *zone_state_find(const struct world *world, const struct zone *zone)
{
    return map_find(&world->zone_states, text_of(zone->id));
}

/* Finds the zone's state, or adds it. */
struct zone_state *zone_state_for(struct world *world, const struct zone *zone);

/* Gives it another zone with the same id, and reads whether that is armed. */
void zone_state_bind(struct world *world, struct zone_state *state, const struct zone *zone);

/* Has it settled at the end of this step. */
static inline void zone_state_touch(struct world *world, struct zone_state *state)
{
    if (list_is_empty(&state->dirty) || state->is_woken)
        list_move(&world->dirty, &state->dirty);
    state->is_woken = false;
}

/* Frees a state where nobody is present, without an event. */
void zone_state_free(struct world *world, struct zone_state *state);

#endif
