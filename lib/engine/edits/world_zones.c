#include "lib/engine/edits/world_zones.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/patched_zone.h"

/* With its part of the tables, and a relation's entry in `edited_factions`. */
enum { OVERRIDE_BYTES = 320 };

static struct text override_key(const void *override)
{
    return ((const struct override *) override)->key;
}

void world_zones_init(struct world_zones *in_force, const struct zone_file *file)
{
    *in_force = (struct world_zones){
        .file = file, .following.key_of = zone_key, .next_order = ZONE_FILE_ZONES_MAX};
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        in_force->overrides[kind].key_of = override_key;
        list_init(&in_force->all[kind]);
    }
    list_init(&in_force->late);
    value_table_init(&in_force->values);
}

static void free_override(struct override *override)
{
    edit_charge_clear(&override->charge);
    layers_free(&override->layers);
    zone_free(override->zone);
    free(override);
}

void world_zones_free(struct world_zones *in_force)
{
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &in_force->all[kind])
            free_override(override_at(link));
        map_free(&in_force->overrides[kind]);
    }
    factions_free(in_force->edited_factions);
    map_free(&in_force->following);
    index_free(in_force->index);
    value_table_free(&in_force->values);
}

/* The override that stands in for the file's zone `id`, if any does. */
static const struct override *override_in_force(const struct world_zones *in_force, const char *id)
{
    const struct override *override = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(id));
    return override && (override->zone || patch_hides_file(override->layers.effective)) ? override
                                                                                        : NULL;
}

const struct zone *world_zones_zone(const struct world_zones *in_force, const char *id)
{
    const struct override *override = override_in_force(in_force, id);
    return override ? override->zone : map_find(&in_force->file->by_id, text_of(id));
}

void world_zones_list(const struct world_zones *in_force, struct index_hits *zones)
{
    for (size_t i = 0; i < in_force->file->zone_count; i++) {
        const struct zone *zone = in_force->file->zones[i];
        const struct override *override = override_in_force(in_force, zone->id);
        if (!override || override->zone)
            *ARRAY_ADD(&zones->found) = override ? override->zone : zone;
    }
    LIST_EACH(link, &in_force->all[OVERRIDE_ZONE]) {
        const struct override *override = override_at(link);
        if (override->zone && !map_find(&in_force->file->by_id, override->key))
            *ARRAY_ADD(&zones->found) = override->zone;
    }
}

static int compare_order(const void *first, const void *second)
{
    const struct zone *a = *(const void *const *)first, *b = *(const void *const *)second;
    return (a->order > b->order) - (a->order < b->order);
}

void world_zones_list_following(const struct world_zones *in_force, struct index_hits *zones)
{
    size_t start = zones->found.count, cursor = 0;
    for (size_t i = 0; i < in_force->file->following.count; i++)
        if (!override_in_force(in_force, in_force->file->following.items[i]->id))
            *ARRAY_ADD(&zones->found) = in_force->file->following.items[i];
    for (const struct zone *zone; (zone = map_next(&in_force->following, &cursor));)
        *ARRAY_ADD(&zones->found) = zone;
    if (in_force->following.count)
        qsort(zones->found.items + start, zones->found.count - start, sizeof *zones->found.items,
              compare_order);
}

double world_zones_search(const struct world_zones *in_force, const struct kernel *kernel,
                          struct point from, struct point to, double radius,
                          struct index_hits *hits)
{
    size_t kept = hits->found.count;
    double clearance = index_search(in_force->file->index, kernel, from, to, radius, hits);
    if (in_force->overrides[OVERRIDE_ZONE].count == 0)
        return clearance;
    for (size_t i = kept; i < hits->found.count; i++)
        if (!override_in_force(in_force, ((const struct zone *)hits->found.items[i])->id))
            hits->found.items[kept++] = hits->found.items[i];
    hits->found.count = kept;
    if (!in_force->index)
        return clearance;
    return fmin(clearance, index_search(in_force->index, kernel, from, to, radius, hits));
}

enum relation world_zones_relation(const struct world_zones *in_force, const struct zone *zone,
                                   struct text entity, struct text faction)
{
    if (name_set_has(&zone->allow, entity))
        return RELATION_FRIENDLY;
    if (name_set_has(&zone->deny, entity))
        return RELATION_ENEMY;
    return relations_find(world_zones_relations(in_force), text_of(zone->owner), faction);
}

struct override *world_zones_override(struct world_zones *in_force, enum override_kind kind,
                                      struct text key)
{
    struct override *override = map_find(&in_force->overrides[kind], key);
    if (override)
        return override;
    override = memory_new(1, sizeof *override + key.size + 1);
    override->key = (struct text){memcpy(override->name, key.data, key.size), key.size};
    override->kind = kind;
    override->order = in_force->next_order++;
    list_init(&override->in_late);
    list_insert(&in_force->all[kind], &override->in_world);
    map_add(&in_force->overrides[kind], override);
    return override;
}

