#include "daemon/cli/ongoing_events.h"

#include <math.h>
#include <stdlib.h>

#include "lib/engine/explain.h"

struct ongoing_list {
    const struct world_view *world;
    uint64_t at_ms;
    struct arena *arena;
    ARRAY(struct value) events;
};

static void put_text(struct value *map, const char *key, struct text text)
{
    if (text.data)
        value_put(map, key, value_of_text(text));
}

/* The map lasts until the next is added. */
static struct value *add_event(struct ongoing_list *list, const struct zone *zone, const char *type)
{
    struct value *map = ARRAY_ADD(&list->events);
    *map = value_new_map(list->arena);
    value_put(map, "at", value_of_natural(list->at_ms));
    put_text(map, "type", text_of(type));
    put_text(map, "world", text_of(list->world->name));
    value_put(map, "time", value_of_real(list->world->time));
    put_text(map, "zone", text_of(zone->id));
    value_put(map, "owner", value_of_text(text_of(zone->owner)));
    put_text(map, "name", text_of(zone->name));
    value_put(map, "already_open", value_of_bool(true));
    return map;
}

static void put_entity(struct ongoing_list *list, struct value *map,
                       const struct entity_view *entity)
{
    put_text(map, "entity", entity->id);
    value_put(map, "faction", value_of_text(entity->faction));
    put_text(map, "kind", entity->kind);
    put_text(map, "label", entity->label);
    struct value pos = value_new_list(list->arena, entity->pos_count);
    for (size_t i = 0; i < entity->pos_count; i++)
        pos.items[i] = value_of_real(entity->pos[i]);
    value_put(map, "pos", pos);
}

static void add_presence(struct ongoing_list *list, const struct presence_view *presence)
{
    struct value *map = add_event(list, presence->zone, "enter");
    put_entity(list, map, &presence->entity);
    put_text(map, "relation", text_of(relation_name(presence->relation)));
    put_text(map, "from", TEXT("outside"));
    put_text(map, "to", text_of(level_name(presence->level)));
}

static void add_alarm(struct ongoing_list *list, const struct zone_view *zone, const char *type)
{
    struct entity_view deepest = {0};
    double least = INFINITY;
    struct buffer unread = {0};
    for (struct presence_view next = {0}; query_next_in_zone(zone, &next) && next.is_intruder;) {
        struct explain_question question = {.entity = next.entity.id, .zone = zone->zone};
        unread.size = 0;
        double distance = explain(list->world, &question, &unread).distance;
        if (distance < least) {
            least = distance;
            deepest = next.entity;
        }
    }
    buffer_free(&unread);
    struct value *map = add_event(list, zone->zone, type);
    if (deepest.id.data) {
        put_entity(list, map, &deepest);
        value_put(map, "distance", value_of_real(least));
    }
    value_put(map, "episode", value_of_natural(0));
    value_put(map, "intruders", value_of_natural(zone->intruders));
    value_put(map, "inside", value_of_natural(zone->intruders_inside));
}

struct value ongoing_events(const struct world_view *world, uint64_t at_ms, struct arena *arena)
{
    struct ongoing_list list = {.world = world, .at_ms = at_ms, .arena = arena};
    for (struct zone_view zone = {0}; query_next_active_zone(world, &zone);) {
        for (struct presence_view presence = {0}; query_next_in_zone(&zone, &presence);)
            add_presence(&list, &presence);
        if (zone.episode)
            add_alarm(&list, &zone, "alarm");
        if (zone.is_breached)
            add_alarm(&list, &zone, "breach");
        if (zone.control != CONTROL_HELD) {
            struct value *map = add_event(&list, zone.zone, "control");
            put_text(map, "status", text_of(control_name(zone.control)));
            put_text(map, "faction", zone.capturer);
        }
    }
    struct value events = value_new_list(arena, list.events.count);
    for (size_t i = 0; i < list.events.count; i++)
        events.items[i] = list.events.items[i];
    free(list.events.items);
    return events;
}
