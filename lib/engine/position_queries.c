/* The queries that look for zones around a position, and for why nothing fires. */
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/faction_counts.h"
#include "lib/engine/presence_level.h"
#include "lib/engine/query.h"

enum { SAMPLED_ENTITIES = 1000 };

static int compare_locations(const void *a, const void *b)
{
    const struct zone *first = ((const struct location *)a)->zone;
    const struct zone *second = ((const struct location *)b)->zone;
    if (first->priority != second->priority)
        return first->priority > second->priority ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

static void locate(const struct world_view *view, const double pos[3], bool has_height, enum up up,
                   struct locations *locations)
{
    const struct kernel *kernel = view->engine->options.kernel;
    struct point at = ground_of(pos, has_height, up);
    struct index_hits hits = {0};
    world_zones_search(view->zones, kernel, at, at, LEVEL_SLACK, &hits);
    world_zones_list_following(view->zones, &hits);
    for (size_t i = 0; i < hits.found.count; i++) {
        const struct zone *zone = hits.found.items[i];
        struct zone_view state = query_zone(view, zone);
        if (zone->follow && !state.is_placed)
            continue;
        struct zone_test test =
            level_of_newcomer(zone, placement_local(&state.placement, at),
                              height_of(pos, has_height, up) - state.placement.height, kernel);
        if (test.level != LEVEL_OUTSIDE)
            *ARRAY_ADD(&locations->found) = (struct location){.zone = zone,
                                                              .level = test.level,
                                                              .distance = test.distance.high,
                                                              .is_armed = state.is_armed};
    }
    free(hits.found.items);
}

void query_zones_at(const struct world_view *view, const double pos[3], bool has_height,
                    struct text faction, struct locations *locations)
{
    locate(view, pos, has_height, view->zones->file->context.up, locations);
    struct location *found = locations->found.items;
    for (size_t i = 0; i < locations->found.count; i++)
        found[i].relation = world_zones_relation(view->zones, found[i].zone, TEXT(""), faction);
    if (found)
        qsort(found, locations->found.count, sizeof *found, compare_locations);
}

/* Near is within twice a zone's own size, so that it means the same in any unit. */
static bool is_near_a_zone(const struct world *world, const struct entity *entity)
{
    const struct zone_file *file = world->in_force.file;
    double size = 0;
    if (file->zone_count)
        size = outline_disc(file->zones[0]->outline).radius + file->zones[0]->ring;
    struct point at = entity_ground(world, entity);
    struct index_hits hits = {0};
    world_zones_search(&world->in_force, world->engine->options.kernel, at, at, 2 * size, &hits);
    free(hits.found.items);
    return hits.found.count > 0 || entity->is_anchor;
}

/* How many fixed zones hold the position. */
static size_t count_holding(const struct world *world, const double pos[3], bool has_height,
                            enum up up)
{
    const struct kernel *kernel = world->engine->options.kernel;
    struct point at = ground_of(pos, has_height, up);
    struct index_hits hits = {0};
    world_zones_search(&world->in_force, kernel, at, at, LEVEL_SLACK, &hits);
    size_t count = 0;
    for (size_t i = 0; i < hits.found.count; i++)
        count += level_of_newcomer(hits.found.items[i], at, height_of(pos, has_height, up), kernel)
                     .level != LEVEL_OUTSIDE;
    free(hits.found.items);
    return count;
}

struct position_diagnosis query_diagnosis(const struct world_view *view)
{
    const struct world *world = view->world;
    struct position_diagnosis diagnosis = {.is_near = world && world->was_entered};
    if (!world || world->zone_states.count > 0)
        return diagnosis;
    enum up up = world->in_force.file->context.up;
    size_t sampled = 0;
    for (struct entity_view next = {0};
         sampled++ < SAMPLED_ENTITIES && query_next_entity(view, &next);) {
        const struct entity *entity = next.entity;
        struct point at = entity_ground(world, entity);
        diagnosis.out_of_height += count_holding(world, (double[3]){at.x, at.y}, false, up) > 0;
        if (world->was_entered)
            continue;
        diagnosis.is_near = diagnosis.is_near || is_near_a_zone(world, entity);
        diagnosis.other_up +=
            count_holding(world, entity->pos, entity->has_height, up == UP_Y ? UP_Z : UP_Y) > 0;
    }
    diagnosis.is_near &= diagnosis.other_up == 0;
    return diagnosis;
}

struct value query_unnamed_factions(const struct world_view *view, struct arena *arena)
{
    const struct world *world = view->world;
    if (!world)
        return value_new_list(arena, 0);
    struct map in_edits = {.key_of = map_string_key};
    world_zones_add_edited_factions(view->zones, &in_edits);
    struct text *names = arena_take(arena, world->factions.count, sizeof *names);
    size_t count = 0;
    size_t cursor = 0;
    for (const struct interned *name; (name = map_next(&world->factions, &cursor));)
        if (!zone_file_covers_faction(view->zones->file, intern_text(name)) &&
            !map_find(&in_edits, intern_text(name)))
            names[count++] = intern_text(name);
    map_free(&in_edits);
    qsort(names, count, sizeof *names, faction_compare);
    struct value unnamed = value_new_list(arena, count);
    for (size_t i = 0; i < count; i++)
        unnamed.items[i] = value_of_text(names[i]);
    return unnamed;
}