static uint64_t digest_with(uint64_t digest, const struct patch *patch)
{
    return patch ? XXH3_64bits_withSeed(patch->packed, patch->size, digest + 1 + patch->base)
                 : XXH3_64bits_withSeed(NULL, 0, digest);
}

void world_zones_set_layers(struct world_zones *in_force, struct override *override,
                            struct layers layers)
{
    layers_free(&override->layers);
    override->layers = layers;
    in_force->digest -= override->digest;
    override->digest = 0;
    if (layers.lasting || layers.effective)
        override->digest = digest_with(
            digest_with(XXH3_64bits(override->key.data, override->key.size), layers.lasting),
            layers.effective);
    in_force->digest += override->digest;
    list_remove(&override->in_late);
    if (layers_have_late(&layers))
        list_insert(&in_force->late, &override->in_late);
    if (override->kind != OVERRIDE_RELATION)
        return;
    if (!in_force->edited_factions)
        in_force->edited_factions = factions_new();
    factions_set(in_force->edited_factions,
                 (struct relation_edit){edit_key_first(override->key),
                                        edit_key_second(override->key),
                                        patch_relation(layers.effective)});
}

struct zone *world_zones_install(struct world_zones *in_force, struct override *override,
                                 struct zone *zone)
{
    struct zone *old = override->zone;
    if (old && zone_is_indexed(old) && !in_force->is_index_put_off)
        index_remove(in_force->index, (struct index_entry){zone_reach(old), old});
    if (old && old->enabled && old->follow)
        map_remove(&in_force->following, old);
    zone_usage_count(&in_force->usage, old, -1);
    zone_usage_count(&in_force->usage, zone, 1);
    override->zone = zone;
    if (!zone)
        return old;
    const struct zone *base = map_find(&in_force->file->by_id, override->key);
    zone->order = base ? base->order : override->order;
    if (!in_force->index && !in_force->is_index_put_off)
        in_force->index = index_new(NULL, 0);
    if (zone_is_indexed(zone) && !in_force->is_index_put_off)
        index_add(in_force->index, (struct index_entry){zone_reach(zone), zone});
    if (zone->enabled && zone->follow)
        map_add(&in_force->following, zone);
    return old;
}

void world_zones_begin_changes(struct world_zones *in_force, size_t count)
{
    /* Building an index costs about a tenth of adding to it, for each zone. */
    in_force->is_index_put_off =
        count >= 8 && count >= in_force->overrides[OVERRIDE_ZONE].count / 10;
}

void world_zones_end_changes(struct world_zones *in_force)
{
    if (!in_force->is_index_put_off)
        return;
    struct index_entry *entries =
        memory_new(in_force->overrides[OVERRIDE_ZONE].count, sizeof *entries);
    size_t count = 0;
    LIST_EACH(link, &in_force->all[OVERRIDE_ZONE]) {
        const struct zone *zone = override_at(link)->zone;
        if (zone && zone_is_indexed(zone))
            entries[count++] = (struct index_entry){zone_reach(zone), zone};
    }
    index_free(in_force->index);
    in_force->index = index_new(entries, count);
    in_force->is_index_put_off = false;
    free(entries);
}

void world_zones_move_to_end(struct world_zones *in_force, struct override *override)
{
    list_move(&in_force->all[override->kind], &override->in_world);
    if (override->zone && override->zone->order == override->order)
        override->zone->order = in_force->next_order;
    override->order = in_force->next_order++;
}

size_t world_zones_override_bytes(const struct world_zones *in_force, struct text key,
                                  const struct layers *layers, const struct zone *zone)
{
    if (layers_are_empty(layers))
        return 0;
    return OVERRIDE_BYTES + 2 * key.size + layers_bytes(layers) +
           patched_zone_bytes(zone, zone ? map_find(&in_force->file->by_id, key) : NULL);
}

void world_zones_settle(struct world_zones *in_force, struct override *override,
                        struct edit_budget *budget, struct text by)
{
    size_t bytes =
        world_zones_override_bytes(in_force, override->key, &override->layers, override->zone);
    if (bytes) {
        edit_charge_set(&override->charge, budget, by, bytes);
        return;
    }
    map_remove(&in_force->overrides[override->kind], override);
    list_remove(&override->in_world);
    free_override(override);
}

uint64_t world_zones_file_digest(const struct zone_file *file, enum override_kind kind,
                                 struct text key)
{
    if (kind == OVERRIDE_ZONE)
        return zone_digest(map_find(&file->by_id, key));
    struct text owner = edit_key_first(key), faction = edit_key_second(key);
    return (RELATION_ENEMY + 1) * factions_listed(file->factions, owner, faction) +
           factions_relation(file->factions, owner, faction);
}
