#include "lib/engine/entity.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "lib/engine/level.h"
#include "lib/engine/persist.h"
#include "lib/engine/presence.h"

struct text entity_key(const void *item)
{
    const struct entity *entity = item;
    return (struct text){entity->id, entity->id_size};
}

struct entity *entity_new(struct world *world, struct text id)
{
    struct entity *entity = memory_new(1, sizeof *entity + id.size);
    memcpy(entity->id, id.data, id.size);
    entity->id_size = (uint8_t)id.size;
    entity->ahead = entity;
    entity->is_new = true;
    entity->step = world->step - 1;
    entity->clearance_squared = -1;
    list_init(&entity->presences);
    list_insert(&world->by_report, &entity->by_report);
    map_add(&world->entities, entity);
    return entity;
}

void entity_free(struct world *world, struct entity *entity)
{
    LIST_EACH(link, &entity->presences)
        presence_free(world, OWNER_OF(link, struct presence, in_entity));
    name_assign(&world->factions, &entity->faction, (struct text){0});
    name_assign(&world->details, &entity->kind, (struct text){0});
    name_assign(&world->details, &entity->label, (struct text){0});
    world->engine->entity_count -= !entity->is_new;
    list_remove(&entity->by_report);
    map_remove(&world->entities, entity);
    free(entity);
}

void entity_drop(struct world *world, struct entity *entity, enum reason reason)
{
    bool was_present = !list_is_empty(&entity->presences);
    LIST_EACH(link, &entity->presences)
        presence_end(world, OWNER_OF(link, struct presence, in_entity), reason);
    if (was_present)
        persist_entity(world, entity);
    entity_free(world, entity);
}

void entity_update(struct world *world, struct entity *entity, const struct row *row)
{
    name_assign(&world->factions, &entity->faction, (struct text){row->faction, row->faction_size});
    name_assign(&world->details, &entity->kind, (struct text){row->kind, row->kind_size});
    name_assign(&world->details, &entity->label, (struct text){row->label, row->label_size});
    entity_move(world, entity, row);
}

void entity_move(struct world *world, struct entity *entity, const struct row *row)
{
    memcpy(entity->pos, row->pos, sizeof entity->pos);
    entity->has_height = row->has_height;
    entity->reported = world->time;
    world->engine->entity_count += entity->is_new;
    entity->is_new = entity->is_restored = false;
}

/* The ball stops short of the range of coordinates, so that a row within it needs no check. It
 * gives up what its centre moves in becoming float, and must still hold the entity. */
void entity_anchor(struct entity *entity, double clearance)
{
    double rounding = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double room = COORDINATE_MAX - fabs(entity->pos[axis]);
        clearance = room < clearance ? room : clearance;
        entity->anchor[axis] = (float)entity->pos[axis];
        rounding += fabs(entity->pos[axis] - entity->anchor[axis]);
    }
    double radius = clearance - rounding - LEVEL_SLACK;
    bool is_usable = radius > 2 * rounding && !entity->is_restored;
    entity->clearance_squared = is_usable ? (float)(radius * radius * (1 - FLT_EPSILON)) : -1;
}

void entity_mark_unsaved(struct world *world, struct entity *entity)
{
    if (!entity->is_unsaved)
        *ARRAY_ADD(&world->engine->unsaved) = entity;
    entity->is_unsaved = true;
}

double entity_distance(const struct world *world, const struct entity *entity,
                       const struct zone *zone)
{
    struct point ground =
        ground_of(entity->pos, entity->has_height, world->layout.file->context.up);
    return outline_distance(zone->outline, world->engine->options.kernel, ground);
}

void entity_describe(const struct entity *entity, struct event *event)
{
    event->entity = entity_key(entity);
    event->faction = name_text(entity->faction);
    event->kind = name_text(entity->kind);
    event->label = name_text(entity->label);
    event->pos = entity->pos;
    event->pos_count = entity->has_height ? 3 : 2;
}
