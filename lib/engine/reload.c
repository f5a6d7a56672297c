#include "lib/engine/reload.h"

#include "lib/engine/edit.h"
#include "lib/engine/revision.h"
#include "lib/engine/world.h"

static void warn_of_hidden_changes(const struct world *world, const struct zone_file *file,
                                   struct problems *problems)
{
    const struct zone_file *old_file = world->layout.file;
    LIST_EACH(link, &world->layout.all_zones) {
        const struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        const struct zone *old = map_find(&old_file->by_id, text_of(override->id));
        const struct zone *new = map_find(&file->by_id, text_of(override->id));
        if (patch_hides_change(&override->current, old, new))
            problems_warn(problems, (struct place){0},
                          "zone \"%s\": a run-time edit in world \"%s\" hides the file's change",
                          override->id, world->name);
    }
    LIST_EACH(link, &world->layout.all_relations) {
        const struct relation_override *edit = OWNER_OF(link, struct relation_override, in_layout);
        enum relation new = factions_listed(file->factions, edit->owner, edit->faction);
        if (new != edit->current &&new !=
            factions_listed(old_file->factions, edit->owner, edit->faction))
            problems_warn(problems, (struct place){0},
                          "how \"%s\" sees \"%s\": a run-time edit in world \"%s\" hides the "
                          "file's change",
                          edit->owner.data, edit->faction.data, world->name);
    }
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
    struct layout *layout = &world->layout;
    if (problems)
        warn_of_hidden_changes(world, file, problems);
    world_begin_step(world, now);
    layout->file = file;
    world->is_unsaved = true;

    ARRAY(struct zone *) retired = {0};
    LIST_EACH(link, &layout->all_zones) {
        struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        struct zone *old = layout_install(layout, override, edit_rebuild(layout, override));
        *ARRAY_ADD(&retired) = old;
    }
    struct revision revision = {.world = world, .is_everywhere = true};
    LIST_EACH(link, &world->all_posts) {
        const struct zone *old = OWNER_OF(link, struct post, in_world)->zone;
        revision_replace(&revision, old, layout_zone(layout, old->id));
    }
    if (look_again)
        revision_apply(&revision);
    world_end_step(world);
    for (size_t i = 0; i < retired.count; i++)
        zone_free(retired.items[i]);
    free(retired.items);
}

void engine_reload(struct engine *engine, double now, struct problems *problems)
{
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = OWNER_OF(link, struct world, in_engine);
        const struct zone_file *file = reload_file_for(world);
        if (file != world->layout.file)
            reload_world(world, file, true, now, problems);
    }
}
