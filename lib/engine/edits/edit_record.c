#include "lib/engine/edits/edit_record.h"

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/config/field.h"
#include "lib/engine/edits/pair_key.h"

static bool read_time(const struct value *value, double *time)
{
    return !value_is_given(value) || (value_number(value, time) && isfinite(*time));
}

static bool read_waiting(struct layers *layers, const struct value *map)
{
    const struct value *run = value_find(map, "run");
    struct edit_timing timing = {.span = SPAN_LATE, .until = {NAN, INFINITY}};
    if (value_is_given(run))
        timing = (struct edit_timing){.span = SPAN_NAMED_RUN, .run = value_text(run)};
    struct patch *change = NULL;
    bool ok =
        value_is(map, VALUE_MAP) &&
        (value_is_given(run) ? timing.run.size > 0 && timing.run.size <= TEXT_NAME_MAX
                             : read_time(value_find(map, "until"), &timing.until.date) &&
                                   read_time(value_find(map, "until_now"), &timing.until.now)) &&
        patch_from_value(value_find(map, "change"), &change);
    if (ok)
        layers_add_waiting(layers, change, timing);
    patch_release(change);
    return ok;
}

static bool read_whole_patch(const struct value *map, struct patch **patch)
{
    return patch_from_value(map, patch) && !(*patch && (*patch)->base == PATCH_OVER_EDITS);
}

bool edit_record_read_layers(struct layers *layers, const struct value *map)
{
    *layers = (struct layers){0};
    const struct value *transient = value_find(map, "transient");
    const struct value *waiting = value_find(map, "waiting");
    struct patch *effective = NULL;
    bool ok = read_whole_patch(value_find(map, "lasting"), &layers->lasting) &&
              read_whole_patch(transient, &effective) &&
              (!value_is_given(waiting) || waiting->type == VALUE_LIST || field_is_empty(waiting));
    layers_set_effective(layers,
                         value_is_given(transient) ? effective : patch_share(layers->lasting));
    for (size_t i = 0; ok && i < value_length(waiting); i++)
        ok = read_waiting(layers, &waiting->items[i]);
    if (!ok)
        layers_free(layers);
    return ok;
}

static struct text read_key_pair(const struct value *map, const char *first_key,
                                 const char *second_key, struct arena *arena)
{
    char key[EDIT_KEY_BYTES];
    struct text first = value_text(value_find(map, first_key));
    struct text second = value_text(value_find(map, second_key));
    return text_is_name(first) && text_is_name(second)
               ? arena_copy(arena, edit_key_join(key, first, second))
               : (struct text){0};
}

bool edit_record_read(struct edit_record *record, const struct value *map, struct arena *arena)
{
    *record = (struct edit_record){.by = value_text(value_find(map, "by"))};
    struct text id = value_text(value_find(map, "zone"));
    const struct value *value = value_find(map, "value");
    if (record->by.data && !text_is_name(record->by))
        return false;
    if (value_find(map, "kind")) {
        record->is_named_value = true;
        record->key = read_key_pair(map, "kind", "name", arena);
        record->value = value_is_given(value) ? value : NULL;
        return record->key.data && (!value || edit_value_fits_depth(value, EDIT_DEPTH_MAX));
    }
    record->kind = text_is_name(id) ? OVERRIDE_ZONE : OVERRIDE_RELATION;
    record->key =
        text_is_name(id) ? arena_copy(arena, id) : read_key_pair(map, "owner", "faction", arena);
    value_natural(value_find(map, "file"), &record->file_digest);
    return record->key.data && edit_record_read_layers(&record->layers, map);
}

static void pack_waiting(const struct waiting_edit *edit, bool is_exact, struct buffer *out)
{
    struct pack_open map = pack_open_map(out);
    if (edit->timing.span == SPAN_NAMED_RUN)
        pack_text(pack_key(&map, "run"), edit->timing.run);
    if (edit->timing.span == SPAN_LATE && isfinite(edit->timing.until.date))
        pack_real(pack_key(&map, "until"), edit->timing.until.date);
    if (edit->timing.span == SPAN_LATE && is_exact && isfinite(edit->timing.until.now))
        pack_real(pack_key(&map, "until_now"), edit->timing.until.now);
    patch_pack(edit->change, pack_key(&map, "change"));
    pack_close(&map);
}

static void pack_layers(const struct layers *layers, bool is_exact, struct pack_open *map)
{
    if (layers->lasting)
        patch_pack(layers->lasting, pack_key(map, "lasting"));
    if (layers->effective != layers->lasting)
        patch_pack(layers->effective, pack_key(map, "transient"));
    if (layers->waiting_count)
        pack_list(pack_key(map, "waiting"), layers->waiting_count);
    for (size_t i = 0; i < layers->waiting_count; i++)
        pack_waiting(&layers->waiting[i], is_exact, map->out);
}

void edit_record_pack(const struct edit_record *record, bool is_exact, struct buffer *out)
{
    struct pack_open map = pack_open_map(out);
    bool is_value = record->is_named_value;
    if (!is_value && record->kind == OVERRIDE_ZONE) {
        pack_text(pack_key(&map, "zone"), record->key);
    } else {
        pack_text(pack_key(&map, is_value ? "kind" : "owner"), edit_key_first(record->key));
        pack_text(pack_key(&map, is_value ? "name" : "faction"), edit_key_second(record->key));
    }
    pack_layers(&record->layers, is_exact, &map);
    if (record->file_digest)
        pack_natural(pack_key(&map, "file"), record->file_digest);
    if (record->value)
        pack_value(pack_key(&map, "value"), record->value);
    if (record->by.size)
        pack_text(pack_key(&map, "by"), record->by);
    pack_close(&map);
}

struct edit_record edit_record_of_override(const struct override *override)
{
    return (struct edit_record){.kind = override->kind,
                                .key = override->key,
                                .layers = override->layers,
                                .file_digest = override->file_digest,
                                .by = edit_charge_name(&override->charge)};
}

struct edit_record edit_record_of_value(const struct value_entry *entry)
{
    return (struct edit_record){.is_named_value = true,
                                .key = entry->key,
                                .value = &entry->value,
                                .by = edit_charge_name(&entry->charge)};
}

struct value edit_record_layers_value(const struct layers *layers, struct arena *arena)
{
    struct buffer packed = {0};
    struct pack_open map = pack_open_map(&packed);
    pack_layers(layers, false, &map);
    pack_close(&map);
    struct text bytes = arena_copy(arena, buffer_text(&packed));
    buffer_free(&packed);
    struct value value = {0};
    unpack_value(&bytes, SIZE_MAX, arena, &value);
    return value;
}
