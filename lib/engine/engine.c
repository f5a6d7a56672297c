#include "lib/engine/engine.h"

#include <math.h>

#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/measure_entities.h"
#include "lib/engine/premeasure_distances.h"
#include "lib/engine/world.h"

static struct text world_key(const void *world)
{
    return text_of(((const struct world *)world)->name);
}

struct engine *engine_new(const struct engine_options *options)
{
    struct engine *engine = memory_new(1, sizeof *engine);
    engine->options = *options;
    engine->worlds.key_of = world_key;
    engine->shares.key_of = population_share_key;
    engine->capture = edit_capture;
    engine->evaluator = evaluator_new();
    list_init(&engine->all_worlds);
    list_init(&engine->online);
    list_init(&engine->ticking);
    list_init(&engine->paused);
    list_init(&engine->evictable_worlds);
    struct problems none = {0};
    engine->no_zones = zone_file_parse(TEXT("zones: []"), &none);
    problems_free(&none);
    return engine;
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    LIST_EACH(link, &engine->all_worlds)
        world_free(CONTAINER_OF(link, struct world, in_engine));
    map_free(&engine->worlds);
    zone_file_free(engine->no_zones);
    evaluator_free(engine->evaluator);
    pool_free(&engine->presence_pool);
    pool_free(&engine->zone_state_pool);
    free(engine->unsaved.items);
    free(engine->settling.items);
    step_free(engine->spare_step);
    map_free(&engine->shares);
    edit_budget_free(&engine->edit_budget);
    free(engine->value_listeners.list.items);
    free(engine);
}

void engine_configure(struct engine *engine, struct engine_limits limits, double offline_after)
{
    engine->options.limits = limits;
    engine->options.offline_after = offline_after;
}

void engine_set_date(struct engine *engine, double date)
{
    engine->date = date;
}

uint64_t engine_seq(const struct engine *engine)
{
    return engine->seq;
}

void engine_tick(struct engine *engine, double now)
{
    /* A busy world is not silent: its game is waiting for the reply. */
    LIST_EACH(link, &engine->paused) {
        struct world *world = CONTAINER_OF(link, struct step, in_paused)->world;
        world->silent_since = now;
        list_move(&engine->online, &world->by_activity);
    }
    LIST_EACH(link, &engine->online) {
        struct world *world = CONTAINER_OF(link, struct world, by_activity);
        if (now - world->silent_since < engine->options.offline_after)
            break;
        if (!world->step)
            world_time_out(world, now);
    }
    LIST_EACH(link, &engine->ticking) {
        struct world *world = CONTAINER_OF(link, struct world, in_ticking);
        if (!world->step)
            world_tick(world, now);
    }
    world_evict_oldest(engine);
}

void engine_set_pause(struct engine *engine, bool (*should_pause)(void *context), void *context)
{
    engine->should_pause = should_pause;
    engine->pause_context = context;
}

static struct step *paused_step(const struct engine *engine, const char *name)
{
    if (list_is_empty(&engine->paused))
        return NULL;
    if (!name)
        return CONTAINER_OF(engine->paused.next, struct step, in_paused);
    const struct world *world = map_find(&engine->worlds, text_of(name));
    return world ? world->step : NULL;
}

bool engine_is_busy(const struct engine *engine, const char *name)
{
    return paused_step(engine, name) != NULL;
}

void engine_continue(struct engine *engine, const char *name)
{
    struct step *step = paused_step(engine, name);
    engine->work = 0;
    if (step)
        step_run(step);
}

void engine_prepare(struct engine *engine, const char *name)
{
    static step_stage_fn *const stages[] = {premeasure_all, NULL};
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world && !world->step && premeasure_is_long(world))
        step_run(step_begin(world, stages, world->now));
}

void engine_excuse_silence(struct engine *engine, double seconds, double now)
{
    LIST_EACH(link, &engine->online) {
        struct world *world = CONTAINER_OF(link, struct world, by_activity);
        world->silent_since = fmin(world->silent_since + seconds, now);
    }
}

void engine_announce(struct engine *engine, const struct value *change)
{
    struct event event = {.seq = ++engine->seq, .type = EVENT_CONFIG, .change = change};
    engine->options.on_event(engine->options.context, &event);
}

const char *engine_status_message(enum engine_status status)
{
    static const char *const messages[] = {
        [ENGINE_OK] = "done",
        [ENGINE_UNKNOWN_WORLD] = "no entry of the daemon's `worlds` matches this name",
        [ENGINE_UNKNOWN_ZONE] = "there is no such zone",
        [ENGINE_INVALID_ZONE] = "the zone is not valid",
        [ENGINE_TIME_MISSING] = "its first batch had a `time`, so every batch needs one",
        [ENGINE_TIME_UNEXPECTED] = "its first batch had no `time`, so no batch may have one",
        [ENGINE_STALE_TIME] = "`time` is below the world's clock; a new mission needs a new `run`",
        [ENGINE_STALE_RUN] = "`run` is that of the mission before this one",
        [ENGINE_TOO_MANY_WORLDS] = "over the daemon's limit of worlds online",
        [ENGINE_OVER_WORLD_SHARE] =
            "over this token's share of the worlds online; raise its `limits.worlds`",
        [ENGINE_TOO_MANY_EDITS] = "over the limit of run-time edits; revert, delete or revoke some",
        [ENGINE_CONFLICT] = "the zone has changed since it was read",
    };
    return messages[status];
}
