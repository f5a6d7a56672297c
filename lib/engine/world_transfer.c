#include "lib/engine/world_transfer.h"

#include "lib/engine/state/changes.h"
#include "lib/engine/world.h"

void epoch_hand_over(struct engine *engine, const char *name, double now)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world)
        world_finish_step(world);
    if (!world || !world->is_online)
        return;
    world_begin_step(world, now);
    world_go_offline(world, REASON_HANDOVER);
}

static void save_and_release(struct world *world)
{
    world->is_unsaved = true;
    changes_write_step(world);
    /* It counts as the newest offline world, or it might be evicted with what was just set. */
    if (!world->is_online)
        list_remove(&world->by_activity);
    world_release(world);
}

/* An epoch that is passed over here was served elsewhere, and its alarms may never be cleared. */
static void set_epoch(struct world *world, uint64_t epoch)
{
    world->is_taken_over |= epoch > world->epoch + 1;
    world->epoch = epoch;
}

void epoch_begin(struct engine *engine, const char *name, uint64_t epoch, double now)
{
    epoch_hand_over(engine, name, now);
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    set_epoch(world, epoch);
    save_and_release(world);
}

void epoch_close_earlier(struct engine *engine, const char *name, uint64_t epoch)
{
    struct world *world = world_acquire(engine, name);
    if (!world || world->is_online)
        return;
    set_epoch(world, epoch);
    world->was_online = true;
    world_announce_online(world);
    world_emit(world, &(struct event){.type = EVENT_OFFLINE});
    save_and_release(world);
}

void epoch_mark_takeover(struct engine *engine, const char *name)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    world->is_taken_over = world->epoch != 0;
    save_and_release(world);
}

void epoch_set_edits_version(struct engine *engine, const char *name, uint64_t edits_version)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    world->edits_version = edits_version;
    save_and_release(world);
}

void epoch_set_edit_stamps(struct engine *engine, const char *name, struct text stamps)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    buffer_free(&world->edit_stamps);
    buffer_append_text(&world->edit_stamps, stamps);
    changes_write_stamps(world);
    save_and_release(world);
}

void epoch_forget_all(struct engine *engine)
{
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = CONTAINER_OF(link, struct world, in_engine);
        world->epoch = world->edits_version = 0;
        if (world->edit_stamps.size && !world->is_online)
            list_remove(&world->by_activity);
    }
}
