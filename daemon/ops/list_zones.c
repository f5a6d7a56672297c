/* The `zones` op: a world's zones and factions in the zone file's form, and lines to draw them. */
#include "daemon/ops/outline_job.h"
#include "daemon/ops/zone_document.h"
#include "daemon/ops/zones_reply_job.h"
#include "lib/engine/edits/zones_view.h"

/* A zone may have changed hands before it went, and its owner in the file must not learn of that.
 */
static bool shows_edited(const struct call *call, const struct edited_zone *edited)
{
    if (edited->zone)
        return filter_passes_zone(call->filter, edited->zone);
    return !call->has_owner_bounds && filter_passes_zone(call->filter, edited->filed);
}

/* How the zones in force differ from the file's, and which are as the file's only by their edits.
 */
static void pack_edited(struct call *call, const struct world_zones *in_force)
{
    struct buffer pinned = {0};
    size_t pinned_count = 0;
    struct pack_open map = pack_open_map(pack_key(&call->reply, "edited"));
    for (struct edited_zone each = {0}; world_zones_next_edited(in_force, &each);) {
        if (each.zone == each.filed || !shows_edited(call, &each))
            continue;
        if (!each.zone || !each.filed) {
            pack_string(pack_key(&map, each.id), each.zone ? "added" : "deleted");
        } else if (!zone_equal(each.zone, each.filed)) {
            pack_string(pack_key(&map, each.id), "changed");
        } else {
            pack_string(&pinned, each.id);
            pinned_count++;
        }
    }
    pack_close(&map);
    pack_list(pack_key(&call->reply, "pinned"), pinned_count);
    buffer_append_text(&call->bytes, buffer_text(&pinned));
    buffer_free(&pinned);
}

static void pack_versions(struct call *call, const struct world_zones *in_force,
                          const struct value *zones)
{
    struct arena scratch = {0};
    pack_map(pack_key(&call->reply, "versions"), zones->count);
    for (size_t i = 0; i < zones->count; i++) {
        struct text id = arena_copy(&scratch, value_text(value_find(&zones->items[i], "id")));
        pack_text(&call->bytes, id);
        pack_text(&call->bytes, world_zones_version(in_force, id.data, &scratch));
        arena_clear(&scratch);
    }
    arena_free(&scratch);
}

/* Edits tell of earlier and later owners too, so they are not for a token bounded to owners. */
static void pack_edits(struct call *call, const struct world_zones *in_force)
{
    struct pack_open map = pack_open_map(pack_key(&call->reply, "edits"));
    for (struct edited_zone each = {0}; world_zones_next_edited(in_force, &each);) {
        if (!filter_passes(call->filter, FILTER_ZONES, text_of(each.id)))
            continue;
        struct value edits = world_zones_zone_edits(in_force, each.id, call->arena);
        pack_value(pack_key(&map, each.id), &edits);
    }
    pack_close(&map);
    map = pack_open_map(pack_key(&call->reply, "lasting_zones"));
    for (struct edited_zone each = {0}; world_zones_next_edited(in_force, &each);) {
        if (!filter_passes(call->filter, FILTER_ZONES, text_of(each.id)))
            continue;
        struct value zone = world_zones_lasting_zone(in_force, each.id, call->arena);
        if (value_is_given(&zone))
            pack_value(pack_key(&map, each.id), &zone);
    }
    pack_close(&map);
    struct value relations = world_zones_relation_edits(in_force, call->arena);
    pack_value(pack_key(&call->reply, "relation_edits"), &relations);
}

struct zones_request {
    bool wants_edits, wants_outline;
    enum band_style style;
    struct value zones; /* to draw */
};

static bool read_zones(struct call *call, const struct world_zones *in_force)
{
    struct zones_request *request = call->step;
    struct value document = zone_document(in_force, call->filter, call->arena);
    for (size_t i = 0; i < document.count; i++) {
        pack_value(pack_item(&call->reply), &document.items[2 * i]);
        pack_value(&call->bytes, &document.items[2 * i + 1]);
    }
    if (!value_find(&document, "max_speed"))
        pack_nil(pack_key(&call->reply, "max_speed"));
    pack_edited(call, in_force);
    pack_versions(call, in_force, value_find(&document, "zones"));
    if (request->wants_edits && !call->has_owner_bounds)
        pack_edits(call, in_force);
    if (request->wants_outline)
        request->zones = value_copy(value_find(&document, "zones"), call->arena);
    return true;
}

static bool draw(struct call *call)
{
    const struct zones_request *request = call->step;
    return !request->wants_outline ||
           outline_job_adopt(call, &request->zones, call->arena, request->style);
}

static bool list_zones(struct call *call)
{
    struct zones_request *request = call->step = arena_take(call->arena, 1, sizeof *request);
    struct text style = value_text(value_find(call->request, "outline"));
    *request =
        (struct zones_request){.wants_outline = text_is(style, "round") || text_is(style, "mitred"),
                               .style = text_is(style, "mitred") ? BAND_MITRED : BAND_ROUND};
    if (!request->wants_outline &&
        !request_flag(call->request, "outline", &request->wants_outline, &call->refusal))
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "outline must be true, false, \"round\" or \"mitred\"");
    return request_flag(call->request, "edits", &request->wants_edits, &call->refusal) &&
           (!request->wants_outline || outline_job_require_room(call)) &&
           world_job_start(call, read_zones, draw);
}

const struct op op_zones = {
    .name = "zones",
    .run = list_zones,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("outline", "edits"),
    .has_world = true,
    .has_filters = true,
};
