#include "proto/event_encode.h"

#include "lib/codec/pack_cursor.h"

/* More than pack_common() writes beside the names that users choose. */
enum { COMMON_BYTES_MAX = 400 };

PACK_INLINE void pack_entity(struct pack_cursor *cursor, const struct event *event)
{
    cursor_text(cursor_key(cursor, "entity"), event->entity);
    cursor_text(cursor_key(cursor, "faction"), event->faction);
    if (event->kind.data)
        cursor_text(cursor_key(cursor, "kind"), event->kind);
    if (event->label.data)
        cursor_text(cursor_key(cursor, "label"), event->label);
    cursor_reals(cursor_key(cursor, "pos"), event->pos, event->pos_count);
    cursor_real(cursor_key(cursor, "distance"), event->distance);
}

/* Begins the map, with all the fields that a presence event can have. Returns how many it wrote. */
static uint32_t pack_common(struct buffer *out, const struct event *event, uint64_t at_ms)
{
    struct text world = text_of(event->world);
    struct text zone = text_of(event->zone ? event->zone->id : NULL);
    struct text owner = text_of(event->zone ? event->zone->owner : NULL);
    struct pack_cursor cursor = cursor_begin(
        out, COMMON_BYTES_MAX + world.size + zone.size + owner.size + event->entity.size +
                 event->faction.size + event->kind.size + event->label.size);
    /* A map of at most 65,535 pairs; the count is filled in at the end. */
    cursor_append(&cursor, "\xde\0\0", 3);
    cursor_natural(cursor_key(&cursor, "seq"), event->seq);
    cursor_natural(cursor_key(&cursor, "at"), at_ms);
    cursor_text(cursor_key(&cursor, "type"), text_of(event_type_name(event->type)));
    if (event->world) {
        cursor_text(cursor_key(&cursor, "world"), world);
        cursor_real(cursor_key(&cursor, "time"), event->time);
    }
    if (event->epoch)
        cursor_natural(cursor_key(&cursor, "epoch"), event->epoch);
    if (event->zone) {
        cursor_text(cursor_key(&cursor, "zone"), zone);
        cursor_text(cursor_key(&cursor, "owner"), owner);
    }
    if (event->entity.data)
        pack_entity(&cursor, event);
    if (event->relation != RELATION_UNSTATED) {
        cursor_text(cursor_key(&cursor, "relation"), text_of(relation_name(event->relation)));
        cursor_text(cursor_key(&cursor, "from"), text_of(level_name(event->from)));
        cursor_text(cursor_key(&cursor, "to"), text_of(level_name(event->to)));
    }
    if (event->reason != REASON_NONE)
        cursor_text(cursor_key(&cursor, "reason"), text_of(reason_name(event->reason)));
    if (event->has_no_path)
        cursor_true(cursor_key(&cursor, "no_path"));
    if (event->is_takeover)
        cursor_true(cursor_key(&cursor, "takeover"));
    cursor_end(out, &cursor);
    return cursor.keys;
}

static void pack_control(struct pack_open *map, const struct event *event)
{
    pack_string(pack_key(map, "status"), control_name(event->control));
    if (event->faction.data)
        pack_text(pack_key(map, "faction"), event->faction);
    pack_map(pack_key(map, "counts"), event->counts_size);
    for (size_t i = 0; i < event->counts_size; i++) {
        pack_text(map->out, event->counts[i].faction);
        pack_natural(map->out, event->counts[i].count);
    }
}

/* The fields of the events that a zone gives, as opposed to those of one entity's presence. */
static void pack_zone_event(struct pack_open *map, const struct event *event)
{
    const struct zone *zone = event->zone;
    if (event->episode)
        pack_natural(pack_key(map, "episode"), event->episode);
    if (event->intruders) {
        pack_natural(pack_key(map, "intruders"), event->intruders);
        pack_natural(pack_key(map, "inside"), event->inside);
    }
    if (event->entity.data)
        pack_real(pack_key(map, "bearing"), event->bearing);
    if (event->type == EVENT_INBOUND)
        pack_real(pack_key(map, "eta"), event->eta);
    if (event->has_vanished)
        pack_bool(pack_key(map, "vanished"), true);
    if (event->has_stayed)
        pack_bool(pack_key(map, "stayed"), true);
    if (event->type == EVENT_CONTROL)
        pack_control(map, event);
    if (zone->name)
        pack_string(pack_key(map, "name"), zone->name);
    if (zone->meta_count)
        pack_map(pack_key(map, "meta"), zone->meta_count);
    for (size_t i = 0; i < zone->meta_count; i++) {
        pack_string(map->out, zone->meta[i].key);
        pack_string(map->out, zone->meta[i].value);
    }
}

void event_pack(struct buffer *out, const struct event *event, uint64_t at_ms)
{
    struct pack_open map = {out, out->size, 0};
    map.count = pack_common(out, event, at_ms);
    if (event->zone && event->relation == RELATION_UNSTATED)
        pack_zone_event(&map, event);
    for (size_t i = 0; event->change && i < event->change->count; i++) {
        pack_value(pack_item(&map), &event->change->items[2 * i]);
        pack_value(out, &event->change->items[2 * i + 1]);
    }
    out->data[map.start + 2] = (char)map.count;
}
