#include "daemon/fleet/deed.h"

#include "proto/pack.h"
#include "proto/unpack.h"

/* Far more than either has, to leave room for later releases. */
enum { ITEMS_MAX = 1000 };

void pulse_pack(struct buffer *out, const struct pulse *pulse)
{
    struct pack_open map = pack_open_map(out);
    pack_bool(pack_key(&map, "online"), pulse->is_online);
    if (pulse->has_time)
        pack_real(pack_key(&map, "time"), pulse->time);
    pack_text(pack_key(&map, "run"), pulse->run);
    pack_text(pack_key(&map, "previous_run"), pulse->previous_run);
    pack_real(pack_key(&map, "silence"), pulse->silence);
    pack_real(pack_key(&map, "pace"), pulse->pace);
    pack_close(&map);
}

void deed_pack(struct buffer *out, const struct deed *deed)
{
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "node"), deed->node);
    pack_natural(pack_key(&map, "epoch"), deed->epoch);
    pulse_pack(pack_key(&map, "pulse"), &deed->pulse);
    pack_natural(pack_key(&map, "pulse_at"), deed->pulse_at_ms);
    pack_natural(pack_key(&map, "edition"), deed->edition);
    pack_text(pack_key(&map, "editor"), deed->editor);
    pack_raw_bin(pack_key(&map, "edits"), deed->edits.size);
    buffer_append_text(out, deed->edits);
    pack_close(&map);
}

static struct pulse read_pulse(const struct value *map)
{
    struct pulse pulse = {
        .is_online = value_is_true(value_find(map, "online")),
        .run = value_text(value_find(map, "run")),
        .previous_run = value_text(value_find(map, "previous_run")),
    };
    pulse.has_time = value_number(value_find(map, "time"), &pulse.time);
    value_number(value_find(map, "silence"), &pulse.silence);
    value_number(value_find(map, "pace"), &pulse.pace);
    return pulse;
}

static struct value read_tree(struct text bytes, struct arena *arena)
{
    struct value tree = {0};
    bool is_read = bytes.size && unpack_value(&bytes, ITEMS_MAX, arena, &tree) == UNPACK_OK;
    return is_read ? tree : (struct value){0};
}

struct pulse pulse_unpack(struct text bytes)
{
    struct arena arena = {0};
    struct value map = read_tree(bytes, &arena);
    struct pulse pulse = read_pulse(&map);
    arena_free(&arena);
    return pulse;
}

static struct text read_name(const struct value *map, const char *key)
{
    struct text name = value_text(value_find(map, key));
    return text_is_name(name) ? name : (struct text){0};
}

struct deed deed_unpack(struct text bytes)
{
    struct arena arena = {0};
    struct value map = read_tree(bytes, &arena);
    struct deed deed = {
        .node = read_name(&map, "node"),
        .editor = read_name(&map, "editor"),
        .pulse = read_pulse(value_find(&map, "pulse")),
    };
    value_natural(value_find(&map, "epoch"), &deed.epoch);
    value_natural(value_find(&map, "pulse_at"), &deed.pulse_at_ms);
    value_natural(value_find(&map, "edition"), &deed.edition);
    const struct value *edits = value_find(&map, "edits");
    if (value_is(edits, VALUE_BYTES))
        deed.edits = (struct text){edits->data, edits->count};
    arena_free(&arena);
    return deed;
}
