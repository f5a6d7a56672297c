/* Who is in which zone, and the events that tell of it. */
#ifndef LIB_ENGINE_PRESENCE_H
#define LIB_ENGINE_PRESENCE_H

#include "lib/engine/internal.h"
#include "lib/engine/presence_level.h"

/* Why the tests of one entity are applied. */
struct cause {
    enum reason reason;
    bool has_new_faction;
    bool relation_may_change; /* its faction or kind, or the zones, have changed */
    bool has_no_path;         /* it has taken a step without one */
};

/* Gives the entity's presence events in the order of the rules, and updates its presences. The
 * entity already has its new position. `tests` has one for each of its presences, and each has
 * its relation, and its exact distance in `distance.high`. */
void presence_apply(struct world *world, struct entity *entity, const struct zone_test *tests,
                    size_t count, struct cause cause);

/* For an entity without a row: whether that would only note the distances, since each presence
 * stays as it is, in a zone that the step has touched already. */
bool presence_apply_would_do_nothing(const struct zone_test *tests, size_t count);

/* Adds a presence that has no level yet; give it one with presence_set(). */
struct presence *presence_new(struct world *world, struct entity *entity, struct zone_state *state);

/* The one place where a level, role or side changes, so that the zone's counts stay right. */
void presence_set(struct world *world, struct presence *presence, enum level level, enum role role);

/* Sets whether an intruder is new. */
void presence_set_new(struct presence *presence, bool is_new);
void presence_set_former(struct presence *presence, bool is_former);

/* Sets its level, and works out again whether it counts. */
void presence_update(struct world *world, struct presence *presence, enum level level);

/* Gives the exit, and frees it. */
void presence_end(struct world *world, struct presence *presence, enum reason reason);

/* Frees it without an event. */
void presence_free(struct world *world, struct presence *presence);

#endif
