#include "lib/engine/world.h"

#include <stdlib.h>

#include "lib/engine/arming.h"
#include "lib/engine/entity.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/inbound_repeat_waits.h"
#include "lib/engine/premeasure_distances.h"
#include "lib/engine/state/changes.h"
#include "lib/engine/step_stages.h"
#include "lib/engine/timers.h"
#include "lib/engine/zone_state.h"
#include "lib/engine/zone_state_update.h"

/* Offline worlds are remembered so that people can see that they are offline. */
enum { EVICTABLE_WORLDS_MAX = 256 };

struct world *world_new(struct engine *engine, struct text name, const struct zone_file *file)
{
    struct world *world = memory_new(1, sizeof *world);
    world->engine = engine;
    world->name = memory_copy(name.data, name.size);
    world->entities.key_of = entity_key;
    world->factions.key_of = world->details.key_of = intern_key;
    world->zone_states.key_of = zone_state_key;
    world->waits.key_of = inbound_waits_key;
    world_zones_init(&world->in_force, file);
    world->revision = ++engine->revision;
    list_init(&world->by_activity);
    list_init(&world->in_ticking);
    list_init(&world->by_report);
    list_init(&world->all_zone_states);
    list_init(&world->dirty);
    list_init(&world->woken);
    list_init(&world->scheduled);
    list_insert(&engine->all_worlds, &world->in_engine);
    map_add(&engine->worlds, world);
    return world;
}

struct world *world_acquire(struct engine *engine, const char *name)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world) {
        world_finish_step(world);
        world->revision = ++engine->revision;
        return world->in_force.file == engine->no_zones ? NULL : world;
    }
    const struct zone_file *file = engine->options.zones_for(engine->options.context, name);
    return file ? world_new(engine, text_of(name), file) : NULL;
}

void world_evict_oldest(struct engine *engine)
{
    if (engine->worlds.count - engine->online_count <= EVICTABLE_WORLDS_MAX)
        return;
    size_t count = 0;
    LIST_EACH(link, &engine->evictable_worlds)
        count++;
    LIST_EACH(link, &engine->evictable_worlds)
        if (count-- > EVICTABLE_WORLDS_MAX)
            world_free(CONTAINER_OF(link, struct world, by_activity));
        else
            break;
}

/* For an offline world. */
static void set_evictable(struct world *world)
{
    /* Outside a fleet, the stamps are all that tells of edits that have been removed here. */
    if (world_zones_has_edits(&world->in_force) ||
        (world->edit_stamps.size && !world->epoch && !world->edits_version))
        list_remove(&world->by_activity);
    else if (list_is_empty(&world->by_activity))
        list_insert(&world->engine->evictable_worlds, &world->by_activity);
}

void world_release(struct world *world)
{
    struct engine *engine = world->engine;
    if (world->is_online)
        return;
    if (world->was_online || world->epoch || world->edits_version || world->edit_stamps.size ||
        world_zones_has_edits(&world->in_force))
        set_evictable(world);
    else
        world_free(world);
    world_evict_oldest(engine);
}

void world_free(struct world *world)
{
    struct engine *engine = world->engine;
    if (world->step)
        step_abandon(world->step);
    LIST_EACH(link, &world->by_report)
        entity_free(world, entity_by_report(link));
    LIST_EACH(link, &world->all_zone_states)
        zone_state_free(world, CONTAINER_OF(link, struct zone_state, in_world));
    engine->online_count -= world->is_online;
    population_set_share(world, NULL);
    arming_forget(world);
    if (engine->changes_world == world)
        engine->changes_world = NULL;
    map_remove(&engine->worlds, world);
    list_remove(&world->in_engine);
    list_remove(&world->in_ticking);
    list_remove(&world->by_activity);
    world_zones_free(&world->in_force);
    map_free(&world->entities);
    map_free(&world->factions);
    map_free(&world->details);
    map_free(&world->zone_states);
    map_free(&world->waits);
    buffer_free(&world->run);
    buffer_free(&world->previous_run);
    buffer_free(&world->edit_stamps);
    refusals_free(&world->refusals);
    free(world->timers.items);
    free(world->name);
    free(world);
}

void world_begin_step(struct world *world, double now)
{
    world->now = now;
    world->date = arming_date(world);
    if (world->clock == WORLD_CLOCK_OWN && now - world->origin > world->time)
        world->time = now - world->origin;
}

void world_end_step(struct world *world)
{
    step_run(step_begin(world, stages_of_edit, world->now));
}

void world_finish_step(struct world *world)
{
    if (world->step)
        step_finish(world->step);
}

void world_mark_heard(struct world *world, double now)
{
    world->engine->online_count += !world->is_online;
    world->is_online = world->was_online = true;
    world->last_batch = world->silent_since = now;
    list_move(&world->engine->online, &world->by_activity);
}

void world_announce_online(struct world *world)
{
    world_emit(world, &(struct event){.type = EVENT_ONLINE, .is_takeover = world->is_taken_over});
    world->is_taken_over = false;
}

void world_empty(struct world *world, enum reason reason)
{
    world->revision = ++world->engine->revision;
    entity_drop_all(world, reason);
    LIST_EACH(link, &world->all_zone_states)
        zone_state_close(world, CONTAINER_OF(link, struct zone_state, in_world), reason);
    world->clock = WORLD_CLOCK_UNSET;
    world->time = 0;
    list_remove(&world->in_ticking);
    world->has_own_date = world->is_restored = false;
    world->date = world->engine->date;
    world->is_unsaved = true;
}

void world_restart_timers(struct world *world)
{
    LIST_EACH(link, &world->by_report)
        entity_by_report(link)->reported = world->time;
    LIST_EACH(link, &world->all_zone_states)
        zone_state_restart_timers(world, CONTAINER_OF(link, struct zone_state, in_world));
}

void world_go_offline(struct world *world, enum reason reason)
{
    world_emit(world, &(struct event){.type = EVENT_OFFLINE,
                                      .reason = reason == REASON_OFFLINE ? REASON_NONE : reason});
    world_empty(world, reason);
    world->is_online = false;
    world->engine->online_count--;
    population_set_share(world, NULL);
    changes_write_step(world);
    list_remove(&world->by_activity);
    set_evictable(world);
}

static bool fall_silent(struct step *step)
{
    world_go_offline(step->world, REASON_OFFLINE);
    return true;
}

static bool has_timer_due(const struct world *world)
{
    return timers_any_due(world) ||
           (!list_is_empty(&world->by_report) &&
            entity_is_overdue(world, entity_by_report(world->by_report.next)));
}

void world_time_out(struct world *world, double now)
{
    static step_stage_fn *const stages[] = {premeasure_all, fall_silent, NULL};
    world_begin_step(world, now);
    step_run(step_begin(world, stages, now));
}

void world_tick(struct world *world, double now)
{
    world_begin_step(world, now);
    bool runs_on_now = world->clock == WORLD_CLOCK_OWN;
    if ((runs_on_now && has_timer_due(world)) || arming_has_turned(world)) {
        struct step *step = step_begin(world, stages_of_batch, now);
        step->drops_overdue = runs_on_now;
        step_run(step);
    }
}
