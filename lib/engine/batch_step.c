/* The step that a batch begins: its clock and its run. step_stages.c has the rest. */
#include "lib/engine/arming.h"
#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/premeasure_distances.h"
#include "lib/engine/query.h"
#include "lib/engine/step_stages.h"
#include "lib/engine/world.h"

static enum engine_status check_clock(const struct world *world, const struct batch *batch)
{
    if (world->clock == WORLD_CLOCK_GAME && !batch->has_time)
        return ENGINE_TIME_MISSING;
    if (world->clock == WORLD_CLOCK_OWN && batch->has_time)
        return ENGINE_TIME_UNEXPECTED;
    if (world->clock == WORLD_CLOCK_GAME && batch->time < world->time)
        return ENGINE_STALE_TIME;
    return ENGINE_OK;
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
           (world->run.size > 0 || check_clock(world, batch) != ENGINE_OK);
}

static enum engine_status check_batch(const struct world *world, const struct batch *batch)
{
    if (!world->is_online)
        return query_room_for_world(world->engine, &batch->sender);
    if (!starts_mission(world, batch))
        return check_clock(world, batch);
    return text_equal(batch->run, buffer_text(&world->previous_run)) ? ENGINE_STALE_RUN : ENGINE_OK;
}

static void follow_run(struct step *step)
{
    struct world *world = step->world;
    const struct batch *batch = &step->batch;
    bool is_new_mission = starts_mission(world, batch);
    if (is_new_mission && world->is_online)
        world_empty(world, REASON_RESET);
    edit_note_batch(world, batch->run, is_new_mission, step->now);
    /* A run that only names the mission under way may bring edits to entities that are there. */
    if (world->entities.count && (world->recheck.has_box || world->recheck.is_everywhere)) {
        step_suspend(step);
        world_end_step(world);
        step_resume(step);
    }
    world->recheck = (struct recheck_area){0};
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
    if (batch->has_date)
        arming_set_date(world, batch->date);
    /* The game's clock ran on while the daemon was down, and that time must not count. */
    if (batch->has_time && world->is_restored)
        world_restart_timers(world);
    world->is_restored = false;
}

static bool begin_batch(struct step *step)
{
    struct world *world = step->world;
    const struct batch *batch = &step->batch;
    if (!world->is_online) {
        world->time = batch->has_time ? batch->time : 0;
        world_announce_online(world);
    }
    follow_run(step);
    follow_clock(world, batch, step->now);
    world_mark_heard(world, step->now);
    population_set_share(world, &batch->sender);
    struct zone_usage usage = world_zones_usage(&world->in_force);
    step->is_live = usage.follow || usage.warn;
    if (usage.warn)
        step->relations = (struct relation_cache){0};
    return true;
}

static void start(struct world *world, const struct batch *batch, double now,
                  struct batch_result *result)
{
    static step_stage_fn *const first_stages[] = {premeasure_all, begin_batch, NULL};
    memset(result->faults, 0, sizeof result->faults);
    result->accepted = batch->row_count;
    result->rejected_count = 0;
    world_begin_step(world, now);
    /* Only a reset needs everyone measured. */
    struct step *step = step_begin(world, first_stages + !starts_mission(world, batch), now);
    step->then = stages_of_batch;
    step->batch = *batch;
    step->result = result;
    step->drops_overdue = true;
    step_run(step);
}

enum engine_status engine_step(struct engine *engine, const char *name, const struct batch *batch,
                               double now, struct batch_result *result)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return ENGINE_UNKNOWN_WORLD;
    enum engine_status status = check_batch(world, batch);
    if (has_other_run(world, batch))
        refusals_note_run(&world->refusals, batch->run, now);
    if (status == ENGINE_OK)
        start(world, batch, now, result);
    else
        refusals_note_batch(&world->refusals, engine_status_message(status), now);
    world_release(world);
    return status;
}

void engine_drop_entity(struct engine *engine, const char *name, struct text id, double now)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (!world)
        return;
    world_finish_step(world);
    refusals_forget(&world->refusals, id);
    if (!map_find(&world->entities, id))
        return;
    world_begin_step(world, now);
    struct step *step = step_begin(world, stages_of_batch, now);
    step->batch = (struct batch){.gone = &id, .gone_count = 1};
    step_finish(step);
}

void engine_note_refusal(struct engine *engine, const char *name, const char *message, double now)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world)
        refusals_note_batch(&world->refusals, message, now);
}
