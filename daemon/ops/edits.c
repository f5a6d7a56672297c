/* The ops that change zones and relations. proto/edit_request.h reads and makes each edit. */
#include "daemon/ops/prepare_shapes_job.h"
#include "daemon/recorder/recorder.h"
#include "daemon/util/log.h"
#include "lib/engine/edits/edit_dry_run.h"
#include "lib/engine/edits/zones_view.h"
#include "proto/edit_request.h"

static bool apply(struct call *call)
{
    struct edit_options options = call_edit_options(call);
    struct recorder *recorder = call_is_dry_run(call) ? NULL : call->ops->recorder;
    if (recorder)
        recorder_begin_step(recorder, call->world, options.now, call->ops->clock->step_ms);
    bool is_done = edit_request_apply(call->engine, call->op->name, call->world, call->request,
                                      options, call->arena, &call->refusal);
    if (recorder && is_done)
        recorder_add_edit(recorder, call->op->name, call->request, options.by);
    else if (recorder)
        recorder_cancel_step(recorder);
    return is_done;
}

static void finish_edit(struct call *call)
{
    if (call->has_paused)
        recorder_end_pause(call->ops->recorder, call->world, NULL);
    call_reply_edit(call, ENGINE_OK);
}

/* `zone` is an id, or a map that has one. */
static const char *id_of(const struct value *zone, struct arena *arena)
{
    const struct value *id = value_is(zone, VALUE_MAP) ? value_find(zone, "id") : zone;
    return arena_copy(arena, value_name(id, arena)).data;
}

/* So that a client that uses `expect` can make its next edit without asking again. */
static void pack_versions(struct call *call, const struct world_zones *in_force)
{
    const struct value *one = value_find(call->request, "zone");
    const struct value *many = value_find(call->request, "zones");
    struct pack_open map = pack_open_map(pack_key(&call->reply, "versions"));
    for (size_t i = 0; i < (value_is_given(one) ? 1 : value_length(many)); i++) {
        const char *id = id_of(value_is_given(one) ? one : &many->items[i], call->arena);
        pack_text(pack_key(&map, id), world_zones_version(in_force, id, call->arena));
    }
    pack_close(&map);
}

/* A base that is given to a faction with no enemies would otherwise fall silent unnoticed. */
static void warn_of_owner(const struct call *call, const struct world_zones *in_force)
{
    const struct value *edit = value_find(call->request, "zone");
    if (!value_is_given(value_find(edit, "owner")))
        return;
    const struct zone *zone = world_zones_zone(in_force, id_of(edit, call->arena));
    struct problems problems = {0};
    if (zone)
        edit_check_warn(in_force, zone, &problems);
    for (size_t i = 0; zone && i < problems.kept.count; i++)
        log_warn("world \"%s\": zone \"%s\": %s", call->world, zone->id,
                 problems.kept.items[i].line);
    problems_free(&problems);
}

static void finish_zone_edit(struct call *call)
{
    struct world_view world;
    finish_edit(call);
    if (!query_world(call->engine, call->world, &world))
        return;
    warn_of_owner(call, world.zones);
    if (value_is_given(value_find(call->request, "expect")))
        pack_versions(call, world.zones);
}

static void finish_relation_edit(struct call *call)
{
    const struct value *expect = value_find(call->request, "expect");
    struct world_view world;
    finish_edit(call);
    if (!value_is_given(expect) || !query_world(call->engine, call->world, &world))
        return;
    struct value edits = edit_request_relation_edits(world.zones, expect, call->arena);
    pack_value(pack_key(&call->reply, "relation_edits"), &edits);
}

static bool reset(struct call *call)
{
    bool all_edits = false;
    return request_flag(call->request, "edits", &all_edits, &call->refusal) &&
           call_require(call, all_edits ? RIGHT_EDIT : RIGHT_SEND) && apply(call);
}

const struct op op_zone_set = {
    .name = "zone.set",
    .prepare = shape_job_prepare,
    .run = apply,
    .finish = finish_zone_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("zone", "zones", "transient", "run", "expect"),
    .has_world = true,
};

const struct op op_zone_delete = {
    .name = "zone.delete",
    .run = apply,
    .finish = finish_zone_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("zone", "transient", "run", "expect"),
    .has_world = true,
    .is_removal = true,
};

const struct op op_zone_revert = {
    .name = "zone.revert",
    .run = apply,
    .finish = finish_zone_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("zone", "transient", "run", "expect"),
    .has_world = true,
    .is_removal = true,
};

const struct op op_zone_restore = {
    .name = "zone.restore",
    .run = apply,
    .finish = finish_zone_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("zone", "edits", "expect"),
    .has_world = true,
};

const struct op op_relation_set = {
    .name = "relation.set",
    .run = apply,
    .finish = finish_relation_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("owner", "faction", "relation", "relations", "mutual", "transient", "run",
                    "expect"),
    .has_world = true,
};

const struct op op_relation_revert = {
    .name = "relation.revert",
    .run = apply,
    .finish = finish_relation_edit,
    .effect = OP_EDIT,
    .right = RIGHT_EDIT,
    .keys = OP_KEYS("owner", "faction", "relations", "mutual", "transient", "run", "expect"),
    .has_world = true,
    .is_removal = true,
};

const struct op op_reset = {
    .name = "reset",
    .run = reset,
    .finish = finish_edit,
    .effect = OP_RESET,
    .keys = OP_KEYS("edits"),
    .has_world = true,
};
