#include "daemon/ops/zone_document.h"

#include <stdlib.h>

#include "lib/engine/edits/zones_view.h"

static struct value shown_factions(const struct world_zones *in_force, const struct filter *filter,
                                   struct arena *arena)
{
    struct value all = world_zones_factions(in_force, arena);
    struct value shown = value_new_map(arena);
    for (const struct value *pair = all.items; pair < all.items + 2 * (size_t)all.count; pair += 2)
        if (text_is(value_text(pair), "*") ||
            filter_passes(filter, FILTER_OWNERS, value_text(pair)))
            value_put_pair(&shown, pair[0], pair[1]);
    return shown;
}

struct value zone_document(const struct world_zones *in_force, const struct filter *filter,
                           struct arena *arena)
{
    struct index_hits all = {0};
    world_zones_list(in_force, &all);
    struct value zones = value_new_list(arena, all.found.count);
    zones.count = 0;
    for (size_t i = 0; i < all.found.count; i++)
        if (filter_passes_zone(filter, all.found.items[i]))
            zones.items[zones.count++] = zone_to_value(all.found.items[i], arena);
    free(all.found.items);
    struct value document = value_new_map(arena);
    zone_file_put_settings(in_force->file, &document, arena);
    value_put(&document, "factions", shown_factions(in_force, filter, arena));
    value_put(&document, "zones", zones);
    return document;
}
