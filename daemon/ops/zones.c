/* The `zones` op: a world's zones and factions in the zone file's form, and lines to draw them. */
#include "daemon/ops/drawing.h"
#include "daemon/ops/view.h"

static struct value shown_zones(const struct call *call, const struct layout *layout)
{
    struct index_hits all = {0};
    layout_list(layout, &all);
    struct value zones = value_new_list(call->arena, all.found.count);
    zones.count = 0;
    for (size_t i = 0; i < all.found.count; i++)
        if (view_shows_zone(call, all.found.items[i]))
            zones.items[zones.count++] = zone_to_value(all.found.items[i], call->arena);
    free(all.found.items);
    return zones;
}

static void pack_factions(struct call *call, const struct layout *layout)
{
    struct relation_edit *edits = arena_take(call->arena, layout->relations.count, sizeof *edits);
    size_t count = 0;
    LIST_EACH(link, &layout->all_relations) {
        const struct relation_override *edit = OWNER_OF(link, struct relation_override, in_layout);
        edits[count++] = (struct relation_edit){edit->owner, edit->faction, edit->current};
    }
    struct value views = factions_to_value(layout->file->factions, edits, count, call->arena);
    struct pack_open map = pack_open_map(pack_key(&call->reply, "factions"));
    for (size_t i = 0; i < views.count; i++) {
        struct text owner = value_text(&views.items[2 * i]);
        if (text_is(owner, "*") || filter_passes(call->filter, FILTER_OWNERS, owner)) {
            pack_text(pack_item(&map), owner);
            pack_value(map.out, &views.items[2 * i + 1]);
        }
    }
    pack_close(&map);
}

/* How the zones in force differ from the file's, and which are as the file's only by their edits.
 */
static void pack_edited(struct call *call, const struct layout *layout)
{
    struct value pinned = value_new_list(call->arena, layout->zones.count);
    pinned.count = 0;
    struct pack_open map = pack_open_map(pack_key(&call->reply, "edited"));
    LIST_EACH(link, &layout->all_zones) {
        const char *id = OWNER_OF(link, struct zone_override, in_layout)->id;
        const struct zone *filed = map_find(&layout->file->by_id, text_of(id));
        const struct zone *zone = layout_zone(layout, id);
        if (zone == filed || !view_shows_zone(call, zone ? zone : filed))
            continue;
        if (!zone || !filed)
            pack_string(pack_key(&map, id), zone ? "added" : "deleted");
        else if (!zone_equal(zone, filed))
            pack_string(pack_key(&map, id), "changed");
        else
            pinned.items[pinned.count++] = value_of_text(text_of(id));
    }
    pack_close(&map);
    pack_value(pack_key(&call->reply, "pinned"), &pinned);
}

static bool list_zones(struct call *call, const struct world *world)
{
    struct text style = value_text(value_find(call->request, "outline"));
    bool wants_outline = text_is(style, "round") || text_is(style, "mitred");
    if (!wants_outline && !request_flag(call->request, "outline", &wants_outline, &call->refusal))
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "outline must be true, false, \"round\" or \"mitred\"");
    if (wants_outline && !drawing_require_turn(call))
        return false;
    const struct layout *layout = &world->layout;
    struct value zones = shown_zones(call, layout);
    pack_string(pack_key(&call->reply, "up"), layout->file->context.up == UP_Y ? "y" : "z");
    pack_real(pack_key(&call->reply, "max_speed"), layout->file->max_speed);
    pack_real(pack_key(&call->reply, "timeout"), layout->file->timeout);
    pack_factions(call, layout);
    pack_value(pack_key(&call->reply, "zones"), &zones);
    pack_edited(call, layout);
    enum band_style band = text_is(style, "mitred") ? BAND_MITRED : BAND_ROUND;
    return !wants_outline || drawing_start(call, &zones, band);
}

bool op_zones(struct call *call)
{
    return view_world(call, list_zones);
}
