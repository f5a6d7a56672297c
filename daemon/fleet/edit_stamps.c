/* Stored stamps are a msgpack map of flat lists of numbers. `seen` comes first, and has each writer
 * and its time. `parts` has, for each part, its writer's place in `seen` and its time; a node's own
 * copy adds the part's id, digest and `replaced`. */
#include "daemon/fleet/edit_stamps.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/map.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

enum { SHARED_NUMBERS = 2, OWN_NUMBERS = 5 };

void edit_stamps_free(struct edit_stamps *stamps)
{
    free(stamps->seen.items);
    free(stamps->parts.items);
    *stamps = (struct edit_stamps){0};
}

uint64_t stamp_writer_of(const char *journal, uint64_t seed)
{
    return XXH3_64bits_withSeed(journal, strlen(journal), seed) | 1;
}

/* The count, for a writer that is not there. */
static size_t place_of(const struct edit_stamps *stamps, uint64_t writer)
{
    size_t place = 0;
    while (place < stamps->seen.count && stamps->seen.items[place].writer != writer)
        place++;
    return place;
}

uint64_t edit_stamps_latest(const struct edit_stamps *stamps, uint64_t writer)
{
    size_t place = place_of(stamps, writer);
    return place < stamps->seen.count ? stamps->seen.items[place].time : 0;
}

void edit_stamps_see(struct edit_stamps *stamps, struct stamp stamp)
{
    if (edit_stamps_have_seen(stamps, stamp))
        return;
    size_t place = place_of(stamps, stamp.writer);
    *(place < stamps->seen.count ? &stamps->seen.items[place] : ARRAY_ADD(&stamps->seen)) = stamp;
}

bool edit_stamps_cover(const struct edit_stamps *stamps, const struct edit_stamps *other)
{
    for (size_t i = 0; i < other->seen.count; i++)
        if (!edit_stamps_have_seen(stamps, other->seen.items[i]))
            return false;
    return true;
}

static struct stamped_part restamped(const struct stamped_part *old, const struct edit_part *part,
                                     struct stamp stamp)
{
    struct stamped_part new = old ? *old : (struct stamped_part){.id = part->id};
    if (stamp.time && !(old && old->digest == part->digest)) {
        if (new.stamp.writer == STAMP_UNKNOWN_WRITER)
            new.replaced = new.digest;
        new.stamp = stamp;
    }
    new.digest = part->digest;
    return new;
}

bool edit_stamps_update(struct edit_stamps *stamps, const struct edit_parts *parts,
                        struct stamp stamp)
{
    struct stamped_part *before = stamps->parts.items;
    struct map by_id = {.key_of = map_number_key};
    for (size_t i = stamps->parts.count; i-- > 0;)
        if (!map_find(&by_id, map_number_key(&before[i])))
            map_add(&by_id, &before[i]);
    bool differs = stamps->parts.count != parts->list.count;
    stamps->parts.items = NULL;
    stamps->parts.count = stamps->parts.capacity = 0;
    for (size_t i = 0; i < parts->list.count; i++) {
        const struct edit_part *part = &parts->list.items[i];
        const struct stamped_part *old = map_find(&by_id, map_number_key(&part->id));
        differs |= !old || old->digest != part->digest;
        *ARRAY_ADD(&stamps->parts) = restamped(old, part, stamp);
    }
    map_free(&by_id);
    free(before);
    if (differs)
        edit_stamps_see(stamps, stamp);
    return differs;
}

void edit_stamps_take_latest(struct edit_stamps *stamps, const struct edit_stamps *from,
                             uint64_t writer)
{
    struct stamp latest = {writer, edit_stamps_latest(from, writer)};
    edit_stamps_see(stamps, latest);
    for (size_t i = 0; i < from->parts.count; i++)
        if (from->parts.items[i].stamp.writer == writer &&
            from->parts.items[i].stamp.time == latest.time)
            *ARRAY_ADD(&stamps->parts) = from->parts.items[i];
}

