/* The ops that give what is in force as a whole: `zones.export` as a zone file, and `map` as a
 * digest that tells a viewer when to look again. */
#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/ops/view.h"
#include "daemon/web/page.h"
#include "lib/config/zone_write.h"

enum { DOCUMENT_PAIRS = 5 };

static struct value visible_factions(const struct call *call, const struct layout *layout)
{
    size_t count = 0;
    struct relation_edit *edits = arena_take(call->arena, layout->relations.count, sizeof *edits);
    LIST_EACH(link, &layout->all_relations) {
        const struct relation_override *each = OWNER_OF(link, struct relation_override, in_layout);
        edits[count++] = (struct relation_edit){each->owner, each->faction, each->current};
    }
    struct value all = factions_to_value(layout->file->factions, edits, count, call->arena);
    struct value kept = {.type = VALUE_MAP, .items = all.items};
    for (const struct value *pair = all.items; pair < all.items + 2 * (size_t)all.count; pair += 2)
        if (text_is(value_text(pair), "*") ||
            filter_passes(call->filter, FILTER_OWNERS, value_text(pair)))
            memmove(&kept.items[2 * (size_t)kept.count++], pair, 2 * sizeof *pair);
    return kept;
}

/* A zone file of those among `candidates` that the call may see. Frees the candidates. */
static struct value document_of(const struct call *call, const struct layout *layout,
                                struct index_hits candidates)
{
    struct value zones = value_new_list(call->arena, candidates.found.count);
    zones.count = 0;
    for (size_t i = 0; i < candidates.found.count; i++)
        if (view_shows_zone(call, candidates.found.items[i]))
            zones.items[zones.count++] = zone_to_value(candidates.found.items[i], call->arena);
    free(candidates.found.items);

    const struct zone_file *file = layout->file;
    struct value document = value_new_map(call->arena, DOCUMENT_PAIRS);
    document.count = 0;
    value_put(&document, "up", value_of_text(text_of(file->context.up == UP_Y ? "y" : "z")));
    value_put(&document, "max_speed", value_of_real(file->max_speed));
    value_put(&document, "timeout", value_of_real(file->timeout));
    value_put(&document, "factions", visible_factions(call, layout));
    value_put(&document, "zones", zones);
    return document;
}

static bool export_zones(struct call *call, const struct world *world)
{
    struct index_hits all = {0};
    layout_list(&world->layout, &all);
    struct value document = document_of(call, &world->layout, all);
    struct buffer text = {0};
    zone_write_document(&text, &document);
    pack_text(pack_key(&call->reply, "text"), buffer_text(&text));
    buffer_free(&text);
    return true;
}

bool op_zones_export(struct call *call)
{
    return view_world(call, export_zones);
}

/* The file's own digest and the edits are enough, and cheap. But they would tell a token bounded
 * to owners when other owners' zones change, so its digest is of just what it sees. */
static uint64_t revision_of(const struct call *call, const struct layout *layout)
{
    struct buffer bytes = {0};
    struct index_hits zones = {0};
    if (access_has_owner_bounds(call->access)) {
        layout_list(layout, &zones);
    } else {
        pack_natural(&bytes, layout->file->digest);
        LIST_EACH(link, &layout->all_zones) {
            const struct zone_override *edit = OWNER_OF(link, struct zone_override, in_layout);
            pack_string(&bytes, edit->id);
            pack_bool(&bytes, edit->current.hides_file);
            pack_value(&bytes, &edit->current.fields);
        }
    }
    struct value document = document_of(call, layout, zones);
    pack_value(&bytes, &document);
    uint64_t revision = XXH3_64bits(bytes.data, bytes.size);
    buffer_free(&bytes);
    return revision;
}

static bool describe_map(struct call *call, const struct world *world)
{
    char digits[sizeof(uint64_t) * 2 + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, revision_of(call, &world->layout));
    pack_string(pack_key(&call->reply, "revision"), digits);
    struct page_background background;
    if (page_find_background(call->server->settings, call->world, &background)) {
        struct point corners[] = {background.bounds.min, background.bounds.max};
        struct value bounds = zone_ring_to_value(
            (struct ring){.points = corners, .count = COUNT_OF(corners)}, call->arena);
        pack_value(pack_key(&call->reply, "background"), &bounds);
    }
    return true;
}

bool op_map(struct call *call)
{
    return view_world(call, describe_map);
}
