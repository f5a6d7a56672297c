/* Zones that follow an entity. Nothing of their place is kept between steps but the anchor itself.
 */
#ifndef LIB_ENGINE_FOLLOW_H
#define LIB_ENGINE_FOLLOW_H

#include "lib/engine/step.h"

/* Where the zone stands between steps. Returns false if its anchor is unknown. */
bool follow_placement(const struct world *world, const struct zone *zone,
                      struct placement *placement);

/* A stage, after the rows are matched: places each zone where the step will leave its anchor. */
bool follow_place(struct step *step);

/* A stage, after the rows are evaluated: queues the other entities that a zone's move may reach. */
bool follow_queue_swept(struct step *step);

/* Gives the zones' states their new places, before the verdicts are applied. */
void follow_move_states(struct step *step);

/* Places the states that the verdicts have made. */
void follow_place_new_states(struct step *step);

#endif
