/* Warnings of entities that are headed for a zone. */
#ifndef LIB_ENGINE_INBOUND_WARNINGS_H
#define LIB_ENGINE_INBOUND_WARNINGS_H

#include "lib/engine/step.h"

/* A quick test, for a step of that length on the ground by an entity that keeps its levels. */
static inline bool inbound_may_reach_fixed(const struct world *world, const struct entity *entity,
                                           double length, double warn_max)
{
    double seconds = world->time - entity->reported;
    return length * (seconds + warn_max) >= entity->warn_clearance * seconds;
}

/* Before the move is applied: adds to the step's warnings each zone that it would reach in that
 * zone's `warn` seconds, which are at most `warn_max`. With `keeps_levels`, the move is known to
 * change only the position, and no level of a fixed zone. `hits` is scratch. Returns the work done.
 */
size_t inbound_look(struct step *step, const struct move *move, bool keeps_levels, double warn_max,
                    struct index_hits *hits);

/* Once the verdicts are applied: keeps the warnings whose entities are outside, and count. */
void inbound_check(struct step *step);

/* Gives `inbound` for those. */
void inbound_announce(struct step *step);

#endif
