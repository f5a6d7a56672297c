#include "lib/engine/preview.h"

#include <strings.h>

static struct zone *build(const struct layout *layout, const char *id,
                          const struct zone_draft *draft, struct problems *problems)
{
    const struct zone_override *old = map_find(&layout->zones, text_of(id));
    const struct patch blank = {.hides_file = old && old->current.hides_file};
    struct patch patch =
        patch_merge(old && layout_zone(layout, id) ? &old->current : &blank, draft);
    struct zone *zone = patch_build(&patch, id, layout->file, problems);
    patch_free(&patch);
    return zone;
}

struct zone *preview_zone(const struct layout *layout, const struct value *map,
                          struct problems *problems)
{
    struct zone_draft draft = {0};
    if (!zone_draft_read(&draft, map, problems))
        return NULL;
    struct arena arena = {0};
    struct text id = arena_copy(&arena, zone_draft_id(&draft, &arena, problems));
    struct zone *zone = id.data ? build(layout, id.data, &draft, problems) : NULL;
    arena_free(&arena);
    return zone;
}

static bool is_enemy(const struct layout *layout, const struct zone *zone, struct text faction)
{
    return layout_relation(layout, zone, TEXT(""), faction) == RELATION_ENEMY;
}

static bool has_enemy(const struct layout *layout, const struct zone *zone)
{
    size_t cursor = 0;
    for (const char *name; (name = map_next(&layout->file->named, &cursor));)
        if (is_enemy(layout, zone, text_of(name)))
            return true;
    LIST_EACH(link, &layout->all_relations)
        if (is_enemy(layout, zone, OWNER_OF(link, struct relation_override, in_layout)->faction))
            return true;
    return is_enemy(layout, zone, (struct text){0});
}

void preview_warn(const struct layout *layout, const struct zone *zone, struct problems *problems)
{
    const struct map *named = &layout->file->named;
    size_t cursor = 0;
    bool is_unknown = zone->owner && !map_find(named, text_of(zone->owner));
    for (const char *name; is_unknown && (name = map_next(named, &cursor));)
        if (strcasecmp(name, zone->owner) == 0)
            problems_warn(problems, (struct place){0},
                          "owner \"%s\" differs only in case from \"%s\"", zone->owner, name);
    if (has_enemy(layout, zone))
        return;
    if (zone->owner)
        problems_warn(problems, (struct place){0},
                      "owner \"%s\" has no possible enemy, so this zone never alarms", zone->owner);
    else
        problems_warn(problems, (struct place){0}, "without an owner, this zone never alarms");
}
