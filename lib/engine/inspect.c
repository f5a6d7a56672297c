#include "lib/engine/inspect.h"

#include "lib/engine/level.h"

enum { SAMPLED_ENTITIES = 1000 };

static int compare_locations(const void *a, const void *b)
{
    uint64_t first = ((const struct location *)a)->zone->order;
    uint64_t second = ((const struct location *)b)->zone->order;
    return (first > second) - (first < second);
}

static void locate(const struct world *world, const double pos[3], bool has_height, enum up up,
                   struct locations *locations)
{
    const struct kernel *kernel = world->engine->options.kernel;
    struct path path = {.to = ground_of(pos, has_height, up),
                        .to_height = height_of(pos, has_height, up)};
    struct index_hits hits = {0};
    layout_search(&world->layout, kernel, path.to, path.to, LEVEL_SLACK, &hits);
    for (size_t i = 0; i < hits.found.count; i++) {
        const struct zone *zone = hits.found.items[i];
        double distance = outline_distance(zone->outline, kernel, path.to);
        struct sighting sighting = {.zone = zone, .distance = {distance, distance}};
        level_judge(&sighting, &path, kernel);
        if (sighting.level != LEVEL_OUTSIDE)
            *ARRAY_ADD(&locations->found) =
                (struct location){.zone = zone, .level = sighting.level, .distance = distance};
    }
    free(hits.found.items);
}

void inspect_locate(const struct world *world, const double pos[3], bool has_height,
                    struct text faction, struct locations *locations)
{
    locate(world, pos, has_height, world->layout.file->context.up, locations);
    struct location *found = locations->found.items;
    for (size_t i = 0; i < locations->found.count; i++)
        found[i].relation = layout_relation(&world->layout, found[i].zone, TEXT(""), faction);
    if (found)
        qsort(found, locations->found.count, sizeof *found, compare_locations);
}

/* Near is within twice a zone's own size, so that it means the same in any unit. */
static bool is_near_a_zone(const struct world *world, const struct entity *entity)
{
    const struct zone_file *file = world->layout.file;
    double size = 0;
    if (file->zone_count)
        size = outline_disc(file->zones[0]->outline).radius + file->zones[0]->ring;
    struct point at = ground_of(entity->pos, entity->has_height, file->context.up);
    struct index_hits hits = {0};
    layout_search(&world->layout, world->engine->options.kernel, at, at, 2 * size, &hits);
    free(hits.found.items);
    return hits.found.count > 0;
}

struct nearness inspect_nearness(const struct world *world)
{
    struct nearness nearness = {.is_near = world->was_entered};
    struct locations locations = {0};
    size_t sampled = 0;
    enum up up = world->layout.file->context.up;
    LIST_EACH(link, &world->by_report) {
        if (world->posts.count > 0 || sampled++ == SAMPLED_ENTITIES)
            break;
        const struct entity *entity = OWNER_OF(link, struct entity, by_report);
        struct point ground = ground_of(entity->pos, entity->has_height, up);
        locations.found.count = 0;
        locate(world, (double[3]){ground.x, ground.y}, false, up, &locations);
        nearness.out_of_height += locations.found.count > 0;
        if (world->was_entered)
            continue;
        nearness.is_near = nearness.is_near || is_near_a_zone(world, entity);
        locations.found.count = 0;
        locate(world, entity->pos, entity->has_height, up == UP_Y ? UP_Z : UP_Y, &locations);
        nearness.other_up += locations.found.count > 0;
    }
    free(locations.found.items);
    nearness.is_near &= nearness.other_up == 0;
    return nearness;
}

static void note_named(struct map *named, const char *faction)
{
    if (faction && !map_find(named, text_of(faction)))
        map_add(named, faction);
}

static int compare_texts(const void *a, const void *b)
{
    const struct value *first = a;
    const struct value *second = b;
    int order = memcmp(first->data, second->data,
                       first->count < second->count ? first->count : second->count);
    return order ? order : (int)first->count - (int)second->count;
}

struct value inspect_unknown_factions(const struct world *world, struct arena *arena)
{
    const struct layout *layout = &world->layout;
    struct map in_edits = {.key_of = map_string_key};
    LIST_EACH(link, &layout->all_zones) {
        const struct zone *zone = OWNER_OF(link, struct zone_override, in_layout)->zone;
        note_named(&in_edits, zone ? zone->owner : NULL);
    }
    LIST_EACH(link, &layout->all_relations) {
        note_named(&in_edits, OWNER_OF(link, struct relation_override, in_layout)->owner.data);
        note_named(&in_edits, OWNER_OF(link, struct relation_override, in_layout)->faction.data);
    }
    struct value unknown = value_new_list(arena, world->factions.count);
    unknown.count = 0;
    size_t cursor = 0;
    for (const struct name *name; (name = map_next(&world->factions, &cursor));)
        if (!map_find(&layout->file->named, name_text(name)) &&
            !map_find(&in_edits, name_text(name)))
            unknown.items[unknown.count++] = value_of_text(name_text(name));
    map_free(&in_edits);
    qsort(unknown.items, unknown.count, sizeof *unknown.items, compare_texts);
    return unknown;
}
