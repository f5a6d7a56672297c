#include "lib/engine/preview.h"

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
