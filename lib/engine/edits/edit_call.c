#include "lib/engine/edits/edit_call.h"

#include <math.h>

#include "lib/config/field.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/world.h"

/* An edit that comes sooner after a batch belongs to that batch's run. */
#define LATE_AFTER_SECONDS 1.0

static struct edit_timing timing_without_run(const struct world *world, double now)
{
    /* Whatever run first comes to a world that has none goes on with the edits in force. */
    if (!world->is_online && world->run.size == 0)
        return (struct edit_timing){.span = SPAN_THIS_RUN};
    if (!world->is_online || world->is_restored || world->in_force.was_reset_after_restart)
        return (struct edit_timing){.span = SPAN_LATE, .until = {NAN, INFINITY}};
    double silence = now - world->last_batch;
    if (silence < LATE_AFTER_SECONDS)
        return (struct edit_timing){.span = SPAN_THIS_RUN};
    return (struct edit_timing){.span = SPAN_LATE,
                                .until = {now + silence, world->engine->date + silence}};
}

bool edit_timing_of(const struct world *world, const struct edit_options *options,
                    struct edit_timing *timing)
{
    if (!options->transient)
        *timing = (struct edit_timing){.span = SPAN_LASTING};
    else if (options->run.size == 0)
        *timing = timing_without_run(world, options->now);
    else if (text_equal(options->run, buffer_text(&world->run)))
        *timing = (struct edit_timing){.span = SPAN_THIS_RUN};
    else
        *timing = (struct edit_timing){.span = SPAN_NAMED_RUN, .run = options->run};
    return timing->span != SPAN_NAMED_RUN ||
           !text_equal(options->run, buffer_text(&world->previous_run));
}

static enum engine_status check_version(const struct world_zones *in_force,
                                        const struct value *pair, struct arena *arena,
                                        struct problems *problems)
{
    const char *id = field_name(pair, "a key of expect", arena, problems);
    if (id && value_is_given(pair + 1) && pair[1].type != VALUE_TEXT)
        problems_error(problems, (struct place){0},
                       "expect must give zone \"%s\" its text from `versions`, or nil", id);
    if (!id || (value_is_given(pair + 1) && pair[1].type != VALUE_TEXT))
        return ENGINE_INVALID_ZONE;
    struct text version = world_zones_version(in_force, id, arena), expected = value_text(pair + 1);
    if (version.data && expected.data ? text_equal(version, expected)
                                      : version.data == expected.data)
        return ENGINE_OK;
    problems_error(problems, (struct place){0}, "zone \"%s\" %s", id,
                   !expected.data  ? "exists already"
                   : !version.data ? "has been deleted since it was read"
                                   : "has changed since it was read");
    return ENGINE_CONFLICT;
}

static enum engine_status check_expected(const struct world_zones *in_force,
                                         const struct value *expect, struct problems *problems)
{
    if (!value_is_given(expect) || field_is_empty(expect))
        return ENGINE_OK;
    if (expect->type != VALUE_MAP) {
        problems_error(problems, (struct place){0}, "expect must be a map from ids to versions");
        return ENGINE_INVALID_ZONE;
    }
    enum engine_status status = ENGINE_OK;
    struct arena arena = {0};
    struct map seen = {.key_of = map_string_key};
    for (size_t i = 0; status == ENGINE_OK && i < expect->count; i++) {
        /* A version costs as much as its zone is large, so each is worked out once. */
        struct text id = arena_copy(&arena, value_name(&expect->items[2 * i], &arena));
        if (id.data && map_find(&seen, id)) {
            problems_error(problems, (struct place){0}, "repeated key \"%s\" in expect", id.data);
            status = ENGINE_INVALID_ZONE;
        } else {
            status = check_version(in_force, &expect->items[2 * i], &arena, problems);
        }
        if (status == ENGINE_OK)
            map_add(&seen, id.data);
    }
    map_free(&seen);
    arena_free(&arena);
    return status;
}

enum engine_status edit_call_begin(struct edit_call *call, struct engine *engine, const char *world,
                                   const struct edit_options *options)
{
    *call = (struct edit_call){.options = *options, .world = world_acquire(engine, world)};
    if (!call->options.problems)
        call->options.problems = &call->unread;
    if (options->by && !text_is_name(text_of(options->by)))
        call->options.by = NULL;
    call->cost = (struct edit_cost){.budget = &engine->edit_budget,
                                    .by = text_of(call->options.by),
                                    .share_bytes = options->share_bytes};
    if (!call->world)
        return ENGINE_UNKNOWN_WORLD;
    if (!edit_timing_of(call->world, options, &call->timing))
        return ENGINE_STALE_RUN;
    return check_expected(&call->world->in_force, options->expect, call->options.problems);
}

enum engine_status edit_call_end(struct edit_call *call, enum engine_status status)
{
    if (call->world)
        world_release(call->world);
    problems_free(&call->unread);
    return status;
}

bool edit_call_may_remove(const struct edit_call *call)
{
    const struct world *world = call->world;
    if (world->was_online || world_zones_has_edits(&world->in_force) ||
        !edit_budget_is_overdrawn(call->cost.budget))
        return true;
    return problems_error(call->options.problems, (struct place){0},
                          "run-time edits are far over their limit, so a world that has never been "
                          "heard from cannot get its first");
}

void edits_set_budget(struct engine *engine, size_t bytes)
{
    engine->edit_budget.bytes_max = bytes;
}

size_t edits_bytes(const struct engine *engine)
{
    return engine->edit_budget.bytes;
}

size_t edits_bytes_by(const struct engine *engine, const char *by)
{
    return edit_budget_bytes_by(&engine->edit_budget, text_of(by));
}
