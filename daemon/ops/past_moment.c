/* The `past` op: a world's entities, zones and alarms at a recorded moment. */
#include "daemon/ops/entities.h"
#include "daemon/ops/outline_job.h"
#include "daemon/ops/recording_job.h"
#include "daemon/ops/zone_document.h"
#include "lib/engine/edits/zones_view.h"

static void pack_world(struct recording_job *job)
{
    uint64_t limit = ENTITIES_LISTED_MAX;
    bool wants_shapes = true;
    struct world_view world;
    if (!request_natural(&job->request, "limit", &limit, &job->refusal) ||
        !request_flag(&job->request, "shapes", &wants_shapes, &job->refusal) ||
        !recording_job_view(job, &world))
        return;
    char revision[sizeof "0123456789abcdef"];
    snprintf(revision, sizeof revision, "%016jx", (uintmax_t)world_zones_digest(world.zones));
    pack_string(pack_key(&job->reply, "revision"), revision);
    entities_pack(&job->reply, &world, job->filter, limit);

    struct zone_states_query query = {.filter = job->filter, .idle_room = ZONE_STATES_IDLE_MAX};
    struct pack_open state = pack_open_map(pack_key(&job->reply, "state"));
    pack_zone_states(&state, &world, &query, &(struct zone_states_cursor){0});
    pack_close(&state);

    struct value document =
        wants_shapes ? zone_document(world.zones, job->filter, &job->arena) : (struct value){0};
    for (size_t i = 0; i < document.count; i++) {
        pack_value(pack_item(&job->reply), &document.items[2 * i]);
        pack_value(job->reply.out, &document.items[2 * i + 1]);
    }
    if (wants_shapes && value_is_true(value_find(&job->request, "outline")))
        job->result = value_copy(value_find(&document, "zones"), &job->arena);
}

static void draw_outlines(struct call *call, struct recording_job *job)
{
    if (value_is_given(&job->result) && outline_job_require_room(call))
        outline_job_start(call, &job->result, BAND_ROUND);
}

static bool tell_of_past(struct call *call)
{
    uint64_t at = UINT64_MAX;
    if (!recording_read_at(call, &at))
        return false;
    if (at == UINT64_MAX)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "give `at`, in Unix milliseconds");
    return recording_job_start(call, at, pack_world, draw_outlines);
}

const struct op op_past = {
    .name = "past",
    .run = tell_of_past,
    .effect = OP_HISTORY,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("at", "limit", "shapes", "outline"),
    .has_world = true,
    .has_filters = true,
};
