#include "lib/engine/layout.h"

#include <math.h>
#include <stdlib.h>

static struct text zone_override_key(const void *override)
{
    return text_of(((const struct zone_override *) override)->id);
}

static struct text relation_override_key(const void *item)
{
    const struct relation_override *override = item;
    return (struct text){override->key, override->owner.size + 1 + override->faction.size};
}

void layout_init(struct layout *layout, const struct zone_file *file)
{
    *layout = (struct layout){
        .file = file,
        .zones.key_of = zone_override_key,
        .relations.key_of = relation_override_key,
        .next_order = ZONE_FILE_ZONES_MAX,
    };
    list_init(&layout->all_zones);
    list_init(&layout->all_relations);
}

void layout_free(struct layout *layout)
{
    LIST_EACH(link, &layout->all_zones) {
        struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        patch_free(&override->current);
        patch_free(&override->lasting);
        patch_free(&override->fresh);
        zone_free(override->zone);
        free(override);
    }
    LIST_EACH(link, &layout->all_relations)
        free(OWNER_OF(link, struct relation_override, in_layout));
    map_free(&layout->zones);
    map_free(&layout->relations);
    index_free(layout->index);
}

/* The override that stands in for the file's zone `id`, if any does. */
static const struct zone_override *override_in_force(const struct layout *layout, const char *id)
{
    const struct zone_override *override = map_find(&layout->zones, text_of(id));
    return override && (override->zone || override->current.hides_file) ? override : NULL;
}

const struct zone *layout_zone(const struct layout *layout, const char *id)
{
    const struct zone_override *override = override_in_force(layout, id);
    return override ? override->zone : map_find(&layout->file->by_id, text_of(id));
}

void layout_list(const struct layout *layout, struct index_hits *zones)
{
    for (size_t i = 0; i < layout->file->zone_count; i++) {
        const struct zone *zone = layout->file->zones[i];
        const struct zone_override *override = override_in_force(layout, zone->id);
        if (!override || override->zone)
            *ARRAY_ADD(&zones->found) = override ? override->zone : zone;
    }
    LIST_EACH(link, &layout->all_zones) {
        const struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        if (override->zone && override->zone->order == override->order)
            *ARRAY_ADD(&zones->found) = override->zone;
    }
}

double layout_search(const struct layout *layout, const struct kernel *kernel, struct point from,
                     struct point to, double radius, struct index_hits *hits)
{
    size_t kept = hits->found.count;
    double clearance = index_search(layout->file->index, kernel, from, to, radius, hits);
    if (layout->zones.count == 0)
        return clearance;
    for (size_t i = kept; i < hits->found.count; i++)
        if (!override_in_force(layout, ((const struct zone *)hits->found.items[i])->id))
            hits->found.items[kept++] = hits->found.items[i];
    hits->found.count = kept;
    if (!layout->index)
        return clearance;
    return fmin(clearance, index_search(layout->index, kernel, from, to, radius, hits));
}

static struct relation_override *find_relation(const struct layout *layout, struct text owner,
                                               struct text faction)
{
    if (layout->relations.count == 0)
        return NULL;
    char key[2 * TEXT_NAME_MAX + 1];
    memcpy(key, owner.data, owner.size);
    key[owner.size] = '\0';
    memcpy(key + owner.size + 1, faction.data, faction.size);
    return map_find(&layout->relations, (struct text){key, owner.size + 1 + faction.size});
}

static enum relation listed(const struct layout *layout, struct text owner, struct text faction)
{
    if (owner.size == 0 || faction.size == 0)
        return RELATION_UNSTATED;
    const struct relation_override *override = find_relation(layout, owner, faction);
    return override ? override->current : factions_listed(layout->file->factions, owner, faction);
}

enum relation layout_relation(const struct layout *layout, const struct zone *zone,
                              struct text entity, struct text faction)
{
    if (map_find(&zone->allow.lookup, entity))
        return RELATION_FRIENDLY;
    struct text owner = text_of(zone->owner);
    enum relation relation = listed(layout, owner, faction);
    if (!relation && faction.size && text_equal(owner, faction))
        relation = RELATION_FRIENDLY;
    if (!relation)
        relation = listed(layout, TEXT("*"), faction);
    if (!relation && owner.size)
        relation = factions_others(layout->file->factions, owner);
    if (!relation)
        relation = factions_others(layout->file->factions, TEXT("*"));
    return relation ? relation : RELATION_NEUTRAL;
}

struct zone_override *layout_override_zone(struct layout *layout, struct text id)
{
    struct zone_override *override = map_find(&layout->zones, id);
    if (override)
        return override;
    override = memory_new(1, sizeof *override + id.size + 1);
    memcpy(override->id, id.data, id.size);
    override->order = layout->next_order++;
    list_insert(&layout->all_zones, &override->in_layout);
    map_add(&layout->zones, override);
    return override;
}

struct relation_override *layout_override_relation(struct layout *layout, struct text owner,
                                                   struct text faction)
{
    struct relation_override *override = find_relation(layout, owner, faction);
    if (override)
        return override;
    override = memory_new(1, sizeof *override + owner.size + faction.size + 2);
    override->owner = (struct text){memcpy(override->key, owner.data, owner.size), owner.size};
    override->faction = (struct text){
        memcpy(override->key + owner.size + 1, faction.data, faction.size), faction.size};
    list_insert(&layout->all_relations, &override->in_layout);
    map_add(&layout->relations, override);
    return override;
}

void layout_tidy_zone(struct layout *layout, struct zone_override *override)
{
    if (!patch_is_empty(&override->current) || !patch_is_empty(&override->lasting))
        return;
    map_remove(&layout->zones, override);
    list_remove(&override->in_layout);
    free(override);
}

void layout_tidy_relation(struct layout *layout, struct relation_override *override)
{
    if (override->current != RELATION_UNSTATED)
        return;
    map_remove(&layout->relations, override);
    list_remove(&override->in_layout);
    free(override);
}

struct zone *layout_install(struct layout *layout, struct zone_override *override,
                            struct zone *zone)
{
    struct zone *old = override->zone;
    if (old && old->enabled)
        index_remove(layout->index, (struct index_entry){zone_reach(old), old});
    override->zone = zone;
    if (!zone)
        return old;
    const struct zone *base = map_find(&layout->file->by_id, text_of(override->id));
    zone->order = base ? base->order : override->order;
    if (!layout->index)
        layout->index = index_new(NULL, 0);
    if (zone->enabled)
        index_add(layout->index, (struct index_entry){zone_reach(zone), zone});
    return old;
}
