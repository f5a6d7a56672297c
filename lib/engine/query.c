#include "lib/engine/query.h"

#include <math.h>

#include "lib/engine/arming.h"
#include "lib/engine/faction_counts.h"
#include "lib/engine/follow.h"
#include "lib/engine/zone_state.h"

struct engine_totals query_totals(const struct engine *engine)
{
    return (struct engine_totals){engine->online_count, engine->held.entities,
                                  engine->held.presences, engine->alarm_count,
                                  engine->options.limits};
}

static void view_world(const struct world *world, struct world_view *view)
{
    *view = (struct world_view){
        .name = world->name,
        .is_known = true,
        .is_online = world->is_online,
        .was_online = world->was_online,
        .has_game_clock = world->clock == WORLD_CLOCK_GAME,
        .time = world->time,
        .has_own_date = world->has_own_date,
        .date = arming_date(world),
        .last_batch = world->last_batch,
        .run = buffer_text(&world->run),
        .previous_run = buffer_text(&world->previous_run),
        .epoch = world->epoch,
        .edits_version = world->edits_version,
        .edit_stamps = buffer_text(&world->edit_stamps),
        .edit_changes = world->edit_changes,
        .revision = world->revision,
        .entity_count = world->held.entities,
        .zones = &world->in_force,
        .refusals = &world->refusals,
        .engine = world->engine,
        .world = world,
    };
}

bool query_world(const struct engine *engine, const char *name, struct world_view *view)
{
    static const struct refusals none;
    const struct world *world = map_find(&engine->worlds, text_of(name));
    if (world && world->in_force.file != engine->no_zones) {
        view_world(world, view);
        return true;
    }
    *view = (struct world_view){0};
    const struct zone_file *file =
        world ? NULL : engine->options.zones_for(engine->options.context, name);
    if (!file)
        return false;
    *view = (struct world_view){.name = name,
                                .date = engine->date,
                                .zones = &view->unedited,
                                .refusals = &none,
                                .engine = engine};
    world_zones_init(&view->unedited, file);
    return true;
}

bool query_next_world(const struct engine *engine, struct world_view *view)
{
    const struct link *link = view->world ? view->world->in_engine.next : engine->all_worlds.next;
    if (link == &engine->all_worlds)
        return false;
    view_world(CONTAINER_OF(link, struct world, in_engine), view);
    return true;
}

static struct entity_view view_entity(const struct entity *entity)
{
    return (struct entity_view){
        .id = entity_id(entity),
        .faction = intern_text(entity->faction),
        .kind = intern_text(entity->kind),
        .label = intern_repaired(entity->label),
        .pos = entity->pos,
        .pos_count = entity->has_height ? 3 : 2,
        .heading = isfinite(entity->heading) ? entity->heading : 0,
        .reported = entity->reported,
        .entity = entity,
    };
}

bool query_entity(const struct world_view *world, struct text id, struct entity_view *view)
{
    const struct entity *entity = world->world ? map_find(&world->world->entities, id) : NULL;
    if (!entity || entity->is_new)
        return false;
    *view = view_entity(entity);
    return true;
}

bool query_next_entity(const struct world_view *world, struct entity_view *view)
{
    if (!world->world)
        return false;
    const struct link *list = &world->world->by_report;
    const struct link *link = view->entity ? view->entity->by_report.next : list->next;
    /* A paused step may have added some that have no position yet. */
    while (link != list && entity_by_report(link)->is_new)
        link = link->next;
    if (link != list)
        *view = view_entity(entity_by_report(link));
    return link != list;
}

static struct zone_view view_zone(const struct world_view *world, const struct zone *zone,
                                  const struct zone_state *state)
{
    struct zone_view view = {.zone = zone, .placement = PLACEMENT_FIXED, .state = state};
    view.is_placed =
        zone->follow && world->world && follow_placement(world->world, zone, &view.placement);
    if (!state) {
        view.is_armed = zone->schedule ? schedule_holds(zone->schedule, world->date) : zone->armed;
        return view;
    }
    view.is_armed = state->is_armed;
    view.episode = state->episode;
    view.is_breached = state->is_breached;
    view.intruders = state->intruders;
    view.intruders_inside = state->intruders_inside;
    view.control = state->control;
    view.capturer = intern_text(state->capturer);
    if (state->control == CONTROL_CAPTURING)
        view.capture_seconds = world->time - state->capture_since;
    return view;
}

struct zone_view query_zone(const struct world_view *world, const struct zone *zone)
{
    return view_zone(world, zone, world->world ? zone_state_find(world->world, zone) : NULL);
}

bool query_next_active_zone(const struct world_view *world, struct zone_view *view)
{
    if (!world->world)
        return false;
    const struct link *list = &world->world->all_zone_states;
    const struct link *link = view->state ? view->state->in_world.next : list->next;
    if (link == list)
        return false;
    const struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_world);
    *view = view_zone(world, state->zone, state);
    return true;
}

struct value query_counts(const struct zone_view *zone, struct arena *arena)
{
    struct value map = value_new_map(arena);
    if (!zone->state)
        return map;
    struct faction_counts counts = faction_counts_of(zone->state, false);
    for (size_t i = 0; i < counts.list.count; i++)
        value_put_pair(&map, value_of_text(counts.list.items[i].faction),
                       value_of_natural(counts.list.items[i].count));
    free(counts.list.items);
    return map;
}

static struct presence_view view_presence(const struct presence *presence)
{
    return (struct presence_view){
        .entity = view_entity(presence->entity),
        .zone = presence->state->zone,
        .level = presence->level,
        .relation = presence->relation,
        .is_intruder = presence->role == ROLE_INTRUDER,
        .presence = presence,
    };
}

bool query_next_in_zone(const struct zone_view *zone, struct presence_view *view)
{
    if (!zone->state)
        return false;
    const struct link *lists = zone->state->present;
    size_t role = view->presence ? view->presence->role : ROLE_INTRUDER;
    const struct link *link =
        view->presence ? view->presence->in_zone_state.next : lists[role].next;
    while (link == &lists[role]) {
        if (role-- == 0)
            return false;
        link = lists[role].next;
    }
    *view = view_presence(presence_in_zone(link));
    return true;
}

bool query_next_of_entity(const struct entity_view *entity, struct presence_view *view)
{
    const struct link *list = &entity->entity->presences;
    const struct link *link = view->presence ? view->presence->in_entity.next : list->next;
    if (link != list)
        *view = view_presence(presence_of_entity(link));
    return link != list;
}
