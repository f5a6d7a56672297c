/* Exported edits are a byte for their format and then, in format 2, a msgpack map of `run`,
 * `previous_run` and `edits`, a list of the records in edit_record.h. */
#include "lib/engine/edits/edit_export.h"

#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/edit_format1.h"
#include "lib/engine/edits/edit_store.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/world.h"

static struct text run_text(const struct buffer *run)
{
    return run->size ? buffer_text(run) : TEXT("");
}

void engine_export_edits(const struct engine *engine, const char *name, struct buffer *out)
{
    const struct world *world = map_find(&engine->worlds, text_of(name));
    buffer_append(out, &(char){EXPORT_FORMAT}, 1);
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "run"), world ? run_text(&world->run) : TEXT(""));
    pack_text(pack_key(&map, "previous_run"), world ? run_text(&world->previous_run) : TEXT(""));
    pack_key(&map, "edits");
    if (world) {
        edits_pack_all(world, true, out);
    } else {
        struct pack_open none = pack_open_list(out);
        pack_close(&none);
    }
    pack_close(&map);
}

/* Exported edits, read. */
struct import {
    struct text run, previous_run;
    struct edit_record *records;
    size_t count;
    struct buffer migrated;
    struct arena arena;
};

static void import_free(struct import *import)
{
    for (size_t i = 0; i < import->count; i++)
        layers_free(&import->records[i].layers);
    buffer_free(&import->migrated);
    arena_free(&import->arena);
}

static bool read_body(struct import *import, struct text body)
{
    struct value map;
    if (unpack_value(&body, SIZE_MAX, &import->arena, &map) != UNPACK_OK || body.size)
        return false;
    const struct value *edits = value_find(&map, "edits");
    import->run = value_text(value_find(&map, "run"));
    import->previous_run = value_text(value_find(&map, "previous_run"));
    if (!value_is(edits, VALUE_LIST) || !import->run.data || !import->previous_run.data ||
        import->run.size > TEXT_NAME_MAX || import->previous_run.size > TEXT_NAME_MAX)
        return false;
    import->records = arena_take(&import->arena, edits->count, sizeof *import->records);
    for (; import->count < edits->count; import->count++)
        if (!edit_record_read(&import->records[import->count], &edits->items[import->count],
                              &import->arena))
            return false;
    return true;
}

/* Whatever it returns, release with import_free(). */
static enum exported_edits import_read(struct import *import, struct text exported)
{
    *import = (struct import){0};
    unsigned format = exported.size ? (unsigned char)exported.data[0] : 0;
    if (format == 0 || format > EXPORT_FORMAT)
        return format ? EXPORTED_NEWER : EXPORTED_DAMAGED;
    struct text body = {exported.data + 1, exported.size - 1};
    if (format == 1 && !edits_migrate_export(body, &import->migrated))
        return EXPORTED_DAMAGED;
    return read_body(import, format == 1 ? buffer_text(&import->migrated) : body)
               ? EXPORTED_SOUND
               : EXPORTED_DAMAGED;
}

enum exported_edits exported_edits_check(struct text exported)
{
    struct import import;
    enum exported_edits result = import_read(&import, exported);
    import_free(&import);
    return result;
}

bool exported_edits_any(struct text exported)
{
    struct import import;
    bool has_any =
        import_read(&import, exported) == EXPORTED_SOUND ? import.count > 0 : exported.size > 0;
    import_free(&import);
    return has_any;
}

/* The engine that made the edits may have been behind this one's run, and may have taken its own
 * want of batches for the game's silence. */
static void fit_to_online_world(struct layers *layers, const struct world *world, struct text run,
                                double now)
{
    if (world->run.size && !text_equal(run, buffer_text(&world->run))) {
        layers_begin_run(layers, buffer_text(&world->run), run.size > 0,
                         (struct edit_moment){now, world->engine->date});
        return;
    }
    struct edit_timing own;
    edit_timing_of(world, &(struct edit_options){.now = now, .transient = true}, &own);
    if (own.span != SPAN_LATE)
        layers_drop_waiting(layers, SPAN_LATE);
    for (size_t i = 0; i < layers->waiting_count; i++)
        if (isinf(layers->waiting[i].timing.until.date))
            layers->waiting[i].timing.until = own.until;
}

static struct text record_key(const void *record)
{
    return ((const struct edit_record *)record)->key;
}

/* The keys that the import has, of one kind of override or, past those, of named values. */
static struct map keys_of(const struct import *import, size_t kind)
{
    struct map keys = {.key_of = record_key};
    for (const struct edit_record *record = import->records;
         record < import->records + import->count; record++)
        if ((record->is_named_value ? OVERRIDE_KIND_COUNT : record->kind) == kind &&
            !map_find(&keys, record->key))
            map_add(&keys, record);
    return keys;
}

