/* Who is in which zone, and the events that tell of it. */
#ifndef LIB_ENGINE_PRESENCE_H
#define LIB_ENGINE_PRESENCE_H

#include "lib/engine/model.h"

/* What one step comes to, for one entity and zone. */
struct sighting {
    const struct zone *zone;
    struct presence *presence; /* NULL if it was outside */
    struct estimate distance;
    uint8_t was, level;
    uint8_t peak; /* of a crossing; LEVEL_OUTSIDE if there is none */
};

/* Why the sightings of one entity are applied. */
struct cause {
    enum reason reason;
    bool new_faction;
    bool new_terms; /* its faction or kind, or the zones, have changed: relations may have too */
};

/* Gives the entity's presence events in the order of the rules, and updates its presences. The
 * entity already has its new position. */
void presence_apply(struct world *world, struct entity *entity, const struct sighting *sightings,
                    size_t count, struct cause cause);

/* Adds a presence that has no level yet; give it one with presence_set(). */
struct presence *presence_new(struct world *world, struct entity *entity, struct post *post);

void presence_set(struct world *world, struct presence *presence, enum level level,
                  enum standing standing);

/* Gives the exit, and frees it. */
void presence_end(struct world *world, struct presence *presence, enum reason reason);

/* Frees it without an event. */
void presence_free(struct world *world, struct presence *presence);

#endif
