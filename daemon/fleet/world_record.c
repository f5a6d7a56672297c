#include "daemon/fleet/world_record.h"

#include "lib/base/memory.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

/* Far more than either value has, to leave room for later releases. */
enum { ITEMS_MAX = 1000 };

/* Unknown keys are written again only if that leaves the record readable with the known ones. */
enum { KEPT_ITEMS_MAX = ITEMS_MAX - 100 };

static struct value read_tree(struct text bytes, size_t items_max, struct arena *arena)
{
    struct value tree = {0};
    bool is_read = bytes.size && unpack_value(&bytes, items_max, arena, &tree) == UNPACK_OK;
    return is_read ? tree : (struct value){0};
}

void game_status_pack(struct buffer *out, const struct game_status *status)
{
    struct pack_open map = pack_open_map(out);
    pack_bool(pack_key(&map, "online"), status->is_online);
    if (status->has_time)
        pack_real(pack_key(&map, "time"), status->time);
    pack_text(pack_key(&map, "run"), status->run);
    pack_text(pack_key(&map, "previous_run"), status->previous_run);
    pack_real(pack_key(&map, "silence"), status->silence);
    pack_real(pack_key(&map, "pace"), status->batch_interval);
    pack_close(&map);
}

static bool is_known_key(struct text key)
{
    static const char *const known[] = {"format",   "node",    "journal", "epoch", "open",  "pulse",
                                        "pulse_at", "edition", "editor",  "edits", "stamps"};
    return text_is_one_of(key, known, COUNT_OF(known));
}

static void pack_unknown_pairs(struct pack_open *map, struct text source)
{
    struct arena arena = {0};
    struct value tree = read_tree(source, KEPT_ITEMS_MAX, &arena);
    for (size_t i = 0; tree.type == VALUE_MAP && i < tree.count; i++) {
        if (is_known_key(value_text(&tree.items[2 * i])))
            continue;
        pack_value(pack_item(map), &tree.items[2 * i]);
        pack_value(map->out, &tree.items[2 * i + 1]);
    }
    arena_free(&arena);
}

void world_record_pack(struct buffer *out, const struct world_record *record)
{
    struct pack_open map = pack_open_map(out);
    pack_natural(pack_key(&map, "format"),
                 record->format > FLEET_FORMAT ? record->format : FLEET_FORMAT);
    pack_text(pack_key(&map, "node"), record->node);
    pack_text(pack_key(&map, "journal"), record->journal);
    pack_natural(pack_key(&map, "epoch"), record->epoch);
    pack_bool(pack_key(&map, "open"), record->is_open);
    game_status_pack(pack_key(&map, "pulse"), &record->status);
    pack_natural(pack_key(&map, "pulse_at"), record->status_at_ms);
    pack_natural(pack_key(&map, "edition"), record->edits_version);
    pack_text(pack_key(&map, "editor"), record->editor);
    pack_bytes(pack_key(&map, "edits"), record->edits);
    if (record->stamps.size)
        pack_bytes(pack_key(&map, "stamps"), record->stamps);
    pack_unknown_pairs(&map, record->source);
    pack_close(&map);
}

static struct text read_name(const struct value *map, const char *key)
{
    struct text name = value_text(value_find(map, key));
    return text_is_name(name) ? name : (struct text){0};
}

static struct game_status read_status(const struct value *map)
{
    struct game_status status = {
        .is_online = value_is_true(value_find(map, "online")),
        .run = value_text(value_find(map, "run")),
        .previous_run = value_text(value_find(map, "previous_run")),
    };
    status.has_time = value_number(value_find(map, "time"), &status.time);
    value_number(value_find(map, "silence"), &status.silence);
    value_number(value_find(map, "pace"), &status.batch_interval);
    return status;
}

struct game_status game_status_unpack(struct text bytes)
{
    struct arena arena = {0};
    struct value map = read_tree(bytes, ITEMS_MAX, &arena);
    struct game_status status = read_status(&map);
    arena_free(&arena);
    return status;
}

struct world_record world_record_unpack(struct text bytes)
{
    struct arena arena = {0};
    struct value map = read_tree(bytes, ITEMS_MAX, &arena);
    struct world_record record = {
        .node = read_name(&map, "node"),
        .journal = read_name(&map, "journal"),
        .editor = read_name(&map, "editor"),
        .status = read_status(value_find(&map, "pulse")),
        .edits = value_bytes(value_find(&map, "edits")),
        .stamps = value_bytes(value_find(&map, "stamps")),
        .source = bytes,
    };
    record.is_open = record.status.is_online || value_is_true(value_find(&map, "open"));
    value_natural(value_find(&map, "format"), &record.format);
    value_natural(value_find(&map, "epoch"), &record.epoch);
    value_natural(value_find(&map, "pulse_at"), &record.status_at_ms);
    value_natural(value_find(&map, "edition"), &record.edits_version);
    arena_free(&arena);
    return record;
}
