#include "daemon/ops/outline_job.h"

#include <stdlib.h>

#include "daemon/util/clock.h"
#include "daemon/util/log.h"

enum {
    JOBS_MAX = 64,
    /* Jobs may take this fraction of the buffers; batches need the rest. */
    BUFFER_SHARES = 4,
    /* About how much larger zones are as a tree than as msgpack. */
    TREE_GROWTH = 4,
};

static const double turn_seconds = 0.01;

struct outline_job {
    struct job job;
    struct call *call;
    enum band_style style;
    struct arena arena;
    struct value zones; /* a list */
    bool is_single;
    size_t drawn_count, charged_bytes;
    struct buffer outlines;
};

/* Builds a zone of just the fields that decide its lines; others may need the zone file. */
static struct zone *build_shape(const struct value *map, struct problems *problems)
{
    struct zone_fields fields = {0};
    zone_fields_read(&fields, map, problems);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (field != ZONE_ID && field != ZONE_RING && !zone_field_is_geometry(field))
            fields.fields[field] = NULL;
    return zone_build(&fields, &(struct zone_context){0}, problems);
}

/* A zone that cannot be drawn gets no lines. */
static void draw_zone(struct outline_job *job, const struct value *map, struct arena *arena)
{
    struct problems problems = {0};
    struct zone *zone = build_shape(map, &problems);
    if (!zone)
        log_warn("cannot draw a zone: %s", problems_first_error(&problems));
    struct value edge = zone ? band_zone_to_value(zone, arena) : value_new_list(arena, 0);
    struct value band = zone ? band_to_value(zone, job->style, arena) : edge;
    if (!job->is_single) {
        pack_map(&job->outlines, 3);
        pack_string(&job->outlines, "zone");
        pack_value(&job->outlines, value_find(map, "id"));
    }
    pack_string(&job->outlines, "edge");
    pack_value(&job->outlines, &edge);
    pack_string(&job->outlines, "band");
    pack_value(&job->outlines, &band);
    zone_free(zone);
    problems_free(&problems);
}

static void take_turn(struct job *base)
{
    struct outline_job *job = CONTAINER_OF(base, struct outline_job, job);
    struct arena arena = {0};
    double end = clock_seconds() + turn_seconds;
    while (job->drawn_count < job->zones.count && !job->call->ops->is_stopping) {
        draw_zone(job, &job->zones.items[job->drawn_count++], &arena);
        arena_clear(&arena);
        if (clock_seconds() > end)
            break;
    }
    arena_free(&arena);
}

static void charge(struct outline_job *job, size_t bytes)
{
    struct op_context *ops = job->call->ops;
    ops->outlines.bytes += bytes - job->charged_bytes;
    buffer_budget_charge(&ops->buffers, &job->charged_bytes, bytes);
}

static void submit(struct outline_job *job)
{
    charge(job, job->call->bytes.size * (1 + TREE_GROWTH) + job->outlines.size);
    worker_submit(job->call->ops->background_worker, &job->job);
}

static void on_turn_over(struct job *base)
{
    struct outline_job *job = CONTAINER_OF(base, struct outline_job, job);
    struct call *call = job->call;
    /* Only the memory of others can be a reason to refuse it. */
    charge(job, 0);
    bool is_wanted = call_require_running(call) && !call->is_abandoned &&
                     call_require_room(call, call->bytes.size + job->outlines.size);
    if (is_wanted && job->drawn_count < job->zones.count) {
        submit(job);
        return;
    }
    call->ops->outlines.count--;
    if (is_wanted) {
        if (job->is_single)
            call->reply.count += 2;
        else
            pack_list(pack_key(&call->reply, "outlines"), job->drawn_count);
        buffer_append_text(&call->bytes, buffer_text(&job->outlines));
    }
    buffer_free(&job->outlines);
    arena_free(&job->arena);
    free(job);
    if (call_end_job(call))
        call_finish(call);
}

bool outline_job_require_room(struct call *call)
{
    const struct op_context *ops = call->ops;
    return (ops->outlines.count < JOBS_MAX &&
            ops->outlines.bytes <= buffer_budget_limit(&ops->buffers) / BUFFER_SHARES) ||
           refuse(&call->refusal, CODE_BUSY, "too many outlines are being drawn; try again");
}

bool outline_job_adopt(struct call *call, const struct value *zones, struct arena *arena,
                       enum band_style style)
{
    if (!outline_job_require_room(call) || !call_require_room(call, call->bytes.size))
        return false;
    struct outline_job *job = memory_new(1, sizeof *job);
    *job = (struct outline_job){.job = {.run = take_turn, .done = on_turn_over},
                                .call = call,
                                .style = style,
                                .is_single = zones->type == VALUE_MAP};
    job->arena = *arena;
    *arena = (struct arena){0};
    job->zones = job->is_single ? value_new_list(&job->arena, 1) : *zones;
    if (job->is_single)
        job->zones.items[0] = *zones;
    call->ops->outlines.count++;
    call_begin_job(call);
    submit(job);
    return true;
}

bool outline_job_start(struct call *call, const struct value *zones, enum band_style style)
{
    struct arena arena = {0};
    struct value copy = value_copy(zones, &arena);
    bool is_started = outline_job_adopt(call, &copy, &arena, style);
    arena_free(&arena);
    return is_started;
}
