#include "lib/engine/edits/edit_format1.h"

#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_record.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/state/format1.h"

static struct text read_name(struct record_reader *in)
{
    struct text name = record_read_text(in, TEXT_NAME_MAX);
    in->failed |= !text_is_name(name);
    return in->failed ? TEXT("?") : name;
}

static struct patch *read_zone_patch(struct record_reader *in)
{
    struct arena arena = {0};
    struct value map = value_new_map(&arena);
    if (record_read_byte(in, 1))
        value_put(&map, "hides_file", value_of_bool(true));
    struct value fields = record_read_value(in, &arena);
    for (size_t i = 0; !in->failed && fields.type == VALUE_MAP && i < fields.count; i++)
        value_put_pair(&map, fields.items[2 * i], fields.items[2 * i + 1]);
    struct patch *patch = NULL;
    in->failed |= !patch_from_value(&map, &patch);
    arena_free(&arena);
    return patch;
}

static struct patch *read_patch(struct record_reader *in, enum override_kind kind)
{
    return kind == OVERRIDE_ZONE ? read_zone_patch(in)
                                 : patch_of_relation(record_read_byte(in, RELATION_ENEMY));
}

/* A record has its names, whether it was made offline, and the patches that are in force and that
 * last. A zone's has a third, with which a new run begins if it was made offline. */
bool edits_migrate(unsigned tag, struct record_reader *in, struct buffer *out)
{
    if (tag != RECORD_ZONE && tag != RECORD_RELATION)
        return false;
    char key[EDIT_KEY_BYTES];
    struct edit_record record = {.kind = tag == RECORD_ZONE ? OVERRIDE_ZONE : OVERRIDE_RELATION,
                                 .key = read_name(in)};
    if (record.kind == OVERRIDE_RELATION)
        record.key = edit_key_join(key, record.key, read_name(in));
    bool was_made_offline = record_read_byte(in, 1);
    struct patch *effective = read_patch(in, record.kind);
    record.layers.lasting = read_patch(in, record.kind);
    struct patch *next_run =
        record.kind == OVERRIDE_ZONE ? read_patch(in, record.kind) : patch_share(effective);
    layers_set_effective(&record.layers, effective);
    if (was_made_offline && !layers_are_empty(&record.layers) &&
        !patch_equal(next_run, record.layers.lasting))
        layers_add_waiting(&record.layers, next_run,
                           (struct edit_timing){.span = SPAN_LATE, .until = {NAN, INFINITY}});
    if (!in->failed)
        edit_record_pack(&record, false, out);
    patch_release(next_run);
    layers_free(&record.layers);
    return !in->failed;
}

bool edits_migrate_export(struct text exported, struct buffer *out)
{
    struct record_reader in = {.rest = exported};
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "run"), record_read_text(&in, TEXT_NAME_MAX));
    pack_text(pack_key(&map, "previous_run"), record_read_text(&in, TEXT_NAME_MAX));
    struct pack_open list = pack_open_list(pack_key(&map, "edits"));
    bool is_sound = !in.failed;
    while (is_sound && in.rest.size)
        is_sound = edits_migrate(record_read_byte(&in, UINT8_MAX), &in, pack_item(&list));
    pack_close(&list);
    pack_close(&map);
    return is_sound;
}
