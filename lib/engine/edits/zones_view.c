#include "lib/engine/edits/zones_view.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/engine/edits/edit_record.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/patched_zone.h"

struct value world_zones_factions(const struct world_zones *in_force, struct arena *arena)
{
    return relations_to_value(world_zones_relations(in_force), arena);
}

uint64_t world_zones_digest(const struct world_zones *in_force)
{
    return in_force->file->digest + in_force->digest;
}

bool world_zones_next_edited(const struct world_zones *in_force, struct edited_zone *edited)
{
    const struct link *all = &in_force->all[OVERRIDE_ZONE];
    const struct link *place = (edited->place ? edited->place : all)->next;
    if (place == all)
        return false;
    const struct override *override = override_at(place);
    *edited = (struct edited_zone){override->name, map_find(&in_force->file->by_id, override->key),
                                   world_zones_zone(in_force, override->name), place};
    return true;
}

static void add_name(struct map *names, const char *name)
{
    if (name && !map_find(names, text_of(name)))
        map_add(names, name);
}

void world_zones_add_edited_factions(const struct world_zones *in_force, struct map *names)
{
    LIST_EACH(link, &in_force->all[OVERRIDE_ZONE]) {
        const struct zone *zone = override_at(link)->zone;
        add_name(names, zone ? zone->owner : NULL);
        for (size_t i = 0; zone && zone->capture && i < zone->capture->by.count; i++)
            add_name(names, zone->capture->by.names[i]);
    }
    LIST_EACH(link, &in_force->all[OVERRIDE_RELATION]) {
        const struct override *override = override_at(link);
        if (override->layers.effective) {
            add_name(names, override->name);
            add_name(names, edit_key_second(override->key).data);
        }
    }
}

static bool has_enemy(const struct world_zones *in_force, const struct zone *zone)
{
    return zone && (zone->deny.count ||
                    relations_have_enemy(world_zones_relations(in_force), text_of(zone->owner)));
}

bool world_zones_lack_enemies(const struct world_zones *in_force)
{
    bool has_zones = false;
    for (size_t i = 0; i < in_force->file->zone_count; i++) {
        const struct zone *zone = world_zones_zone(in_force, in_force->file->zones[i]->id);
        if (has_enemy(in_force, zone))
            return false;
        has_zones |= zone != NULL;
    }
    for (struct edited_zone each = {0}; world_zones_next_edited(in_force, &each);) {
        if (has_enemy(in_force, each.zone))
            return false;
        has_zones |= each.zone != NULL;
    }
    return has_zones;
}

struct text world_zones_version(const struct world_zones *in_force, const char *id,
                                struct arena *arena)
{
    const struct zone *zone = world_zones_zone(in_force, id);
    if (!zone)
        return (struct text){0};
    const struct override *override = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(id));
    char digits[2 * sizeof(uint64_t) + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64,
             zone_digest(zone) + (override ? override->digest : 0));
    return arena_copy(arena, text_of(digits));
}

struct value world_zones_zone_edits(const struct world_zones *in_force, const char *id,
                                    struct arena *arena)
{
    const struct override *override = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(id));
    return override ? edit_record_layers_value(&override->layers, arena) : value_new_map(arena);
}

struct value world_zones_lasting_zone(const struct world_zones *in_force, const char *id,
                                      struct arena *arena)
{
    const struct override *override = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(id));
    if (!override || override->layers.effective == override->layers.lasting ||
        !patched_zone_exists(in_force->file, id, override->layers.lasting))
        return (struct value){0};
    struct zone *zone = patched_zone_build(
        &(struct zone_recipe){.file = in_force->file, .id = id, .patch = override->layers.lasting});
    if (!zone)
        return (struct value){0};
    struct value borrowed = zone_to_value(zone, arena), value = value_copy(&borrowed, arena);
    zone_free(zone);
    return value;
}

static struct value relation_value(const struct patch *patch)
{
    return value_of_text(text_of(patch ? relation_name(patch_relation(patch)) : "file"));
}

struct value world_zones_relation_edits(const struct world_zones *in_force, struct arena *arena)
{
    struct value list = value_new_list(arena, in_force->overrides[OVERRIDE_RELATION].count);
    list.count = 0;
    LIST_EACH(link, &in_force->all[OVERRIDE_RELATION]) {
        const struct override *override = override_at(link);
        const struct layers *layers = &override->layers;
        if (!layers->lasting && !layers->effective)
            continue;
        struct value *map = &list.items[list.count++];
        *map = value_new_map(arena);
        value_put(map, "owner", value_of_text(edit_key_first(override->key)));
        value_put(map, "faction", value_of_text(edit_key_second(override->key)));
        if (layers->lasting)
            value_put(map, "lasting", relation_value(layers->lasting));
        if (layers->effective != layers->lasting)
            value_put(map, "transient", relation_value(layers->effective));
    }
    return list;
}

struct world_zones *world_zones_snapshot(const struct world_zones *in_force)
{
    struct world_zones *copy = memory_new(1, sizeof *copy);
    world_zones_init(copy, zone_file_share(in_force->file));
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &in_force->all[kind]) {
            const struct override *original = override_at(link);
            struct override *override = world_zones_override(copy, kind, original->key);
            if (kind == OVERRIDE_RELATION) {
                world_zones_set_layers(copy, override, layers_copy(&original->layers));
                continue;
            }
            override->layers = layers_copy(&original->layers);
            override->digest = original->digest;
            override->zone = zone_share(original->zone);
        }
    }
    copy->digest = in_force->digest;
    return copy;
}

void world_zones_snapshot_free(struct world_zones *snapshot)
{
    struct zone_file *file = (struct zone_file *)snapshot->file;
    world_zones_free(snapshot);
    zone_file_free(file);
    free(snapshot);
}
