/* The `zones.export` op: what is in force, as a zone file. */
#include "daemon/ops/pack_zone_states.h"
#include "daemon/ops/zones_reply_job.h"
#include "lib/engine/edits/zones_view.h"

static bool shows_zone(const void *filter, const struct zone *zone)
{
    return filter_passes_zone(filter, zone);
}

static bool shows_owner(const void *filter, struct text owner)
{
    return filter_passes(filter, FILTER_OWNERS, owner);
}

static bool write_file(struct call *call, const struct world_zones *in_force)
{
    struct export_options options = {
        .shows_zone = shows_zone, .shows_owner = shows_owner, .context = call->filter};
    if (!request_flag(call->request, "lasting", &options.lasting_only, &call->refusal))
        return false;
    struct buffer text = {0};
    struct problems problems = {0};
    bool is_done = world_zones_export(in_force, &options, &text, &problems) ||
                   refuse(&call->refusal, CODE_TOO_LARGE, "%s", problems_first_error(&problems));
    pack_text(pack_key(&call->reply, "text"), buffer_text(&text));
    problems_free(&problems);
    buffer_free(&text);
    return is_done;
}

static bool export_zones(struct call *call)
{
    return world_job_start(call, write_file, NULL);
}

const struct op op_zones_export = {
    .name = "zones.export",
    .run = export_zones,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("lasting"),
    .has_world = true,
    .has_filters = true,
};
