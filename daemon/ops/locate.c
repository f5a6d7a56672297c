#include "daemon/ops/locate.h"

#include "daemon/ops/op.h"

static bool read_position(const struct value *list, double pos[3])
{
    size_t count = value_length(list);
    for (size_t i = 0; i < count && i < 3; i++)
        if (!value_number(&list->items[i], &pos[i]) || !(fabs(pos[i]) <= COORDINATE_MAX))
            return false;
    return count == 2 || count == 3;
}

static void pack_location(struct buffer *out, const struct location *location)
{
    const struct zone *zone = location->zone;
    struct pack_open map = pack_open_map(out);
    pack_string(pack_key(&map, "zone"), zone->id);
    pack_string(pack_key(&map, "level"), level_name(location->level));
    pack_real(pack_key(&map, "distance"), location->distance);
    pack_string(pack_key(&map, "relation"), relation_name(location->relation));
    pack_string(pack_key(&map, "owner"), zone->owner);
    msgpack_pack_int32(PACKER(pack_key(&map, "priority")), zone->priority);
    pack_bool(pack_key(&map, "armed"), location->is_armed);
    pack_map(pack_key(&map, "meta"), zone->meta_count);
    for (size_t i = 0; i < zone->meta_count; i++) {
        pack_string(out, zone->meta[i].key);
        pack_string(out, zone->meta[i].value);
    }
    pack_close(&map);
}

void locate_pack(struct pack_open *reply, const struct world_view *world,
                 const struct locate_query *query, const struct filter *filter)
{
    struct locations locations = {0};
    query_zones_at(world, query->pos, query->axes == 3, query->faction, &locations);
    struct pack_open zones = pack_open_list(pack_key(reply, "zones"));
    for (size_t i = 0; i < locations.found.count; i++) {
        struct location location = locations.found.items[i];
        const struct zone *zone = location.zone;
        bool is_its_anchor = zone->follow && text_is(query->entity, zone->follow);
        if (query->entity.size)
            location.relation =
                world_zones_relation(world->zones, zone, query->entity, query->faction);
        if (!is_its_anchor && filter_passes_zone(filter, zone))
            pack_location(pack_item(&zones), &location);
    }
    pack_close(&zones);
    free(locations.found.items);
}

static bool locate(struct call *call)
{
    struct world_view world;
    if (!call_view_world(call, &world))
        return false;
    const struct value *list = value_find(call->request, "pos");
    struct locate_query query = {.axes = value_length(list)};
    if (!read_position(list, query.pos))
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "pos must be a list of two or three numbers from -1e9 to 1e9");
    if (!request_text(call->request, "faction", call->arena, &query.faction, &call->refusal) ||
        !request_text(call->request, "entity", call->arena, &query.entity, &call->refusal))
        return false;
    locate_pack(&call->reply, &world, &query, call->filter);
    return true;
}

const struct op op_locate = {
    .name = "locate",
    .run = locate,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("pos", "faction", "entity"),
    .has_world = true,
    .has_filters = true,
};
