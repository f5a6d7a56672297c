/* An entity's levels for the zones that follow, once a step has placed them. */
#ifndef LIB_ENGINE_FOLLOWER_LEVELS_H
#define LIB_ENGINE_FOLLOWER_LEVELS_H

#include "lib/engine/step.h"

/* An entity's step as the zone sees it. Without a row, the entity is at rest. */
struct path follow_path(const struct follower *follower, const struct path *path, bool has_row);

/* level_judge() for a zone that follows. Brings the presence's `room` and `saved_room` up to date.
 */
void follow_judge(const struct follower *follower, const struct entity *entity,
                  const struct path *path, bool has_row, const struct kernel *kernel,
                  struct zone_test *test);

/* A shortcut: whether, without measuring, it is sure that no zone that follows gives the entity an
 * event or needs it saved. `row` is NULL, or has a height if the entity has. It spends the room of
 * the entity's presences, so on a no they must be judged. */
bool follow_keeps_levels(struct step *step, struct entity *entity, const struct row *row);

/* For an entity that was judged at a position which it does not take. */
void follow_forget_room(struct entity *entity);

#endif
