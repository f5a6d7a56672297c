#include "daemon/ops/pack_zone_states.h"

#include <stdlib.h>

#include "lib/config/schedule.h"

static void pack_presence(struct buffer *out, const struct presence_view *each)
{
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "entity"), each->entity.id);
    pack_text(pack_key(&map, "faction"), each->entity.faction);
    pack_string(pack_key(&map, "relation"), relation_name(each->relation));
    pack_string(pack_key(&map, "level"), level_name(each->level));
    if (each->entity.kind.data)
        pack_text(pack_key(&map, "kind"), each->entity.kind);
    if (each->entity.label.data)
        pack_text(pack_key(&map, "label"), each->entity.label);
    if (each->is_intruder)
        pack_bool(pack_key(&map, "intruder"), true);
    pack_close(&map);
}

static void pack_placement(struct buffer *out, const struct placement *placement)
{
    struct pack_open map = pack_open_map(out);
    pack_list(pack_key(&map, "pos"), 2);
    pack_real(out, placement->origin.x);
    pack_real(out, placement->origin.y);
    pack_real(pack_key(&map, "heading"), placement->heading);
    if (!isnan(placement->height))
        pack_real(pack_key(&map, "height"), placement->height);
    pack_close(&map);
}

static void pack_capture(struct buffer *out, const struct zone_view *view)
{
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "faction"), view->capturer);
    pack_real(pack_key(&map, "seconds"), view->zone->capture->seconds);
    pack_real(pack_key(&map, "elapsed"), view->capture_seconds);
    pack_close(&map);
}

static void pack_live_fields(struct pack_open *map, const struct zone_view *view, double date,
                             struct arena *scratch)
{
    const struct zone *zone = view->zone;
    struct value counts = query_counts(view, scratch);
    pack_value(pack_key(map, "counts"), &counts);
    arena_clear(scratch);
    pack_bool(pack_key(map, "armed"), view->is_armed);
    if (zone->schedule_name)
        pack_string(pack_key(map, "schedule"), zone->schedule_name);
    double turn = zone->schedule ? schedule_next_turn(zone->schedule, date) : INFINITY;
    if (isfinite(turn))
        pack_real(pack_key(map, "armed_changes_at"), turn);
    if (zone->capture)
        pack_string(pack_key(map, "control"), control_name(view->control));
    if (zone->capture && view->control == CONTROL_CAPTURING)
        pack_capture(pack_key(map, "capture"), view);
    if (zone->follow)
        pack_string(pack_key(map, "follow"), zone->follow);
    if (view->is_placed)
        pack_placement(pack_key(map, "placed"), &view->placement);
}

static bool shows_zone(const struct zone_view *view, const struct zone_states_query *query,
                       size_t bytes)
{
    return (view->episode || !(query->only_alarmed || zone_states_are_abridged(query, bytes))) &&
           query->other_bytes + bytes <= 2 * ZONE_STATES_DETAILED_BYTES_MAX &&
           filter_passes_zone(query->filter, view->zone);
}

static void pack_status(struct pack_open *map, const struct zone_view *view)
{
    const struct zone *zone = view->zone;
    pack_string(pack_key(map, "zone"), zone->id);
    pack_string(pack_key(map, "owner"), zone->owner);
    if (zone->name)
        pack_string(pack_key(map, "name"), zone->name);
    pack_string(pack_key(map, "status"), !view->episode      ? "clear"
                                         : view->is_breached ? "breach"
                                                             : "alarm");
    if (view->episode) {
        pack_natural(pack_key(map, "episode"), view->episode);
        pack_natural(pack_key(map, "intruders"), view->intruders);
        pack_natural(pack_key(map, "inside"), view->intruders_inside);
    }
}

/* Lists who is present, and closes the zone's map. Returns false if it has paused. */
static bool finish_zone(struct zone_states_cursor *cursor, const struct zone_states_query *query)
{
    struct pack_open *list = &cursor->present;
    while (list->out && !zone_states_are_abridged(query, list->out->size)) {
        if (sliced_read_pauses(query->read))
            return false;
        if (!query_next_in_zone(&cursor->zone, &cursor->presence))
            break;
        if (filter_passes(query->filter, FILTER_ENTITIES, cursor->presence.entity.id))
            pack_presence(pack_item(list), &cursor->presence);
    }
    if (list->out)
        pack_close(list);
    pack_close(&cursor->zone_map);
    cursor->zone_map = cursor->present = (struct pack_open){0};
    cursor->presence = (struct presence_view){0};
    return true;
}

static bool next_zone(struct zone_states_cursor *cursor, const struct world_view *world)
{
    if (!cursor->lists_idle)
        return query_next_active_zone(world, &cursor->zone);
    if (cursor->next == cursor->zones.found.count)
        return false;
    cursor->zone = query_zone(world, cursor->zones.found.items[cursor->next++]);
    return true;
}

/* Returns false if it has paused. */
static bool pack_zones(const struct world_view *world, const struct zone_states_query *query,
                       struct zone_states_cursor *cursor, struct arena *scratch)
{
    while ((!cursor->zone_map.out || finish_zone(cursor, query)) &&
           !sliced_read_pauses(query->read)) {
        if (!next_zone(cursor, world))
            return true;
        if (!shows_zone(&cursor->zone, query, cursor->list.out->size))
            continue;
        cursor->zone_map = pack_open_map(pack_item(&cursor->list));
        pack_status(&cursor->zone_map, &cursor->zone);
        pack_live_fields(&cursor->zone_map, &cursor->zone, world->date, scratch);
        if (!query->omits_present)
            cursor->present = pack_open_list(pack_key(&cursor->zone_map, "present"));
    }
    return false;
}

static void begin_zones(struct pack_open *map, const struct world_view *world,
                        struct zone_states_query *query, struct zone_states_cursor *cursor)
{
    size_t count = world_zones_count_max(world->zones);
    cursor->lists_idle = !query->only_alarmed && count <= query->idle_room;
    if (cursor->lists_idle) {
        query->idle_room -= count;
        world_zones_list(world->zones, &cursor->zones);
    } else if (!query->only_alarmed) {
        pack_bool(pack_key(map, "idle_zones_omitted"), true);
    }
    cursor->list = pack_open_list(pack_key(map, "zones"));
}

bool pack_zone_states(struct pack_open *map, const struct world_view *world,
                      struct zone_states_query *query, struct zone_states_cursor *cursor)
{
    if (!cursor->list.out)
        begin_zones(map, world, query, cursor);
    struct arena scratch = {0};
    bool is_done = pack_zones(world, query, cursor, &scratch);
    arena_free(&scratch);
    if (is_done) {
        pack_close(&cursor->list);
        zone_states_cursor_clear(cursor);
    }
    return is_done;
}

void zone_states_cursor_clear(struct zone_states_cursor *cursor)
{
    free(cursor->zones.found.items);
    *cursor = (struct zone_states_cursor){0};
}

void pack_zone_placements(struct pack_open *map, const struct world_view *world,
                          const struct filter *filter)
{
    struct index_hits zones = {0};
    world_zones_list_following(world->zones, &zones);
    struct pack_open placed = {0};
    for (size_t i = 0; i < zones.found.count; i++) {
        struct zone_view view = query_zone(world, zones.found.items[i]);
        if (!view.is_placed || !filter_passes_zone(filter, view.zone))
            continue;
        if (!placed.out)
            placed = pack_open_map(pack_key(map, "placed"));
        pack_placement(pack_key(&placed, view.zone->id), &view.placement);
    }
    if (placed.out)
        pack_close(&placed);
    free(zones.found.items);
}
