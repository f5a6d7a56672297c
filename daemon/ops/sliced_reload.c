#include "daemon/ops/sliced_reload.h"

#include "daemon/recorder/recorder.h"

void sliced_reload_begin(struct op_context *ops, struct problems *problems)
{
    ops->reload_problems = problems;
    ops->reads.reloads++;
    ops->reads.is_held = true;
    engine_reload_begin(ops->engine);
}

/* Returns the engine's `now`. */
static double begin_slice(struct op_context *ops)
{
    double now = step_clock_now(ops->clock);
    recorder_begin_all(ops->recorder, now, ops->clock->step_ms);
    ops->reload_problems->file = NULL;
    return now;
}

static void end_slice(struct op_context *ops)
{
    recorder_end_reload(ops->recorder);
    slices_wake(&ops->slices);
}

bool sliced_reload_go_on(struct op_context *ops)
{
    double now = begin_slice(ops);
    /* Without storage, a paused step that it waits for might never go on. */
    bool is_at_once = ops->is_stopping || ops->journal->failure;
    if (is_at_once)
        engine_reload(ops->engine, now, ops->reload_problems);
    bool is_over = is_at_once || engine_reload_more(ops->engine, now, ops->reload_problems);
    end_slice(ops);
    if (is_over) {
        ops->reload_problems = NULL;
        ops->reads.is_held = false;
        read_queue_wake(&ops->reads);
    }
    return is_over;
}

bool sliced_reload_is_due(const struct op_context *ops, const char *world)
{
    return ops->reload_problems && engine_is_reload_due(ops->engine, world);
}

void sliced_reload_catch_up(struct op_context *ops, const char *world)
{
    if (!sliced_reload_is_due(ops, world))
        return;
    engine_reload_world(ops->engine, world, begin_slice(ops), ops->reload_problems);
    end_slice(ops);
}
