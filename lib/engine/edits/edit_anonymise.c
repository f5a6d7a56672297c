/* Replacing an entity's id in a world's edits, so that it can be forgotten. */
#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/world.h"

struct edit_renaming {
    struct text id, new_id;
    const struct zone *zone, *filed; /* either may be NULL */
    bool has_matched;
};

static bool names_entity(const struct zone *zone, enum zone_field field, struct text id)
{
    if (!zone)
        return false;
    if (field == ZONE_FOLLOW)
        return text_is(id, zone->follow);
    bool is_allow = field == ZONE_ALLOW || field == ZONE_ALLOW_ADD || field == ZONE_ALLOW_REMOVE;
    return name_set_has(is_allow ? &zone->allow : &zone->deny, id);
}

static void rename_in_value(struct value *value, struct edit_renaming *renaming,
                            struct arena *arena)
{
    if (value->type == VALUE_MAP && value_find(value, "entity"))
        rename_in_value((struct value *)value_find(value, "entity"), renaming, arena);
    for (size_t i = 0; i < value_length(value); i++)
        rename_in_value(&value->items[i], renaming, arena);
    if (text_equal(value_name(value, arena), renaming->id)) {
        *value = value_of_text(renaming->new_id);
        renaming->has_matched = true;
    }
}

/* What is in force stays as it is: a field keeps the id if the zone has it there, and a removal if
 * it takes the id out of the file's list. */
static void rename_in_patch(struct patch **patch, struct edit_renaming *renaming)
{
    static const enum zone_field id_fields[] = {ZONE_ALLOW,      ZONE_DENY,     ZONE_FOLLOW,
                                                ZONE_ALLOW_ADD,  ZONE_DENY_ADD, ZONE_ALLOW_REMOVE,
                                                ZONE_DENY_REMOVE};
    if (!*patch)
        return;
    struct arena arena = {0};
    struct zone_fields fields = patch_fields(*patch, &arena);
    for (size_t i = 0; i < COUNT_OF(id_fields); i++) {
        enum zone_field field = id_fields[i];
        bool is_removal = field == ZONE_ALLOW_REMOVE || field == ZONE_DENY_REMOVE;
        bool is_needed = names_entity(renaming->zone, field, renaming->id) ||
                         (is_removal && names_entity(renaming->filed, field, renaming->id));
        if (fields.fields[field] && !is_needed)
            rename_in_value((struct value *)fields.fields[field], renaming, &arena);
    }
    struct patch *renamed = patch_new((*patch)->base, &fields);
    arena_free(&arena);
    patch_release(*patch);
    *patch = renamed;
}

bool edits_rename_entity(struct engine *engine, const char *name, struct text id,
                         struct text new_id, double now)
{
    struct world *world = map_find(&engine->worlds, text_of(name));
    if (!world || id.size == 0)
        return false;
    world_finish_step(world);
    world_begin_step(world, now);
    const struct world_zones *in_force = &world->in_force;
    bool has_matched = false;
    LIST_EACH(link, &in_force->all[OVERRIDE_ZONE]) {
        struct override *override = override_at(link);
        struct edit_renaming renaming = {id, new_id, world_zones_zone(in_force, override->name),
                                         map_find(&in_force->file->by_id, override->key), false};
        struct layers layers = layers_copy(&override->layers);
        struct patch *effective = patch_share(layers.effective);
        rename_in_patch(&layers.lasting, &renaming);
        rename_in_patch(&effective, &renaming);
        layers_set_effective(&layers, effective);
        for (size_t i = 0; i < layers.waiting_count; i++)
            rename_in_patch(&layers.waiting[i].change, &renaming);
        edit_commit_layers(world, override, layers);
        has_matched |= renaming.has_matched;
    }
    world_end_step(world);
    return has_matched;
}
