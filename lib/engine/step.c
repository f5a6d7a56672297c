/* One batch: its clock and its run, then the order of the rules. */
#include "lib/engine/edit.h"
#include "lib/engine/entity.h"
#include "lib/engine/rows.h"
#include "lib/engine/world.h"

static enum outcome check_clock(const struct world *world, const struct batch *batch)
{
    if (world->clock == WORLD_CLOCK_GAME && !batch->has_time)
        return OUTCOME_TIME_MISSING;
    if (world->clock == WORLD_CLOCK_OWN && batch->has_time)
        return OUTCOME_TIME_UNEXPECTED;
    if (world->clock == WORLD_CLOCK_GAME && batch->time < world->time)
        return OUTCOME_STALE_TIME;
    return OUTCOME_DONE;
}

static bool has_other_run(const struct world *world, const struct batch *batch)
{
    return batch->run.size > 0 && !text_equal(batch->run, buffer_text(&world->run));
}

/* The first run that a world hears of may only name the mission under way. It is a new mission if
 * its clock does not fit. */
static bool starts_mission(const struct world *world, const struct batch *batch)
{
    return has_other_run(world, batch) &&
           (world->run.size > 0 || check_clock(world, batch) != OUTCOME_DONE);
}

static enum outcome check_batch(const struct world *world, const struct batch *batch)
{
    const struct engine *engine = world->engine;
    if (!world->is_online)
        return engine->online_count < engine->options.limits.worlds ? OUTCOME_DONE
                                                                    : OUTCOME_TOO_MANY_WORLDS;
    if (!starts_mission(world, batch))
        return check_clock(world, batch);
    return text_equal(batch->run, buffer_text(&world->previous_run)) ? OUTCOME_STALE_RUN
                                                                     : OUTCOME_DONE;
}

static void follow_run(struct world *world, const struct batch *batch)
{
    if (starts_mission(world, batch)) {
        if (world->is_online)
            world_empty(world, REASON_RESET);
        /* A game that was offline may have made its new mission's edits before its first batch. */
        edit_drop(world, world->is_online ? DROP_TRANSIENT : DROP_TRANSIENT_FROM_ONLINE);
    }
    if (has_other_run(world, batch)) {
        struct buffer spare = world->previous_run;
        world->previous_run = world->run;
        world->run = spare;
        world->run.size = 0;
        buffer_append_text(&world->run, batch->run);
        world->is_unsaved = true;
    }
}

static void follow_clock(struct world *world, const struct batch *batch, double now)
{
    if (world->clock == WORLD_CLOCK_UNSET) {
        world->clock = batch->has_time ? WORLD_CLOCK_GAME : WORLD_CLOCK_OWN;
        world->origin = now;
        world->is_unsaved = true;
    }
    if (batch->has_time)
        world->time = batch->time;
    /* The game's clock ran on while the daemon was down, and that time must not count. */
    if (batch->has_time && world->is_restored)
        world_restart_timers(world);
    world->is_restored = false;
}

static void apply(struct world *world, const struct batch *batch, double now,
                  struct batch_result *result)
{
    world_begin_step(world, now);
    if (!world->is_online) {
        world->time = batch->has_time ? batch->time : 0;
        world_emit(world, &(struct event){.type = EVENT_ONLINE});
    }
    follow_run(world, batch);
    follow_clock(world, batch, now);
    if (!world->is_online)
        edit_mark_online(world);
    world_mark_heard(world, now);

    for (size_t i = 0; i < batch->gone_count; i++) {
        struct entity *entity = map_find(&world->entities, batch->gone[i]);
        if (entity)
            entity_drop(world, entity, REASON_GONE);
    }
    /* Removals are never refused, so they do not use up the rows' share of events. */
    world->engine->step_first_seq = world->engine->seq;
    rows_apply(world, batch, result);
    world_drop_overdue(world);
    world_end_step(world);
}

enum outcome engine_step(struct engine *engine, const char *name, const struct batch *batch,
                         double now, struct batch_result *result)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return OUTCOME_UNKNOWN_WORLD;
    enum outcome outcome = check_batch(world, batch);
    if (outcome == OUTCOME_DONE)
        apply(world, batch, now, result);
    world_release(world);
    return outcome;
}
