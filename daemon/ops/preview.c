/* The `zone.check` op: what `zone.set` would make of a zone, and its lines. */
#include "lib/engine/preview.h"

#include "daemon/ops/view.h"
#include "lib/shape/band.h"

/* GEOS is slow, so the lines are worked out off the loop. */
struct preview {
    struct job job;
    struct call *call;
    struct zone *zone;
    struct arena arena;
    struct value edge, band;
};

static void trace(struct job *job)
{
    struct preview *preview = OWNER_OF(job, struct preview, job);
    preview->edge = band_zone_to_value(preview->zone, &preview->arena);
    preview->band = band_to_value(preview->zone, BAND_ROUND, &preview->arena);
}

static void on_traced(struct job *job)
{
    struct preview *preview = OWNER_OF(job, struct preview, job);
    struct call *call = preview->call;
    if (call_end_job(call)) {
        struct value zone = zone_to_value(preview->zone, &preview->arena);
        pack_value(pack_key(&call->reply, "zone"), &zone);
        pack_value(pack_key(&call->reply, "edge"), &preview->edge);
        pack_value(pack_key(&call->reply, "band"), &preview->band);
        call_finish(call);
    }
    zone_free(preview->zone);
    arena_free(&preview->arena);
    free(preview);
}

static void pack_problems(struct buffer *out, const struct problems *problems, bool errors)
{
    struct pack_open lines = pack_open_list(out);
    for (size_t i = 0; i < problems->kept.count; i++)
        if (problems->kept.items[i].is_error == errors)
            pack_string(pack_item(&lines), problems->kept.items[i].line);
    pack_close(&lines);
}

static bool check(struct call *call, const struct world *world)
{
    const struct value *map = value_find(call->request, "zone");
    if (!value_is(map, VALUE_MAP))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "zone must be a map");
    struct problems problems = {0};
    struct zone *zone = preview_zone(&world->layout, map, &problems);
    if (zone)
        preview_warn(&world->layout, zone, &problems);
    pack_problems(pack_key(&call->reply, "errors"), &problems, true);
    pack_problems(pack_key(&call->reply, "warnings"), &problems, false);
    problems_free(&problems);
    if (zone) {
        struct preview *preview = memory_new(1, sizeof *preview);
        *preview =
            (struct preview){.job = {.run = trace, .done = on_traced}, .call = call, .zone = zone};
        call_begin_job(call);
        worker_submit(call->server->draughtsman, &preview->job);
    }
    return true;
}

bool op_zone_check(struct call *call)
{
    return view_world(call, check);
}
