#include "lib/engine/edits/world_reload.h"

#include <stdlib.h>

#include "lib/engine/edits/drop_redundant_edits.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/recheck_after_edit.h"
#include "lib/engine/world.h"

struct reload {
    struct world *world;
    const struct zone_file *old_file;
    bool is_other_file;
    bool has_same_context;        /* the files give the same to a zone that neither has */
    struct problems *problems;    /* may be NULL */
    ARRAY(struct zone *) retired; /* to which the zones' states point until they are moved */
};

static void warn_of_hidden_change(const struct reload *reload, const struct override *override)
{
    if (override->kind == OVERRIDE_ZONE)
        problems_warn(reload->problems, (struct place){0},
                      "zone \"%s\": a run-time edit in world \"%s\" hides the file's change",
                      override->name, reload->world->name);
    else
        problems_warn(reload->problems, (struct place){0},
                      "how \"%s\" sees \"%s\": a run-time edit in world \"%s\" hides the file's "
                      "change",
                      override->name, edit_key_second(override->key).data, reload->world->name);
}

static void warn_of_left_out(const struct reload *reload, const char *id, uint32_t left_out)
{
    for (enum zone_field field = 0; field < ZONE_EDIT_FIELD_COUNT; field++) {
        const char *result = field == ZONE_ARMED   ? "the zone is always armed"
                             : field == ZONE_ALLOW ? "an id that is also in deny is denied"
                                                   : "it is left out";
        if (left_out & 1U << field)
            problems_warn(reload->problems, (struct place){0},
                          "zone \"%s\": the run-time edit of its %s in world \"%s\" does not fit "
                          "the file, so %s",
                          id, zone_field_name(field), reload->world->name, result);
    }
}

/* A shape of the edit's own is kept, which makes a reload cheap. */
static void rebuild_zone(struct reload *reload, struct override *override, uint64_t old_geometry)
{
    struct world_zones *in_force = &reload->world->in_force;
    const struct patch *patch = override->layers.effective;
    const struct zone *was_filed = map_find(&reload->old_file->by_id, override->key);
    bool keeps_shape =
        patch && patch->has_shape && patch->geometry_digest == old_geometry &&
        reload->old_file->context.up == in_force->file->context.up &&
        !(was_filed && override->zone && was_filed->outline == override->zone->outline);
    struct zone_recipe recipe = {.file = in_force->file,
                                 .id = override->name,
                                 .patch = patch,
                                 .same_shape = keeps_shape ? override->zone : NULL};
    struct zone *zone = patch && patch->field_count ? patched_zone_build(&recipe) : NULL;
    *ARRAY_ADD(&reload->retired) = world_zones_install(in_force, override, zone);
    if (reload->problems)
        warn_of_left_out(reload, override->name, recipe.left_out);
}

static void reload_override(struct reload *reload, struct override *override)
{
    struct world *world = reload->world;
    struct world_zones *in_force = &world->in_force;
    const struct patch *before = override->layers.effective;
    uint64_t old_geometry = before ? before->geometry_digest : 0;
    uint64_t file_digest = world_zones_file_digest(in_force->file, override->kind, override->key);
    if (file_digest != override->file_digest && (reload->is_other_file || !override->file_digest)) {
        if (reload->is_other_file)
            world_zones_set_layers(in_force, override, catch_up(in_force, override));
        override->file_digest = file_digest;
        struct edit_record record = edit_record_of_override(override);
        edit_write(world, &record);
    }
    if (reload->problems && catch_up_hides_change(in_force, override, reload->old_file))
        warn_of_hidden_change(reload, override);
    if (override->kind == OVERRIDE_ZONE)
        rebuild_zone(reload, override, old_geometry);
    world_zones_settle(in_force, override, &world->engine->edit_budget,
                       edit_charge_name(&override->charge));
}

static bool contexts_equal(const struct zone_context *a, const struct zone_context *b)
{
    struct patch *first = patch_new(PATCH_OVER_FILE, &a->defaults);
    struct patch *second = patch_new(PATCH_OVER_FILE, &b->defaults);
    bool equal =
        a->up == b->up && patch_equal(first, second) && schedules_equal(a->schedules, b->schedules);
    patch_release(first);
    patch_release(second);
    return equal;
}

