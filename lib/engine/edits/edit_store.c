#include "lib/engine/edits/edit_store.h"

#include "lib/codec/pack.h"
#include "lib/engine/edits/pair_key.h"

void edits_pack_all(const struct world *world, bool with_values, struct buffer *out)
{
    const struct world_zones *in_force = &world->in_force;
    struct pack_open list = pack_open_list(out);
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &in_force->all[kind]) {
            struct edit_record record = edit_record_of_override(override_at(link));
            edit_record_pack(&record, !with_values, pack_item(&list));
        }
    }
    LIST_EACH(link, &in_force->values.entries) {
        struct edit_record record = edit_record_of_value(value_entry_at(link));
        if (with_values)
            edit_record_pack(&record, false, pack_item(&list));
    }
    pack_close(&list);
}

void edits_restore_value(struct world *world, const struct edit_record *record)
{
    struct value_table *table = &world->in_force.values;
    struct value_entry *old = map_find(&table->by_key, record->key);
    if (record->value) {
        size_t bytes = 0;
        struct value_entry *entry = value_entry_new(
            edit_key_first(record->key), edit_key_second(record->key), record->value, &bytes);
        edit_charge_set(&entry->charge, &world->engine->edit_budget, record->by, bytes);
        value_table_put(table, entry);
    } else if (old) {
        value_table_remove(table, old);
    }
}

bool edits_restore(struct world *world, const struct value *edit)
{
    struct arena arena = {0};
    struct edit_record record;
    bool is_sound = edit_record_read(&record, edit, &arena);
    if (is_sound && record.is_named_value) {
        edits_restore_value(world, &record);
    } else if (is_sound) {
        struct override *override = world_zones_override(&world->in_force, record.kind, record.key);
        world_zones_set_layers(&world->in_force, override, record.layers);
        override->file_digest = record.file_digest;
        world_zones_settle(&world->in_force, override, &world->engine->edit_budget, record.by);
    }
    arena_free(&arena);
    return is_sound;
}