/* Returns whether other edits are in force than before. */
static bool import_overrides(struct world *world, struct import *import, enum override_kind kind,
                             double now)
{
    struct world_zones *in_force = &world->in_force;
    bool is_changed = false;
    uint64_t last_order = 0;
    for (struct edit_record *record = import->records; record < import->records + import->count;
         record++) {
        if (record->is_named_value || record->kind != kind)
            continue;
        struct override *old = map_find(&in_force->overrides[kind], record->key);
        bool is_out_of_order = old && old->order < last_order;
        if (is_out_of_order) {
            /* Stored state gets the same order by a removal, and then the record anew. */
            world_zones_move_to_end(in_force, old);
            edit_write(world, &(struct edit_record){.kind = kind, .key = record->key});
            struct edit_record moved = edit_record_of_override(old);
            edit_write(world, &moved);
        }
        last_order = old ? old->order : in_force->next_order;
        if (world->is_online)
            fit_to_online_world(&record->layers, world, import->run, now);
        is_changed |= edit_commit(world, *record, NULL);
        record->layers = (struct layers){0};
    }
    struct map kept = keys_of(import, kind);
    LIST_EACH(link, &in_force->all[kind])
        if (!map_find(&kept, override_at(link)->key))
            is_changed |= edit_commit_layers(world, override_at(link), (struct layers){0});
    map_free(&kept);
    return is_changed;
}

static void import_values(struct world *world, const struct import *import)
{
    struct value_table *table = &world->in_force.values;
    struct map kept = keys_of(import, OVERRIDE_KIND_COUNT);
    LIST_EACH(link, &table->entries)
        if (!map_find(&kept, value_entry_at(link)->key))
            edit_commit_value(world, &(struct edit_record){.is_named_value = true,
                                                           .key = value_entry_at(link)->key});
    map_free(&kept);
    struct link *placed = &table->entries;
    for (const struct edit_record *record = import->records;
         record < import->records + import->count; record++) {
        if (!record->is_named_value || !record->value)
            continue;
        bool is_last_placed =
            placed != &table->entries && text_equal(value_entry_at(placed)->key, record->key);
        if (is_last_placed)
            continue;
        edit_commit_value(world, record);
        struct value_entry *entry = map_find(&table->by_key, record->key);
        if (placed->next != &entry->in_table)
            list_move(placed->next, &entry->in_table);
        placed = &entry->in_table;
    }
}

static void apply(struct world *world, struct import *import, double now)
{
    world_begin_step(world, now);
    if (!world->is_online) {
        world->run.size = world->previous_run.size = 0;
        buffer_append_text(&world->run, import->run);
        buffer_append_text(&world->previous_run, import->previous_run);
    }
    /* Zones go first, so that one which is closed is closed under the old relations. */
    world_zones_begin_changes(&world->in_force, import->count);
    bool is_changed = import_overrides(world, import, OVERRIDE_ZONE, now);
    world_zones_end_changes(&world->in_force);
    is_changed |= import_overrides(world, import, OVERRIDE_RELATION, now);
    import_values(world, import);
    if (is_changed && world->is_online)
        edit_emit(world, "sync", value_new_map(&import->arena), false, NULL);
    world->is_unsaved = true;
    world_end_step(world);
}

enum exported_edits engine_import_edits(struct engine *engine, const char *name,
                                        struct text exported, double now)
{
    struct import import;
    enum exported_edits result = import_read(&import, exported);
    struct world *world = result == EXPORTED_SOUND ? world_acquire(engine, name) : NULL;
    if (world) {
        apply(world, &import, now);
        world_release(world);
    }
    import_free(&import);
    return result;
}

static void ignore_event(void *context, const struct event *event)
{
    (void)context;
    (void)event;
}

/* Shares the patches and the outlines. */
static void copy_edits(struct world *copy, const struct world *original)
{
    const struct world_zones *from = &original->in_force;
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &from->all[kind]) {
            const struct override *override = override_at(link);
            struct edit_record record = edit_record_of_override(override);
            record.layers = layers_copy(&override->layers);
            struct zone_recipe recipe = {.file = copy->in_force.file,
                                         .id = override->name,
                                         .patch = record.layers.effective,
                                         .same_shape = override->zone};
            edit_commit(copy, record, override->zone ? patched_zone_build(&recipe) : NULL);
        }
    }
    LIST_EACH(link, &from->values.entries) {
        struct edit_record record = edit_record_of_value(value_entry_at(link));
        edits_restore_value(copy, &record);
    }
    buffer_append_text(&copy->run, buffer_text(&original->run));
    buffer_append_text(&copy->previous_run, buffer_text(&original->previous_run));
    copy->in_force.was_reset_after_restart = from->was_reset_after_restart || original->is_restored;
    copy->was_online = original->was_online;
    if (original->is_online)
        world_mark_heard(copy, original->last_batch);
}

struct engine *engine_copy_edits(const struct engine *engine, const char *name, double now)
{
    struct engine_options options = engine->options;
    options.on_event = ignore_event;
    struct engine *scratch = engine_new(&options);
    scratch->date = engine->date;
    const struct world *original = map_find(&engine->worlds, text_of(name));
    struct world *copy = original ? world_acquire(scratch, name) : NULL;
    if (copy) {
        /* With a version it is kept even while it has no edits, and so its run is. */
        copy->edits_version = 1;
        world_begin_step(copy, now);
        world_zones_begin_changes(&copy->in_force,
                                  original->in_force.overrides[OVERRIDE_ZONE].count);
        copy_edits(copy, original);
        world_zones_end_changes(&copy->in_force);
        world_end_step(copy);
    }
    edit_budget_match(&scratch->edit_budget, &engine->edit_budget);
    return scratch;
}