static void pack_stamps(struct buffer *out, const struct edit_stamps *stamps, bool is_own)
{
    struct pack_open map = pack_open_map(out);
    pack_list(pack_key(&map, "seen"), 2 * stamps->seen.count);
    for (size_t i = 0; i < stamps->seen.count; i++) {
        pack_natural(out, stamps->seen.items[i].writer);
        pack_natural(out, stamps->seen.items[i].time);
    }
    size_t width = is_own ? OWN_NUMBERS : SHARED_NUMBERS;
    pack_list(pack_key(&map, "parts"), width * stamps->parts.count);
    for (size_t i = 0; i < stamps->parts.count; i++) {
        const struct stamped_part *part = &stamps->parts.items[i];
        const uint64_t numbers[OWN_NUMBERS] = {place_of(stamps, part->stamp.writer),
                                               part->stamp.time, part->id, part->digest,
                                               part->replaced};
        for (size_t n = 0; n < width; n++)
            pack_natural(out, numbers[n]);
    }
    if (is_own) {
        pack_natural(pack_key(&map, "keeper"), stamps->keeper);
        pack_natural(pack_key(&map, "backup"), stamps->backup_writer);
    }
    pack_close(&map);
}

void edit_stamps_pack_own(struct buffer *out, const struct edit_stamps *stamps)
{
    pack_stamps(out, stamps, true);
}

void edit_stamps_pack_shared(struct buffer *out, const struct edit_stamps *stamps)
{
    pack_stamps(out, stamps, false);
}

static uint64_t number_at(const struct value *list, size_t index)
{
    uint64_t number = 0;
    value_natural(&list->items[index], &number);
    return number;
}

static void read_seen(struct edit_stamps *stamps, const struct value *seen)
{
    for (size_t i = 0; i + 2 <= value_length(seen); i += 2)
        *ARRAY_ADD(&stamps->seen) = (struct stamp){number_at(seen, i), number_at(seen, i + 1)};
}

struct edit_stamps edit_stamps_unpack_seen(struct text bytes, uint64_t version)
{
    struct edit_stamps stamps = {0};
    struct arena arena = {0};
    struct unpacker in = unpacker_of(bytes, SIZE_MAX, &arena);
    struct value key = {0}, seen = {0};
    if (bytes.size && unpack_heading(&in, VALUE_MAP, &(size_t){0}) == UNPACK_OK &&
        unpack_next(&in, 1, &key) == UNPACK_OK && unpack_next(&in, 1, &seen) == UNPACK_OK)
        read_seen(&stamps, &seen);
    else
        edit_stamps_see(&stamps, (struct stamp){STAMP_UNKNOWN_WRITER, version});
    arena_free(&arena);
    return stamps;
}

static struct edit_stamps unpack_stamps(struct text bytes, size_t width)
{
    struct edit_stamps stamps = {0};
    struct arena arena = {0};
    struct value map = {0};
    if (!bytes.size || unpack_value(&bytes, SIZE_MAX, &arena, &map) != UNPACK_OK)
        map = (struct value){0};
    const struct value *parts = value_find(&map, "parts");
    read_seen(&stamps, value_find(&map, "seen"));
    for (size_t i = 0; i + width <= value_length(parts); i += width) {
        uint64_t numbers[OWN_NUMBERS] = {0};
        for (size_t n = 0; n < width; n++)
            numbers[n] = number_at(parts, i + n);
        struct stamp stamp = {0};
        if (numbers[0] < stamps.seen.count)
            stamp = (struct stamp){stamps.seen.items[numbers[0]].writer, numbers[1]};
        *ARRAY_ADD(&stamps.parts) =
            (struct stamped_part){numbers[2], numbers[3], stamp, numbers[4]};
    }
    value_natural(value_find(&map, "keeper"), &stamps.keeper);
    value_natural(value_find(&map, "backup"), &stamps.backup_writer);
    arena_free(&arena);
    return stamps;
}

struct edit_stamps edit_stamps_unpack_own(struct text bytes)
{
    return unpack_stamps(bytes, OWN_NUMBERS);
}

struct edit_stamps edit_stamps_unpack_shared(struct text bytes, const struct edit_parts *parts,
                                             uint64_t version)
{
    struct edit_stamps stamps = unpack_stamps(bytes, SHARED_NUMBERS);
    if (!bytes.size || stamps.parts.count != parts->list.count) {
        struct stamp unknown = {STAMP_UNKNOWN_WRITER, version};
        edit_stamps_free(&stamps);
        edit_stamps_see(&stamps, unknown);
        edit_stamps_update(&stamps, parts, unknown);
    }
    for (size_t i = 0; i < stamps.parts.count; i++) {
        stamps.parts.items[i].id = parts->list.items[i].id;
        stamps.parts.items[i].digest = parts->list.items[i].digest;
    }
    return stamps;
}
