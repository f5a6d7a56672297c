#include "lib/engine/path.h"

#include <math.h>

#include "lib/geom/segment.h"

/* Without `max_speed`, how many times faster than its last step an entity can go. The last
 * step's length is kept in float, and the millionth keeps its rounding from costing a path. */
#define SPEED_GAIN_MAX 4.000001
/* Shorter times count as these, both of which favour a path. */
#define STEP_SECONDS_MIN 1.0
#define LAST_STEP_SECONDS_MIN 0.1

static bool is_plausible(const struct world *world, const struct entity *entity, double length)
{
    const struct zone_file *file = world->in_force.file;
    double seconds = greater(world->time - entity->reported, STEP_SECONDS_MIN);
    if (file->has_max_speed)
        return length <= file->max_speed * seconds;
    if (entity->last_seconds < 0)
        return length == 0;
    double last_speed = sqrt((double)entity->last_length_squared) /
                        greater(entity->last_seconds, LAST_STEP_SECONDS_MIN);
    return length / seconds <= SPEED_GAIN_MAX * last_speed;
}

struct path path_at_rest(const struct world *world, const struct entity *entity)
{
    struct point at = entity_ground(world, entity);
    double height = height_of(entity->pos, entity->has_height, world->in_force.file->context.up);
    return (struct path){.from = at, .to = at, .from_height = height, .to_height = height};
}

enum reason path_trace(const struct world *world, const struct entity *entity,
                       const struct row *row, struct path *path)
{
    const struct zone_file *file = world->in_force.file;
    enum up up = file->context.up;
    struct point from = entity_ground(world, entity);
    struct point to = ground_of(row->pos, row->has_height, up);
    *path = (struct path){.from = to,
                          .to = to,
                          .from_height = height_of(entity->pos, entity->has_height, up),
                          .to_height = height_of(row->pos, row->has_height, up)};
    if (entity->is_new || entity->is_gone)
        return REASON_APPEARED;
    if (entity->is_teleported)
        return REASON_TELEPORTED;
    if (entity->is_restored || !paths_are_on(file))
        return REASON_MOVED;
    double length = point_length(point_minus(to, from));
    if (!is_plausible(world, entity, length))
        return file->has_max_speed ? REASON_TELEPORTED : REASON_MOVED;
    path->from = from;
    path->length = length;
    path->has_line = true;
    return REASON_MOVED;
}
