#include "lib/engine/edits/edit_commit.h"

#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_store.h"
#include "lib/engine/edits/named_values.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/recheck_after_edit.h"
#include "lib/engine/state/changes.h"
#include "lib/engine/world.h"

struct zone *edit_build_zone(const struct world_zones *in_force, const char *id,
                             const struct patch *patch)
{
    if (!patch || patch->field_count == 0)
        return NULL;
    const struct override *old = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(id));
    const struct patch *before = old ? old->layers.effective : NULL;
    bool has_same_shape = before && before->geometry_digest == patch->geometry_digest &&
                          (patch->has_shape || before->base == patch->base);
    return patched_zone_build(
        &(struct zone_recipe){.file = in_force->file,
                              .id = id,
                              .patch = patch,
                              .same_shape = has_same_shape ? old->zone : NULL});
}

void edit_write(struct world *world, const struct edit_record *record)
{
    struct buffer *out = changes_write_edit(world);
    if (out)
        edit_record_pack(record, false, out);
}

static void commit_zone(struct world *world, struct override *override, struct layers layers,
                        struct zone *zone)
{
    struct world_zones *in_force = &world->in_force;
    const struct zone *old = world_zones_zone(in_force, override->name);
    if (!zone)
        zone = edit_build_zone(in_force, override->name, layers.effective);
    world_zones_set_layers(in_force, override, layers);
    struct zone *retired = world_zones_install(in_force, override, zone);
    const struct zone *new = world_zones_zone(in_force, override->name);
    if (old != new)
        recheck_zone(world, old, new);
    zone_free(retired);
}

bool edit_commit(struct world *world, struct edit_record record, struct zone *zone)
{
    struct world_zones *in_force = &world->in_force;
    struct override *override = world_zones_override(in_force, record.kind, record.key);
    bool is_changed = !patch_equal(override->layers.effective, record.layers.effective);
    bool is_empty = layers_are_empty(&record.layers);
    if (!record.file_digest && !is_empty)
        record.file_digest = world_zones_file_digest(in_force->file, record.kind, record.key);
    if (!layers_equal(&override->layers, &record.layers) ||
        (!is_empty && (record.file_digest != override->file_digest ||
                       !text_equal(record.by, edit_charge_name(&override->charge)))))
        edit_write(world, &record);

    if (is_changed && record.kind == OVERRIDE_ZONE) {
        commit_zone(world, override, record.layers, zone);
    } else {
        world_zones_set_layers(in_force, override, record.layers);
        zone_free(zone);
        if (is_changed)
            recheck_everyone(world);
    }
    override->file_digest = record.file_digest;
    world_zones_settle(in_force, override, &world->engine->edit_budget, record.by);
    return is_changed;
}

bool edit_commit_layers(struct world *world, struct override *override, struct layers layers)
{
    struct edit_record record = edit_record_of_override(override);
    record.layers = layers;
    return edit_commit(world, record, NULL);
}

static bool has_value(const struct value_entry *entry, const struct value *value)
{
    if (!entry || !value)
        return !entry && !value;
    struct buffer packed = {0};
    pack_value(&packed, value);
    bool is_same = text_equal(entry->packed, buffer_text(&packed));
    buffer_free(&packed);
    return is_same;
}

void edit_commit_value(struct world *world, const struct edit_record *record)
{
    const struct map *entries = &world->in_force.values.by_key;
    const struct value_entry *entry = map_find(entries, record->key);
    bool is_changed = !has_value(entry, record->value);
    if (!is_changed && (!entry || text_equal(record->by, edit_charge_name(&entry->charge))))
        return;
    char bytes[EDIT_KEY_BYTES]; /* the record's key may go with the old entry */
    struct text key =
        edit_key_join(bytes, edit_key_first(record->key), edit_key_second(record->key));
    edit_write(world, record);
    edits_restore_value(world, record);
    entry = map_find(entries, key);
    struct named_value named = {world->name, key.data, edit_key_second(key).data,
                                entry ? &entry->value : NULL};
    const struct value_listeners *listeners = &world->engine->value_listeners;
    for (size_t i = 0; i < listeners->list.count; i++)
        if (listeners->list.items[i].listener &&
            strcmp(listeners->list.items[i].kind, named.kind) == 0)
            listeners->list.items[i].listener(listeners->list.items[i].context, &named);
}

void edit_emit(struct world *world, const char *action, struct value details, bool transient,
               const char *by)
{
    value_put(&details, "action", value_of_text(text_of(action)));
    if (transient)
        value_put(&details, "transient", value_of_bool(true));
    if (by)
        value_put(&details, "by", value_of_text(text_of(by)));
    world_emit(world, &(struct event){.type = EVENT_CONFIG, .change = &details});
}
