#include "lib/engine/state/records.h"

#include "lib/codec/pack_cursor.h"
#include "lib/engine/distance.h"
#include "lib/engine/inbound_repeat_waits.h"
#include "lib/engine/presence_level.h"

/* A snapshot is taken in one go, so it does not measure against outlines that cost more. */
enum { QUICK_WORK_MAX = 64 };

/* More than the fields of an entity or a presence take, beside their texts. */
enum { FIELDS_BYTES_MAX = 160 };

/* A map of at most 15 pairs, whose first byte counts them. */
static struct pack_open open_record(struct buffer *out)
{
    struct pack_open map = {out, out->size, 0};
    pack_map(out, 0);
    return map;
}

static void close_record(const struct pack_open *map)
{
    assert(map->count <= 15);
    map->out->data[map->start] = (char)(map->out->data[map->start] | map->count);
}

PACK_INLINE void put_flag(struct pack_open *map, const char *key, bool truth)
{
    if (truth)
        pack_bool(pack_key(map, key), true);
}

PACK_INLINE void put_natural(struct pack_open *map, const char *key, uint64_t natural)
{
    if (natural)
        pack_natural(pack_key(map, key), natural);
}

/* What is not finite is left out too. */
PACK_INLINE void put_real(struct pack_open *map, const char *key, double real)
{
    if (real != 0 && isfinite(real))
        pack_real(pack_key(map, key), real);
}

/* A time that is left out is long ago. */
PACK_INLINE void put_moment(struct pack_open *map, const char *key, double time)
{
    if (isfinite(time))
        pack_real(pack_key(map, key), time);
}

PACK_INLINE void put_text(struct pack_open *map, const char *key, struct text text)
{
    if (text.size)
        pack_text(pack_key(map, key), text);
}

void record_select(struct buffer *out, struct text world)
{
    struct pack_open map = open_record(out);
    put_text(&map, "world", world);
    put_natural(&map, "format", STATE_FORMAT);
    close_record(&map);
}

void record_world(struct buffer *out, const struct world *world, enum record_detail detail)
{
    struct pack_open map = open_record(out);
    pack_natural(pack_key(&map, "clock"), world->clock);
    put_real(&map, "time", world->time);
    put_flag(&map, "online", world->is_online);
    put_flag(&map, "was_online", world->was_online && !world->is_online);
    put_flag(&map, "entered", world->was_entered);
    /* Stored in the middle of an edit, the levels may fit no file, and are worked out afresh. */
    if (!world->recheck.is_everywhere && !world->recheck.has_box)
        put_natural(&map, "digest", world->in_force.file->digest);
    put_text(&map, "run", buffer_text(&world->run));
    put_text(&map, "previous_run", buffer_text(&world->previous_run));
    put_natural(&map, "epoch", world->epoch);
    put_flag(&map, "taken_over", world->is_taken_over);
    put_natural(&map, "edits_version", world->edits_version);
    if (world->has_own_date)
        pack_real(pack_key(&map, "date"), world->date);
    if (detail == RECORD_EXACT) {
        put_real(&map, "origin", world->origin);
        put_real(&map, "last_batch", world->last_batch);
        put_real(&map, "silent_since", world->silent_since);
        put_flag(&map, "restored", world->is_restored);
    } else if (world->share && text_is_name(text_of(world->share->sender))) {
        put_text(&map, "sender", text_of(world->share->sender));
    }
    close_record(&map);
}

void record_zone_state(struct buffer *out, const struct zone_state *state,
                       enum record_detail detail)
{
    const struct zone *zone = state->zone;
    struct pack_open map = open_record(out);
    put_text(&map, "zone", text_of(zone->id));
    put_text(&map, "owner", text_of(zone->owner));
    put_natural(&map, "episode", state->episode);
    put_flag(&map, "breached", state->is_breached);
    put_flag(&map, "vanished", state->has_vanished);
    put_flag(&map, "disarmed", !state->is_armed);
    put_natural(&map, "control", state->control);
    put_text(&map, "capturer", intern_text(state->capturer));
    if (state->episode || state->control) {
        put_text(&map, "name", text_of(zone->name));
        if (zone->meta_count)
            pack_map(pack_key(&map, "meta"), zone->meta_count);
        for (size_t i = 0; i < zone->meta_count; i++) {
            pack_string(out, zone->meta[i].key);
            pack_string(out, zone->meta[i].value);
        }
    }
    if (detail == RECORD_EXACT) {
        put_flag(&map, "quiet", state->is_quiet);
        put_real(&map, "quiet_since", state->quiet_since);
        put_moment(&map, "announced", state->announced);
        put_real(&map, "capture_since", state->capture_since);
    }
    close_record(&map);
}

PACK_INLINE void cursor_put_text(struct pack_cursor *cursor, const char *key, struct text text)
{
    if (text.size)
        cursor_text(cursor_key(cursor, key), text);
}

