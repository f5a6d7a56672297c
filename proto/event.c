#include "proto/event.h"

#include "proto/pack.h"

/* A map of at most 65,535 pairs; the count is filled in at the end. */
static const unsigned char map_header[] = {0xde, 0, 0};

static void pack_entity(struct pack_open *map, const struct event *event)
{
    pack_text(pack_key(map, "entity"), event->entity);
    pack_text(pack_key(map, "faction"), event->faction);
    if (event->kind.data)
        pack_text(pack_key(map, "kind"), event->kind);
    if (event->label.data)
        pack_text(pack_key(map, "label"), event->label);
    pack_list(pack_key(map, "pos"), event->pos_count);
    for (size_t i = 0; i < event->pos_count; i++)
        pack_real(map->out, event->pos[i]);
    pack_real(pack_key(map, "distance"), event->distance);
}

static void pack_episode(struct pack_open *map, const struct event *event)
{
    const struct zone *zone = event->zone;
    pack_natural(pack_key(map, "episode"), event->episode);
    if (event->intruders)
        pack_natural(pack_key(map, "intruders"), event->intruders);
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
    buffer_append(out, map_header, sizeof map_header);
    pack_natural(pack_key(&map, "seq"), event->seq);
    pack_natural(pack_key(&map, "at"), at_ms);
    pack_string(pack_key(&map, "type"), event_type_name(event->type));
    if (event->world) {
        pack_string(pack_key(&map, "world"), event->world);
        pack_real(pack_key(&map, "time"), event->time);
    }
    if (event->epoch)
        pack_natural(pack_key(&map, "epoch"), event->epoch);
    if (event->zone) {
        pack_string(pack_key(&map, "zone"), event->zone->id);
        pack_string(pack_key(&map, "owner"), event->zone->owner);
    }
    if (event->entity.data)
        pack_entity(&map, event);
    if (event->relation != RELATION_UNSTATED) {
        pack_string(pack_key(&map, "relation"), relation_name(event->relation));
        pack_string(pack_key(&map, "from"), level_name(event->from));
        pack_string(pack_key(&map, "to"), level_name(event->to));
    }
    if (event->reason != REASON_NONE)
        pack_string(pack_key(&map, "reason"), reason_name(event->reason));
    if (event->zone && event->episode)
        pack_episode(&map, event);
    for (size_t i = 0; event->change && i < event->change->count; i++) {
        pack_value(pack_item(&map), &event->change->items[2 * i]);
        pack_value(out, &event->change->items[2 * i + 1]);
    }
    out->data[map.start + 2] = (char)map.count;
}
