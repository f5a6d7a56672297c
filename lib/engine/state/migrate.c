#include "lib/engine/state/migrate.h"

#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_format1.h"
#include "lib/engine/state/format1.h"
#include "lib/engine/state/records.h"

/* One record, on its way from one format to the other. */
struct copy {
    struct record_reader *in;
    struct pack_open map;
};

static bool is_next(const struct record_reader *in, enum record_tag tag)
{
    return in->rest.size > 0 && in->rest.data[0] == (char)tag;
}

bool migrate_is_format_1(struct text records)
{
    return is_next(&(struct record_reader){.rest = records}, RECORD_SELECT);
}

/* Empty text stood for none. */
static void copy_text(struct copy *copy, const char *key)
{
    struct text text = record_read_text(copy->in, TEXT_NAME_MAX);
    if (text.size)
        pack_text(pack_key(&copy->map, key), text);
}

static void copy_flag(struct copy *copy, const char *key)
{
    pack_bool(pack_key(&copy->map, key), record_read_byte(copy->in, 1));
}

static void copy_byte(struct copy *copy, const char *key)
{
    pack_natural(pack_key(&copy->map, key), record_read_byte(copy->in, UINT8_MAX));
}

static void copy_natural(struct copy *copy, const char *key)
{
    uint64_t natural = 0;
    record_read(copy->in, &natural, sizeof natural);
    pack_natural(pack_key(&copy->map, key), natural);
}

static void copy_world(struct copy *copy)
{
    copy_flag(copy, "was_online");
    copy_flag(copy, "online");
    copy_flag(copy, "entered");
    copy_byte(copy, "clock");
    double time = 0;
    record_read(copy->in, &time, sizeof time);
    pack_real(pack_key(&copy->map, "time"), time);
    copy_natural(copy, "digest");
    copy_text(copy, "run");
    copy_text(copy, "previous_run");
    if (is_next(copy->in, RECORD_FLEET)) {
        record_read_byte(copy->in, UINT8_MAX);
        copy_natural(copy, "epoch");
        copy_natural(copy, "edits_version");
    }
}

static void copy_presences(struct record_reader *in, struct buffer *out)
{
    struct pack_open list = pack_open_list(out);
    for (struct text zone; (zone = record_read_text(in, TEXT_NAME_MAX)).size;) {
        struct copy copy = {in, pack_open_map(pack_item(&list))};
        pack_text(pack_key(&copy.map, KEY_ZONE), zone);
        copy_byte(&copy, KEY_LEVEL);
        copy_byte(&copy, KEY_RELATION);
        copy_byte(&copy, KEY_ROLE);
        float distance = 0;
        record_read(in, &distance, sizeof distance);
        pack_real(pack_key(&copy.map, KEY_DISTANCE), distance);
        pack_close(&copy.map);
    }
    pack_close(&list);
}

static void copy_entity(struct copy *copy)
{
    copy_text(copy, "entity");
    copy_text(copy, KEY_FACTION);
    copy_text(copy, "kind");
    copy_text(copy, "label");
    size_t axes = record_read_byte(copy->in, 1) ? 3 : 2;
    double pos[3];
    record_read(copy->in, pos, sizeof pos);
    pack_list(pack_key(&copy->map, KEY_POSITION), axes);
    for (size_t axis = 0; axis < axes; axis++)
        pack_real(copy->map.out, pos[axis]);
    copy_presences(copy->in, pack_key(&copy->map, "in"));
}

static void copy_zone_state(struct copy *copy)
{
    copy_text(copy, "zone");
    copy_text(copy, "owner");
    copy_text(copy, "name");
    copy_natural(copy, "episode");
    copy_flag(copy, "breached");
    uint32_t count = 0;
    record_read(copy->in, &count, sizeof count);
    struct pack_open meta = pack_open_map(pack_key(&copy->map, "meta"));
    for (uint32_t i = 0; i < count && !copy->in->failed; i++) {
        pack_text(pack_item(&meta), record_read_text(copy->in, TEXT_NAME_MAX));
        pack_text(meta.out, record_read_text(copy->in, UINT32_MAX));
    }
    pack_close(&meta);
}

static void copy_record(struct record_reader *in, struct buffer *out)
{
    unsigned tag = record_read_byte(in, UINT8_MAX);
    struct copy copy = {in, pack_open_map(out)};
    switch (tag) {
    case RECORD_SELECT:
        copy_text(&copy, "world");
        pack_natural(pack_key(&copy.map, "format"), STATE_FORMAT);
        break;
    case RECORD_WORLD:
        copy_world(&copy);
        break;
    case RECORD_ENTITY:
        copy_entity(&copy);
        break;
    case RECORD_FORGET:
        copy_text(&copy, "drop");
        break;
    case RECORD_ZONE_STATE:
        copy_zone_state(&copy);
        break;
    default:
        in->failed |= !edits_migrate(tag, in, pack_key(&copy.map, "edit"));
    }
    pack_close(&copy.map);
}

bool migrate_format_1(struct text records, struct buffer *out)
{
    struct record_reader in = {.rest = records};
    while (in.rest.size && !in.failed)
        copy_record(&in, out);
    return !in.failed;
}
