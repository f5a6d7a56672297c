#include "daemon/ops/prepare_shapes_job.h"

#include "lib/engine/edits/prepare_shapes.h"
#include "lib/engine/edits/zones_view.h"
#include "proto/edit_request.h"

/* An edit with more points than this has its shapes made on a worker. */
enum { POINTS_ON_LOOP_MAX = 2000, POINTS_A_ZONE = 16 };

struct shape_job {
    struct job job;
    struct call *call;
    const struct value *zones;
    size_t count;
    enum up up;
    struct world_zones *snapshot; /* NULL where the zones are only checked */
};

static void make_shapes(struct job *base)
{
    struct shape_job *job = CONTAINER_OF(base, struct shape_job, job);
    job->call->shapes = prepared_shapes_new(job->zones, job->count, job->up);
    if (job->snapshot)
        prepared_shapes_stage(job->call->shapes, job->zones, job->snapshot);
}

static void on_shapes_made(struct job *base)
{
    struct call *call = CONTAINER_OF(base, struct shape_job, job)->call;
    call->resume(call);
}

static bool is_large(const struct value *zones, size_t count)
{
    size_t points = 0;
    for (size_t i = 0; i < count && points <= POINTS_ON_LOOP_MAX; i++) {
        const struct value *holes = value_find(&zones[i], "holes");
        points += POINTS_A_ZONE + value_length(value_find(&zones[i], "polygon"));
        for (size_t hole = 0; hole < value_length(holes); hole++)
            points += value_length(&holes->items[hole]);
    }
    return points > POINTS_ON_LOOP_MAX;
}

bool shape_job_prepare(struct call *call)
{
    struct shape_job draft = {.job = {.run = make_shapes, .done = on_shapes_made}, .call = call};
    struct world_view world;
    if (!edit_request_zones(call->request, &draft.zones, &draft.count) ||
        !is_large(draft.zones, draft.count) || !query_world(call->engine, call->world, &world))
        return false;
    draft.up = world.zones->file->context.up;
    draft.snapshot = call->op->effect == OP_EDIT ? world_zones_snapshot(world.zones) : NULL;
    call_keep_request(call);
    call_begin_job(call);
    struct shape_job *job = arena_take(call->arena, 1, sizeof *job);
    *job = draft;
    worker_submit(call->ops->edit_worker, &job->job);
    return true;
}
