/* The `zone.check` op: what `zone.set` would make of a zone, and its lines. */
#include "lib/engine/edits/edit_dry_run.h"

#include "daemon/ops/outline_job.h"
#include "daemon/ops/prepare_shapes_job.h"

static void pack_problems(struct buffer *out, const struct problems *problems, bool errors)
{
    struct pack_open lines = pack_open_list(out);
    for (size_t i = 0; i < problems->kept.count; i++)
        if (problems->kept.items[i].is_error == errors)
            pack_string(pack_item(&lines), problems->kept.items[i].line);
    pack_close(&lines);
}

static bool check(struct call *call)
{
    struct world_view world;
    if (!call_view_world(call, &world) || !outline_job_require_room(call))
        return false;
    const struct value *map = value_find(call->request, "zone");
    if (!value_is(map, VALUE_MAP))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "zone must be a map");
    struct problems problems = {0};
    struct zone *zone = edit_check_prepared_zone(world.zones, map, call->shapes, &problems);
    if (zone)
        edit_check_warn(world.zones, zone, &problems);
    pack_problems(pack_key(&call->reply, "errors"), &problems, true);
    pack_problems(pack_key(&call->reply, "warnings"), &problems, false);
    problems_free(&problems);
    if (!zone)
        return true;
    struct value checked = zone_to_value(zone, call->arena);
    pack_value(pack_key(&call->reply, "zone"), &checked);
    bool is_started = outline_job_start(call, &checked, BAND_ROUND);
    zone_free(zone);
    return is_started;
}

const struct op op_zone_check = {
    .name = "zone.check",
    .prepare = shape_job_prepare,
    .run = check,
    .effect = OP_READ,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("zone"),
    .has_world = true,
};