PACK_INLINE void cursor_put_float(struct pack_cursor *cursor, const char *key, float real)
{
    if (real != 0 && isfinite(real))
        cursor_real(cursor_key(cursor, key), real);
}

static void pack_presence(struct buffer *out, const struct world *world,
                          const struct presence *presence, enum record_detail detail)
{
    const struct zone *zone = presence->state->zone;
    bool measures = detail != RECORD_CHANGE && level_work(zone) <= QUICK_WORK_MAX;
    double distance = measures ? presence_measure(world, presence) : presence->distance;
    struct text id = text_of(zone->id);
    struct pack_open map = open_record(out);
    struct pack_cursor cursor = cursor_begin(out, FIELDS_BYTES_MAX + id.size);
    cursor_text(cursor_key(&cursor, KEY_ZONE), id);
    cursor_natural(cursor_key(&cursor, KEY_LEVEL), presence->level);
    cursor_natural(cursor_key(&cursor, KEY_RELATION), presence->relation);
    if (presence->role)
        cursor_natural(cursor_key(&cursor, KEY_ROLE), presence->role);
    if (presence->is_shielded)
        cursor_true(cursor_key(&cursor, "shielded"));
    if (presence->is_former)
        cursor_true(cursor_key(&cursor, "former"));
    cursor_put_float(&cursor, KEY_DISTANCE, (float)distance);
    cursor_end(out, &cursor);
    map.count = cursor.keys;
    if (detail == RECORD_EXACT) {
        put_moment(&map, "since", presence->since);
        put_flag(&map, "new", presence->is_new);
    }
    close_record(&map);
}

static void put_waits(struct pack_open *map, const struct map *waits)
{
    if (!waits)
        return;
    pack_list(pack_key(map, "waits"), waits->count);
    size_t cursor = 0;
    for (const struct inbound_wait *wait; (wait = map_next(waits, &cursor));) {
        struct pack_open item = open_record(map->out);
        put_text(&item, "zone", text_of(wait->zone));
        put_real(&item, "since", wait->since);
        close_record(&item);
    }
}

void record_entity(struct buffer *out, const struct world *world, const struct entity *entity,
                   enum record_detail detail)
{
    struct pack_open map = open_record(out);
    struct pack_cursor cursor = cursor_begin(out, FIELDS_BYTES_MAX + 4 * UINT8_MAX);
    cursor_put_text(&cursor, "entity", entity_id(entity));
    cursor_put_text(&cursor, KEY_FACTION, intern_text(entity->faction));
    cursor_put_text(&cursor, "kind", intern_text(entity->kind));
    cursor_put_text(&cursor, "label", intern_repaired(entity->label));
    cursor_reals(cursor_key(&cursor, KEY_POSITION), entity->pos, entity->has_height ? 3 : 2);
    cursor_put_float(&cursor, "heading", entity->heading);
    size_t count = 0;
    LIST_EACH(link, &entity->presences)
        count++;
    if (count)
        cursor_list(cursor_key(&cursor, "in"), count);
    cursor_end(out, &cursor);
    map.count = cursor.keys;
    LIST_EACH(link, &entity->presences)
        pack_presence(out, world, presence_of_entity(link), detail);
    if (detail == RECORD_EXACT) {
        put_real(&map, "reported", entity->reported);
        put_real(&map, "last_seconds", entity->last_seconds);
        put_real(&map, "last_length_squared", entity->last_length_squared);
        put_flag(&map, "restored", entity->is_restored);
        put_flag(&map, "no_path", entity->had_no_path);
        put_flag(&map, "was_restored", entity->had_no_path && entity->was_restored);
        put_waits(&map, inbound_waits_of(world, entity));
    }
    close_record(&map);
}

void record_drop(struct buffer *out, struct text id)
{
    pack_map(out, 1);
    pack_string(out, "drop");
    pack_text(out, id);
}

void record_stamps(struct buffer *out, const struct world *world)
{
    pack_map(out, 1);
    pack_string(out, "stamps");
    pack_bytes(out, buffer_text(&world->edit_stamps));
}

void record_order(struct buffer *out, const struct zone_state *state)
{
    struct pack_open map = open_record(out);
    put_text(&map, "order", text_of(state->zone->id));
    struct pack_open list = pack_open_list(pack_key(&map, "present"));
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        LIST_EACH(link, &state->present[role]) {
            pack_map(pack_item(&list), 1);
            pack_string(out, "entity");
            pack_text(out, entity_id(presence_in_zone(link)->entity));
        }
    }
    pack_close(&list);
    close_record(&map);
}

void record_edit(struct buffer *out)
{
    pack_map(out, 1);
    pack_string(out, "edit");
}

void record_edits(struct buffer *out)
{
    pack_map(out, 1);
    pack_string(out, "edits");
}
