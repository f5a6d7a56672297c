/* When each entity was last announced as inbound to each zone. A wait names its zone by id, so it
 * outlasts the zone's edits and closing. */
#ifndef LIB_ENGINE_INBOUND_REPEAT_WAITS_H
#define LIB_ENGINE_INBOUND_REPEAT_WAITS_H

#include "lib/engine/internal.h"

struct inbound_wait {
    double since;
    char zone[];
};

/* The map_key_fn of a world's `waits`. */
struct text inbound_waits_key(const void *waits);

/* The entity's waits by zone; NULL if it has none. */
const struct map *inbound_waits_of(const struct world *world, const struct entity *entity);

/* Whether the zone's `repeat` has yet to pass since the entity was announced. */
bool inbound_waits_has(const struct world *world, const struct entity *entity,
                       const struct zone *zone);

void inbound_waits_start(struct world *world, struct entity *entity, struct text zone,
                         double since);

void inbound_waits_drop(struct world *world, struct entity *entity);

/* Frees the waits that are over, if the world's have doubled since it last did. */
void inbound_waits_sweep(struct world *world);

#endif
