#include "lib/engine/entity.h"

#include <math.h>
#include <stdlib.h>

#include "lib/engine/entity_limits.h"
#include "lib/engine/inbound_repeat_waits.h"
#include "lib/engine/presence.h"
#include "lib/engine/state/changes.h"

struct text entity_key(const void *entity)
{
    return entity_id(entity);
}

struct entity *entity_new(struct world *world, struct text id)
{
    struct entity *entity = memory_new(1, sizeof *entity + id.size);
    memcpy(entity->id, id.data, id.size);
    entity->id_size = (uint8_t)id.size;
    entity->ahead = entity;
    entity->is_new = true;
    entity->step = world->step_count - 1;
    entity->clearance_squared = -1;
    list_init(&entity->presences);
    list_insert(&world->by_report, &entity->by_report);
    map_add(&world->entities, entity);
    return entity;
}

/* Leaves the table of entities to the caller. */
static void release(struct world *world, struct entity *entity)
{
    LIST_EACH(link, &entity->presences)
        presence_free(world, presence_of_entity(link));
    inbound_waits_drop(world, entity);
    intern_assign(&world->factions, &entity->faction, (struct text){0});
    intern_assign(&world->details, &entity->kind, (struct text){0});
    intern_assign(&world->details, &entity->label, (struct text){0});
    population_count(world, entity->is_new ? 0 : -1, 0);
    list_remove(&entity->by_report);
    free(entity);
}

void entity_free(struct world *world, struct entity *entity)
{
    map_remove(&world->entities, entity);
    release(world, entity);
}

void entity_withdraw(struct world *world, struct entity *entity, enum reason reason)
{
    if (entity->is_unsaved)
        changes_write_entities(world);
    LIST_EACH(link, &entity->presences)
        presence_end(world, presence_of_entity(link), reason);
    inbound_waits_drop(world, entity);
    changes_write_drop(world, entity);
    population_count(world, entity->is_new ? 0 : -1, 0);
    entity->is_new = true;
    entity->is_gone = false;
}

void entity_drop(struct world *world, struct entity *entity, enum reason reason)
{
    entity_withdraw(world, entity, reason);
    entity_free(world, entity);
}

void entity_drop_all(struct world *world, enum reason reason)
{
    map_free(&world->entities);
    LIST_EACH(link, &world->by_report) {
        entity_withdraw(world, entity_by_report(link), reason);
        release(world, entity_by_report(link));
    }
}

void entity_update(struct world *world, struct entity *entity, const struct row *row)
{
    intern_assign(&world->factions, &entity->faction,
                  (struct text){row->faction, row->faction_size});
    intern_assign(&world->details, &entity->kind, (struct text){row->kind, row->kind_size});
    intern_assign(&world->details, &entity->label, (struct text){row->label, row->label_size});
    entity->warn_clearance = 0;
    entity_move(world, entity, row);
}

void entity_move(struct world *world, struct entity *entity, const struct row *row)
{
    struct point step =
        point_minus(ground_of(row->pos, row->has_height, world->in_force.file->context.up),
                    entity_ground(world, entity));
    entity_move_within_clearance(entity, row, step, world->time);
    entity_spend_warn_clearance(entity, point_length(step));
    entity->has_height = row->has_height;
    if (entity->is_new || entity->is_teleported)
        entity->last_seconds = -1;
    if (entity->is_new)
        population_count(world, 1, 0);
    entity->is_new = entity->is_restored = false;
}

/* The ball stops short of the range of coordinates, so that a row within it needs no check. It
 * gives up what its centre moves in becoming float, and must still hold the entity. */
void entity_set_clearance(struct entity *entity, const struct clearance *clearance)
{
    double rounding = 0, furthest = 0;
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        furthest = greater(furthest, fabs(entity->pos[axis]));
        entity->center[axis] = (float)entity->pos[axis];
        rounding += fabs(entity->pos[axis] - entity->center[axis]);
    }
    double others =
        lesser(clearance->to_others, COORDINATE_MAX - furthest) - rounding - LEVEL_SLACK;
    double radius = lesser(clearance->to_nearest - rounding - LEVEL_SLACK, others);
    double least = entity->is_restored ? INFINITY : 2 * rounding;
    entity->clearance_squared = radius > least ? (float)(radius * radius * (1 - FLT_EPSILON)) : -1;
    entity->others_clearance = (float)(greater(others, 0) * (1 - FLT_EPSILON));
    entity->nearest = others > least ? clearance->nearest : NULL;
    entity->nearest_level = clearance->nearest_level;
}
