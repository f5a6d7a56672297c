#include "daemon/ops/zones_reply_job.h"

#include "daemon/ops/pack_zone_states.h"
#include "lib/engine/edits/zones_view.h"

/* More than this many points, or zones and relations that count for as many, go to the worker. */
enum { POINTS_ON_LOOP_MAX = 50000, POINTS_A_ZONE = 25, POINTS_A_RELATION = 5, JOBS_MAX = 32 };

struct world_job {
    struct job job;
    struct call *call;
    world_job_reader *read;
    bool (*then)(struct call *call);
    struct world_zones *snapshot;
};

static bool is_large(const struct world_zones *in_force, const struct filter *filter)
{
    size_t points = POINTS_A_RELATION * in_force->overrides[OVERRIDE_RELATION].count;
    struct index_hits zones = {0};
    world_zones_list(in_force, &zones);
    for (size_t i = 0; i < zones.found.count && points <= POINTS_ON_LOOP_MAX; i++) {
        const struct zone *zone = zones.found.items[i];
        if (!filter_passes_zone(filter, zone))
            continue;
        size_t count = 0;
        const struct ring *rings = outline_rings(zone->outline, &count);
        points += POINTS_A_ZONE;
        for (size_t ring = 0; zone->shape.form == ZONE_POLYGON && ring < count; ring++)
            points += rings[ring].count;
    }
    free(zones.found.items);
    return points > POINTS_ON_LOOP_MAX;
}

static void read_snapshot(struct job *base)
{
    struct world_job *job = CONTAINER_OF(base, struct world_job, job);
    if (!job->call->ops->is_stopping)
        job->read(job->call, job->snapshot);
    world_zones_snapshot_free(job->snapshot);
}

static void on_read(struct job *base)
{
    struct world_job job = *CONTAINER_OF(base, struct world_job, job);
    struct call *call = job.call;
    call->ops->world_job_count--;
    call->is_deferred = false;
    if (!call_end_job(call))
        return;
    if (call->refusal.code == CODE_OK && call_require_running(call) &&
        call_require_room(call, call->bytes.size) && job.then)
        job.then(call);
    if (!call->is_deferred)
        call_finish(call);
}

bool world_job_start(struct call *call, world_job_reader *read, bool (*then)(struct call *call))
{
    struct op_context *ops = call->ops;
    struct world_view world;
    if (!call_view_world(call, &world))
        return false;
    if (!is_large(world.zones, call->filter))
        return read(call, world.zones) && (!then || then(call));
    if (ops->world_job_count == JOBS_MAX || buffer_budget_is_full(&ops->buffers))
        return refuse(&call->refusal, CODE_BUSY,
                      "too many large replies are being made; try again");
    call_keep_request(call);
    call_begin_job(call);
    struct world_job *job = arena_take(call->arena, 1, sizeof *job);
    *job = (struct world_job){.job = {.run = read_snapshot, .done = on_read},
                              .call = call,
                              .read = read,
                              .then = then,
                              .snapshot = world_zones_snapshot(world.zones)};
    ops->world_job_count++;
    worker_submit(ops->read_worker, &job->job);
    return true;
}
