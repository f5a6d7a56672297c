#include "lib/engine/world.h"

#include <stdlib.h>

#include "lib/engine/entity.h"
#include "lib/engine/persist.h"
#include "lib/engine/post.h"

/* Offline worlds are remembered so that people can see that they are offline. */
enum { FORGETTABLE_WORLDS_MAX = 256 };

struct world *world_new(struct engine *engine, struct text name, const struct zone_file *file)
{
    struct world *world = memory_new(1, sizeof *world);
    world->engine = engine;
    world->name = memory_copy(name.data, name.size);
    world->entities.key_of = entity_key;
    world->factions.key_of = world->details.key_of = name_key;
    world->posts.key_of = post_key;
    layout_init(&world->layout, file);
    list_init(&world->by_activity);
    list_init(&world->by_report);
    list_init(&world->all_posts);
    list_init(&world->unsettled);
    list_insert(&engine->all_worlds, &world->in_engine);
    map_add(&engine->worlds, world);
    return world;
}

struct world *world_acquire(struct engine *engine, const char *name)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world)
        return world->layout.file == engine->no_zones ? NULL : world;
    const struct zone_file *file = engine->options.zones_for(engine->options.context, name);
    return file ? world_new(engine, text_of(name), file) : NULL;
}

static void make_forgettable(struct world *world)
{
    struct link *forgettable = &world->engine->forgettable;
    list_insert(forgettable, &world->by_activity);
    size_t count = 0;
    LIST_EACH(link, forgettable)
        count++;
    if (count > FORGETTABLE_WORLDS_MAX)
        world_free(OWNER_OF(forgettable->next, struct world, by_activity));
}

void world_release(struct world *world)
{
    if (world->is_online)
        return;
    if (layout_has_edits(&world->layout))
        list_remove(&world->by_activity);
    else if (!world->was_online && !world->epoch && !world->edition)
        world_free(world);
    else if (list_is_empty(&world->by_activity))
        make_forgettable(world);
}

void world_free(struct world *world)
{
    struct engine *engine = world->engine;
    LIST_EACH(link, &world->by_report)
        entity_free(world, OWNER_OF(link, struct entity, by_report));
    LIST_EACH(link, &world->all_posts)
        post_free(world, OWNER_OF(link, struct post, in_world));
    engine->online_count -= world->is_online;
    if (engine->changes_world == world)
        engine->changes_world = NULL;
    map_remove(&engine->worlds, world);
    list_remove(&world->in_engine);
    list_remove(&world->by_activity);
    layout_free(&world->layout);
    map_free(&world->entities);
    map_free(&world->factions);
    map_free(&world->details);
    map_free(&world->posts);
    buffer_free(&world->run);
    buffer_free(&world->previous_run);
    free(world->timers.items);
    free(world->name);
    free(world);
}

void world_begin_step(struct world *world, double now)
{
    if (world->clock == WORLD_CLOCK_OWN && now - world->origin > world->time)
        world->time = now - world->origin;
}

void world_end_step(struct world *world)
{
    post_settle_all(world);
    persist_step(world);
}

void world_emit(struct world *world, struct event *event)
{
    struct engine *engine = world->engine;
    event->seq = ++engine->seq;
    event->world = world->name;
    event->time = world->time;
    event->epoch = world->epoch;
    world->is_unsaved = true;
    engine->options.on_event(engine->options.context, event);
}

void world_mark_heard(struct world *world, double now)
{
    world->engine->online_count += !world->is_online;
    world->is_online = world->was_online = true;
    world->last_batch = now;
    list_move(&world->engine->online, &world->by_activity);
}

void world_empty(struct world *world, enum reason reason)
{
    LIST_EACH(link, &world->by_report)
        entity_drop(world, OWNER_OF(link, struct entity, by_report), reason);
    LIST_EACH(link, &world->all_posts)
        post_close(world, OWNER_OF(link, struct post, in_world), reason);
    world->clock = WORLD_CLOCK_UNSET;
    world->time = 0;
    world->is_restored = false;
    world->is_unsaved = true;
}

void world_restart_timers(struct world *world)
{
    LIST_EACH(link, &world->by_report)
        OWNER_OF(link, struct entity, by_report)->reported = world->time;
    LIST_EACH(link, &world->all_posts)
        post_restart_timers(world, OWNER_OF(link, struct post, in_world));
}

static struct entity *first_overdue(const struct world *world)
{
    double timeout = world->layout.file->timeout;
    if (timeout == 0 || list_is_empty(&world->by_report))
        return NULL;
    struct entity *oldest = OWNER_OF(world->by_report.next, struct entity, by_report);
    return world->time - oldest->reported > timeout ? oldest : NULL;
}

void world_drop_overdue(struct world *world)
{
    for (struct entity *entity = first_overdue(world); entity; entity = first_overdue(world))
        entity_drop(world, entity, REASON_TIMEOUT);
}

void world_go_offline(struct world *world, enum reason reason)
{
    struct engine *engine = world->engine;
    world_emit(world, &(struct event){.type = EVENT_OFFLINE,
                                      .reason = reason == REASON_OFFLINE ? REASON_NONE : reason});
    world_empty(world, reason);
    world->is_online = false;
    engine->online_count--;
    world_end_step(world);
    list_remove(&world->by_activity);
    world_release(world);
}

void world_tick(struct world *world, double now)
{
    world_begin_step(world, now);
    if (now - world->last_batch >= world->engine->options.offline_after) {
        world_go_offline(world, REASON_OFFLINE);
    } else if (world->clock == WORLD_CLOCK_OWN) {
        world_drop_overdue(world);
        world_end_step(world);
    }
}
