/* How far a present entity is from its zone, exactly. The answer is kept until either moves, so
 * that a long step can measure in slices what its events will need. */
#ifndef LIB_ENGINE_DISTANCE_H
#define LIB_ENGINE_DISTANCE_H

#include "lib/engine/internal.h"

/* Both counters only rise, so their sum changes whenever either does. */
static inline uint32_t presence_stamp(const struct presence *presence)
{
    return presence->entity->step + presence->state->moves;
}

/* A zone that went while the daemon was down has no outline, and the stored distance stands. */
static inline bool presence_is_measured(const struct presence *presence)
{
    return presence->measured == presence_stamp(presence) || !presence->state->zone->outline;
}

static inline void presence_keep_distance(struct presence *presence, double distance)
{
    presence->distance = distance;
    presence->measured = presence_stamp(presence);
}

static inline double presence_measure(const struct world *world, const struct presence *presence)
{
    if (presence_is_measured(presence))
        return presence->distance;
    const struct zone_state *state = presence->state;
    struct point at = placement_local(&state->placement, entity_ground(world, presence->entity));
    return outline_distance(state->zone->outline, world->engine->options.kernel, at);
}

static inline double presence_distance(const struct world *world, struct presence *presence)
{
    presence_keep_distance(presence, presence_measure(world, presence));
    return presence->distance;
}

#endif