/* Whether it is a zone that a game has added, and that the new file changes nothing about. */
static bool is_independent(const struct reload *reload, const struct override *override)
{
    return reload->has_same_context && override->zone && !override->zone->schedule &&
           override->file_digest == zone_digest(NULL) &&
           !map_find(&reload->old_file->by_id, override->key) &&
           !map_find(&reload->world->in_force.file->by_id, override->key);
}

const struct zone_file *reload_file_for(const struct world *world)
{
    const struct engine *engine = world->engine;
    const struct zone_file *file = engine->options.zones_for(engine->options.context, world->name);
    return file ? file : engine->no_zones;
}

void reload_world(struct world *world, const struct zone_file *file, bool look_again, double now,
                  struct problems *problems)
{
    /* A world that is no longer served has no file that could catch up with its edits. */
    bool is_served = file != world->engine->no_zones;
    struct reload reload = {.world = world,
                            .old_file = world->in_force.file,
                            .is_other_file = look_again && is_served,
                            .problems = is_served ? problems : NULL};
    if (!is_served && problems && world->is_online)
        problems_warn(problems, (struct place){0},
                      "world \"%s\" is online, but no entry of `worlds` matches it now, so its "
                      "batches are refused",
                      world->name);
    world_begin_step(world, now);
    world->in_force.file = file;
    world->is_unsaved = true;
    reload.has_same_context = contexts_equal(&reload.old_file->context, &file->context);
    world_zones_begin_changes(&world->in_force, world->in_force.overrides[OVERRIDE_ZONE].count);
    LIST_EACH(link, &world->in_force.all[OVERRIDE_ZONE])
        if (!is_independent(&reload, override_at(link)))
            reload_override(&reload, override_at(link));
    world_zones_end_changes(&world->in_force);
    /* Those of "*" go last, so that the others are judged beside the same ones in any order. */
    for (int is_for_all = 0; is_for_all <= 1; is_for_all++)
        LIST_EACH(link, &world->in_force.all[OVERRIDE_RELATION])
            if ((strcmp(override_at(link)->name, "*") == 0) == is_for_all)
                reload_override(&reload, override_at(link));
    recheck_rebind_all(world);
    if (look_again)
        recheck_everyone(world);
    world_end_step(world);
    for (size_t i = 0; i < reload.retired.count; i++)
        zone_free(reload.retired.items[i]);
    free(reload.retired.items);
}

static void reload_if_changed(struct world *world, double now, struct problems *problems)
{
    const struct zone_file *file = reload_file_for(world);
    if (file == world->in_force.file)
        return;
    world_finish_step(world);
    reload_world(world, file, true, now, problems);
}

void engine_reload(struct engine *engine, double now, struct problems *problems)
{
    LIST_EACH(link, &engine->all_worlds)
        reload_if_changed(CONTAINER_OF(link, struct world, in_engine), now, problems);
}

void engine_reload_begin(struct engine *engine)
{
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = CONTAINER_OF(link, struct world, in_engine);
        world->is_reload_due = reload_file_for(world) != world->in_force.file;
    }
}

/* Returns whether it did any work. */
static bool reload_if_due(struct world *world, double now, struct problems *problems)
{
    if (!world->is_reload_due || world->step)
        return false;
    reload_if_changed(world, now, problems);
    world->is_reload_due = world->step != NULL;
    return true;
}

bool engine_reload_more(struct engine *engine, double now, struct problems *problems)
{
    bool is_over = true;
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = CONTAINER_OF(link, struct world, in_engine);
        if (reload_if_due(world, now, problems) && engine->should_pause &&
            engine->should_pause(engine->pause_context))
            return false;
        is_over &= !world->is_reload_due;
    }
    return is_over;
}

bool engine_is_reload_due(const struct engine *engine, const char *name)
{
    const struct world *world = map_find(&engine->worlds, text_of(name));
    return world && world->is_reload_due;
}

void engine_reload_world(struct engine *engine, const char *name, double now,
                         struct problems *problems)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (world)
        reload_if_due(world, now, problems);
}
