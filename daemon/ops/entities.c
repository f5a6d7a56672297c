#include "daemon/ops/entities.h"

#include "daemon/ops/op.h"

static bool is_in_a_shown_zone(const struct filter *filter, const struct entity_view *entity)
{
    for (struct presence_view each = {0}; query_next_of_entity(entity, &each);)
        if (filter_passes_zone(filter, each.zone))
            return true;
    return false;
}

static bool shows_outsiders(const struct filter *filter)
{
    return filter_passes(filter, FILTER_OWNERS, (struct text){0}) &&
           filter_passes(filter, FILTER_ZONES, (struct text){0});
}

bool entities_filter_passes(const struct filter *filter, const struct entity_view *entity)
{
    return filter_passes(filter, FILTER_ENTITIES, entity->id) &&
           (shows_outsiders(filter) || is_in_a_shown_zone(filter, entity));
}

static void pack_row(struct buffer *out, const struct entity_view *entity)
{
    size_t details =
        (entity->kind.data != NULL) + (entity->label.data != NULL) + (entity->heading != 0);
    pack_list(out, 2 + entity->pos_count + (details > 0));
    pack_text(out, entity->id);
    pack_text(out, entity->faction);
    for (size_t i = 0; i < entity->pos_count; i++)
        pack_real(out, entity->pos[i]);
    if (details == 0)
        return;
    struct pack_open map = pack_open_map(out);
    if (entity->kind.data)
        pack_text(pack_key(&map, "kind"), entity->kind);
    if (entity->label.data)
        pack_text(pack_key(&map, "label"), entity->label);
    if (entity->heading != 0)
        pack_real(pack_key(&map, "heading"), entity->heading);
    pack_close(&map);
}

/* Those in zones come first, so that they are the last to be left out. */
void entities_pack(struct pack_open *reply, const struct world_view *world,
                   const struct filter *filter, uint64_t limit)
{
    limit = limit < ENTITIES_LISTED_MAX ? limit : ENTITIES_LISTED_MAX;
    size_t total = 0;
    struct pack_open rows = pack_open_list(pack_key(reply, "entities"));
    for (int in_zones = 1; in_zones >= !shows_outsiders(filter); in_zones--)
        for (struct entity_view entity = {0}; query_next_entity(world, &entity);)
            if (is_in_a_shown_zone(filter, &entity) == in_zones &&
                filter_passes(filter, FILTER_ENTITIES, entity.id) && total++ < limit)
                pack_row(pack_item(&rows), &entity);
    pack_close(&rows);
    pack_natural(pack_key(reply, "total"), total);
    pack_bool(pack_key(reply, "online"), world->is_online);
    pack_real(pack_key(reply, "time"), world->time);
    pack_zone_placements(reply, world, filter);
}

static bool list_entities(struct call *call)
{
    struct world_view world;
    uint64_t limit = ENTITIES_LISTED_MAX;
    if (!call_view_world(call, &world) ||
        !request_natural(call->request, "limit", &limit, &call->refusal))
        return false;
    entities_pack(&call->reply, &world, call->filter, limit);
    return call_reply_status(call, ENGINE_OK);
}

const struct op op_entities = {
    .name = "entities",
    .run = list_entities,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("limit"),
    .has_world = true,
    .has_filters = true,
};
