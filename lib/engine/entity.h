/* A world's entities. */
#ifndef LIB_ENGINE_ENTITY_H
#define LIB_ENGINE_ENTITY_H

#include <float.h>

#include "lib/engine/internal.h"
#include "lib/geom/segment.h"

/* Its id; a map_key_fn. */
struct text entity_key(const void *entity);

/* Adds an entity that `is_new`, as the one most recently reported. */
struct entity *entity_new(struct world *world, struct text id);

/* Frees it and its presences, without events. */
void entity_free(struct world *world, struct entity *entity);

/* It exits every zone, and `is_new` again. */
void entity_withdraw(struct world *world, struct entity *entity, enum reason reason);

/* It exits every zone, and is freed. */
void entity_drop(struct world *world, struct entity *entity, enum reason reason);

/* The same for each in turn, oldest first. */
void entity_drop_all(struct world *world, enum reason reason);

/* Takes the row's faction, kind, label and position. */
void entity_update(struct world *world, struct entity *entity, const struct row *row);

/* Takes only its position and heading. */
void entity_move(struct world *world, struct entity *entity, const struct row *row);

/* Notes its clearance from where it is. A negative distance is not known. */
void entity_set_clearance(struct entity *entity, const struct clearance *clearance);

static inline void entity_forget_clearance(struct entity *entity)
{
    entity->clearance_squared = -1;
    entity->nearest = NULL;
}

/* For a step of that length on the ground. */
static inline void entity_spend_warn_clearance(struct entity *entity, double length)
{
    entity->warn_clearance = (float)((entity->warn_clearance - length) * (1 - FLT_EPSILON));
}

/* The square of the row's distance from the centre of its clearance. */
static inline double entity_offset_squared(const struct entity *entity, const struct row *row)
{
    double x = row->pos[0] - entity->center[0];
    double y = row->pos[1] - entity->center[1];
    double z = row->pos[2] - entity->center[2];
    return x * x + y * y + z * z;
}

/* Whether the row leaves it within its clearance. */
static inline bool entity_clears_row(const struct entity *entity, const struct row *row)
{
    return entity_offset_squared(entity, row) <= entity->clearance_squared &&
           row->has_height == entity->has_height;
}

/* A quicker entity_move(), for a row that it clears. `step` is the way there on the ground. It
 * leaves `warn_clearance` to the caller. */
static inline void entity_move_within_clearance(struct entity *entity, const struct row *row,
                                                struct point step, double time)
{
    entity->last_length_squared = (float)point_dot(step, step);
    entity->last_seconds = time - entity->reported;
    entity->reported = time;
    memcpy(entity->pos, row->pos, sizeof entity->pos);
    entity->heading = row->heading;
    entity->had_no_path = false;
}

static inline bool entity_is_overdue(const struct world *world, const struct entity *entity)
{
    double timeout = world->in_force.file->timeout;
    return timeout > 0 && world->time - entity->reported > timeout;
}

#endif
