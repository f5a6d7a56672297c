/* A zone's state, and the zones at a place. */
#include <math.h>
#include <stdlib.h>

#include "lib/api/convert_structs.h"
#include "lib/api/engine.h"
#include "lib/engine/query.h"

/* The question's arguments may be parts of the last answer, so that goes only now. */
static void keep_answer(struct picket_engine *engine, struct arena answer)
{
    arena_free(&engine->answer_arena);
    engine->answer_arena = answer;
}

static const char *copy(struct arena *arena, const char *string)
{
    return arena_copy(arena, text_of(string)).data;
}

static void fill_counts(struct picket_zone_state *state, const struct zone_view *view,
                        struct arena *arena)
{
    struct value map = query_counts(view, arena);
    struct picket_count *counts = arena_take(arena, map.count, sizeof *counts);
    for (size_t i = 0; i < map.count; i++) {
        struct text faction = value_text(&map.items[2 * i]);
        counts[i] = (struct picket_count){faction.size ? arena_copy(arena, faction).data : "",
                                          map.items[2 * i + 1].natural};
    }
    state->counts = map.count ? counts : NULL;
    state->count_count = map.count;
}

enum picket_engine_status picket_engine_zone_state(struct picket_engine *engine, const char *id,
                                                   const struct picket_zone_state **answer)
{
    if (!answer)
        return PICKET_ENGINE_BAD_ARGUMENT;
    *answer = NULL;
    enum picket_engine_status status = api_begin_call(engine, id != NULL);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct world_view world;
    query_world(engine->rules, API_WORLD, &world);
    const struct zone *zone = world_zones_zone(world.zones, id);
    if (!zone)
        return PICKET_ENGINE_UNKNOWN_ZONE;
    struct zone_view view = query_zone(&world, zone);
    struct arena arena = {0};
    struct picket_zone_state *state = arena_take(&arena, 1, sizeof *state);
    *state = (struct picket_zone_state){
        .size = sizeof *state,
        .zone = copy(&arena, zone->id),
        .name = copy(&arena, zone->name),
        .owner = copy(&arena, zone->owner),
        .state = view.is_breached ? "breach"
                 : view.episode   ? "alarm"
                                  : "clear",
        .episode = view.episode,
        .intruders = view.intruders,
        .inside = view.intruders_inside,
        .enabled = zone->enabled,
        .armed = view.is_armed,
        .control = zone->capture ? control_name(view.control) : NULL,
        .capturer = arena_copy(&arena, view.capturer).data,
        .capture_seconds = view.capture_seconds,
    };
    fill_counts(state, &view, &arena);
    keep_answer(engine, arena);
    *answer = state;
    return PICKET_ENGINE_OK;
}

static const struct picket_location *translate_location(const struct location *found,
                                                        struct arena *arena)
{
    const struct zone *zone = found->zone;
    struct picket_location *location = arena_take(arena, 1, sizeof *location);
    *location = (struct picket_location){
        .size = sizeof *location,
        .zone = copy(arena, zone->id),
        .name = copy(arena, zone->name),
        .owner = copy(arena, zone->owner),
        .level = level_name(found->level),
        .relation = relation_name(found->relation),
        .distance = found->distance,
        .priority = zone->priority,
        .armed = found->is_armed,
        .meta = translate_meta(zone, arena),
        .meta_count = zone->meta_count,
    };
    return location;
}

static bool is_valid_place(const struct picket_row *where)
{
    bool is_valid = where != NULL;
    for (size_t i = 0; is_valid && i < (where->marks & PICKET_ROW_NO_HEIGHT ? 2 : 3); i++)
        is_valid = fabs(where->pos[i]) <= COORDINATE_MAX;
    return is_valid;
}

enum picket_engine_status picket_engine_locate(struct picket_engine *engine,
                                               const struct picket_row *where,
                                               const struct picket_location *const **answer,
                                               size_t *count)
{
    if (!answer || !count)
        return PICKET_ENGINE_BAD_ARGUMENT;
    *count = 0;
    enum picket_engine_status status = api_begin_call(engine, is_valid_place(where));
    if (status != PICKET_ENGINE_OK)
        return status;
    struct world_view world;
    struct locations locations = {0};
    query_world(engine->rules, API_WORLD, &world);
    query_zones_at(&world, where->pos, !(where->marks & PICKET_ROW_NO_HEIGHT),
                   text_of(where->faction), &locations);
    struct arena arena = {0};
    const struct picket_location **list = arena_take(&arena, locations.found.count, sizeof *list);
    for (size_t i = 0; i < locations.found.count; i++)
        list[i] = translate_location(&locations.found.items[i], &arena);
    free(locations.found.items);
    keep_answer(engine, arena);
    *answer = list;
    *count = locations.found.count;
    return PICKET_ENGINE_OK;
}
