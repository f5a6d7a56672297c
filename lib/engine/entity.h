/* A world's entities. */
#ifndef LIB_ENGINE_ENTITY_H
#define LIB_ENGINE_ENTITY_H

#include "lib/engine/model.h"

/* Its id; a map_key_fn. */
struct text entity_key(const void *item);

/* Adds an entity that `is_new`, as the one most recently reported. */
struct entity *entity_new(struct world *world, struct text id);

/* Frees it and its presences, without events. */
void entity_free(struct world *world, struct entity *entity);

/* It exits every zone, and is freed. */
void entity_drop(struct world *world, struct entity *entity, enum reason reason);

/* Takes the row's faction, kind, label and position. */
void entity_update(struct world *world, struct entity *entity, const struct row *row);

/* Takes only its position. */
void entity_move(struct world *world, struct entity *entity, const struct row *row);

/* Notes that no boundary lies within `clearance` of where it is. Negative is not known. */
void entity_anchor(struct entity *entity, double clearance);

/* Notes that what the journal holds of it is out of date. */
void entity_mark_unsaved(struct world *world, struct entity *entity);

/* Its distance from the zone, exactly. */
double entity_distance(const struct world *world, const struct entity *entity,
                       const struct zone *zone);

/* Fills in the fields of an event that tell who and where it is. */
void entity_describe(const struct entity *entity, struct event *event);

#endif
