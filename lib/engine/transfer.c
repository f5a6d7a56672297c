#include "lib/engine/transfer.h"

#include "lib/engine/edit.h"
#include "lib/engine/persist.h"
#include "lib/engine/record.h"
#include "lib/engine/restore.h"
#include "lib/engine/revision.h"
#include "lib/engine/world.h"

/* Nodes may run different releases, so exported bytes name their form. */
enum { EXPORT_FORMAT = 1 };

void transfer_hand_over(struct engine *engine, const char *name, double now)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (!world || !world->is_online)
        return;
    world_begin_step(world, now);
    world_go_offline(world, REASON_HANDOVER);
}

static void save_and_release(struct world *world)
{
    world->is_unsaved = true;
    world_end_step(world);
    world_release(world);
}

void transfer_begin_epoch(struct engine *engine, const char *name, uint64_t epoch, double now)
{
    transfer_hand_over(engine, name, now);
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    world->epoch = epoch;
    save_and_release(world);
}

void transfer_close_epochs(struct engine *engine, const char *name, uint64_t epoch)
{
    struct world *world = world_acquire(engine, name);
    if (!world || world->is_online)
        return;
    world->epoch = epoch;
    world->was_online = true;
    world_emit(world, &(struct event){.type = EVENT_ONLINE});
    world_emit(world, &(struct event){.type = EVENT_OFFLINE});
    save_and_release(world);
}

void transfer_set_edition(struct engine *engine, const char *name, uint64_t edition)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return;
    world->edition = edition;
    save_and_release(world);
}

void transfer_export(const struct world *world, struct buffer *out)
{
    record_byte(out, EXPORT_FORMAT);
    record_text(out, world ? buffer_text(&world->run) : TEXT(""));
    record_text(out, world ? buffer_text(&world->previous_run) : TEXT(""));
    if (world)
        persist_edits(&world->layout, out);
}

bool transfer_has_edits(struct text exported)
{
    struct record_reader in = {.rest = exported};
    record_read_byte(&in, UINT8_MAX);
    record_read_text(&in, TEXT_NAME_MAX);
    record_read_text(&in, TEXT_NAME_MAX);
    return !in.failed && in.rest.size > 0;
}

struct import {
    struct revision revision;
    struct layout from;
    bool is_of_other_run;
    bool has_changed;
};

static void import_zone(struct import *import, struct zone_override *override,
                        const struct zone_override *source)
{
    struct world *world = import->revision.world;
    struct layout *layout = &world->layout;
    const struct patch *current = &source->current;
    if (import->is_of_other_run)
        current = source->made_offline ? &source->fresh : &source->lasting;
    bool differs = !patch_equal(&override->current, current);
    const struct zone *old = layout_zone(layout, override->id);
    override->made_offline = source->made_offline && !world->is_online;
    edit_assign(world->engine, override, patch_copy(current), patch_copy(&source->lasting),
                override->made_offline ? patch_copy(&source->fresh) : (struct patch){0});
    if (differs) {
        struct zone *retired = layout_install(layout, override, edit_rebuild(layout, override));
        revision_replace(&import->revision, old, layout_zone(layout, override->id));
        zone_free(retired);
    }
    import->has_changed |= differs;
    persist_zone_edit(world, override);
    layout_tidy_zone(layout, override);
}

static void import_relation(struct import *import, struct relation_override *override,
                            const struct relation_override *source)
{
    struct world *world = import->revision.world;
    enum relation current =
        import->is_of_other_run && !source->made_offline ? source->lasting : source->current;
    if (current != override->current)
        import->has_changed = import->revision.is_everywhere = true;
    edit_assign_relation(world->engine, override, current, source->lasting);
    override->made_offline = source->made_offline && !world->is_online;
    persist_relation_edit(world, override);
    layout_tidy_relation(&world->layout, override);
}

static void import_edits(struct import *import)
{
    struct layout *layout = &import->revision.world->layout;
    struct layout *from = &import->from;
    /* An empty edit stands for each that is to go. */
    LIST_EACH(link, &layout->all_zones)
        layout_override_zone(from, text_of(OWNER_OF(link, struct zone_override, in_layout)->id));
    LIST_EACH(link, &layout->all_relations) {
        const struct relation_override *own = OWNER_OF(link, struct relation_override, in_layout);
        layout_override_relation(from, own->owner, own->faction);
    }
    /* Zones go first, so that one which is closed is closed under the old relations. */
    LIST_EACH(link, &from->all_zones) {
        const struct zone_override *source = OWNER_OF(link, struct zone_override, in_layout);
        import_zone(import, layout_override_zone(layout, text_of(source->id)), source);
    }
    LIST_EACH(link, &from->all_relations) {
        const struct relation_override *source =
            OWNER_OF(link, struct relation_override, in_layout);
        import_relation(import, layout_override_relation(layout, source->owner, source->faction),
                        source);
    }
}

static void announce_sync(struct world *world)
{
    struct value pairs[2];
    struct value change = {.type = VALUE_MAP, .items = pairs};
    value_put(&change, "action", value_of_text(TEXT("sync")));
    world_emit(world, &(struct event){.type = EVENT_CONFIG, .change = &change});
}

static void adopt(struct world *world, struct import *import, struct text run,
                  struct text previous_run)
{
    import->revision.world = world;
    import->is_of_other_run = world->is_online && run.size && world->run.size &&
                              !text_equal(run, buffer_text(&world->run));
    if (!world->is_online) {
        world->run.size = world->previous_run.size = 0;
        buffer_append_text(&world->run, run);
        buffer_append_text(&world->previous_run, previous_run);
    }
    import_edits(import);
    if (import->has_changed && world->is_online)
        announce_sync(world);
    revision_apply(&import->revision);
}

bool transfer_import(struct engine *engine, const char *name, struct text exported, double now)
{
    struct record_reader in = {.rest = exported};
    bool is_valid = record_read_byte(&in, UINT8_MAX) == EXPORT_FORMAT;
    struct text run = record_read_text(&in, TEXT_NAME_MAX);
    struct text previous_run = record_read_text(&in, TEXT_NAME_MAX);
    struct import import = {0};
    layout_init(&import.from, engine->no_zones);
    is_valid = is_valid && !in.failed && restore_edits(&import.from, in.rest);
    struct world *world = is_valid ? world_acquire(engine, name) : NULL;
    if (world) {
        world_begin_step(world, now);
        adopt(world, &import, run, previous_run);
        save_and_release(world);
    }
    layout_free(&import.from);
    return is_valid;
}

static void ignore_event(void *context, const struct event *event)
{
    (void)context;
    (void)event;
}

struct engine *transfer_understudy(const struct engine *engine, const char *name, double now)
{
    struct engine_options options = engine->options;
    options.on_event = ignore_event;
    struct engine *understudy = engine_new(&options);
    const struct world *original = map_find(&engine->worlds, text_of(name));
    struct world *copy = world_acquire(understudy, name);
    if (!original || !copy)
        return understudy;
    /* With an edition it is kept even while it has no edits, and so its run is. */
    copy->edition = 1;
    struct buffer exported = {0};
    transfer_export(original, &exported);
    transfer_import(understudy, name, buffer_text(&exported), now);
    buffer_free(&exported);
    if (original->is_online)
        world_mark_heard(copy, now);
    return understudy;
}

void transfer_leave_fleet(struct engine *engine)
{
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = OWNER_OF(link, struct world, in_engine);
        world->epoch = world->edition = 0;
    }
}
