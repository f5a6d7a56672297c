/* Where things are: `locate` and `entities`. */
#include "daemon/ops/view.h"

#include "lib/engine/entity.h"
#include "lib/engine/inspect.h"
#include "lib/engine/world.h"

enum { ENTITIES_LISTED_MAX = 5000, SMALL_REPLY_BYTES = 64 << 10 };

bool view_require_room(struct call *call, size_t bytes)
{
    const struct server *server = call->server;
    if (bytes > VIEW_BYTES_MAX)
        return refuse(&call->refusal, CODE_TOO_LARGE,
                      "the reply would be over %d MiB; ask for less with the filters",
                      VIEW_BYTES_MAX >> 20);
    return bytes <= SMALL_REPLY_BYTES ||
           server->buffered_bytes <= server->settings->limits.buffered_megabytes << 20 ||
           refuse(&call->refusal, CODE_BUSY, "the daemon's buffers are full; try again");
}

bool view_world(struct call *call, bool (*view)(struct call *call, const struct world *world))
{
    if (!call_read_filter(call))
        return false;
    struct world *world = world_acquire(call->server->engine, call->world);
    if (!world)
        return call_conclude(call, OUTCOME_UNKNOWN_WORLD);
    bool is_done = view(call, world);
    world_release(world);
    return is_done && (call->is_deferred || view_require_room(call, call->bytes.size));
}

bool view_shows_zone(const struct call *call, const struct zone *zone)
{
    return filter_passes(call->filter, FILTER_ZONES, text_of(zone->id)) &&
           filter_passes(call->filter, FILTER_OWNERS, text_of(zone->owner));
}

static bool read_position(const struct value *list, double pos[3])
{
    size_t count = value_length(list);
    for (size_t i = 0; i < count && i < 3; i++)
        if (!value_number(&list->items[i], &pos[i]) || !(fabs(pos[i]) <= COORDINATE_MAX))
            return false;
    return count == 2 || count == 3;
}

static bool locate(struct call *call, const struct world *world)
{
    const struct value *list = value_find(call->request, "pos");
    double pos[3] = {0};
    if (!read_position(list, pos))
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "pos must be a list of two or three numbers from -1e9 to 1e9");
    const struct value *given = value_find(call->request, "faction");
    struct text faction = value_name(given, call->arena);
    if (value_is_given(given) && (!faction.data || faction.size > TEXT_NAME_MAX))
        return refuse(&call->refusal, faction.data ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
                      "faction must be text of at most %d bytes", TEXT_NAME_MAX);
    struct locations locations = {0};
    inspect_locate(world, pos, list->count == 3, faction, &locations);
    struct pack_open zones = pack_open_list(pack_key(&call->reply, "zones"));
    for (size_t i = 0; i < locations.found.count; i++) {
        const struct location *found = &locations.found.items[i];
        if (!view_shows_zone(call, found->zone))
            continue;
        struct pack_open map = pack_open_map(pack_item(&zones));
        pack_string(pack_key(&map, "zone"), found->zone->id);
        pack_string(pack_key(&map, "level"), level_name(found->level));
        pack_real(pack_key(&map, "distance"), found->distance);
        pack_string(pack_key(&map, "relation"), relation_name(found->relation));
        pack_close(&map);
    }
    pack_close(&zones);
    free(locations.found.items);
    return true;
}

bool op_locate(struct call *call)
{
    return view_world(call, locate);
}

static bool is_in_a_shown_zone(const struct call *call, const struct entity *entity)
{
    LIST_EACH(link, &entity->presences)
        if (view_shows_zone(call, OWNER_OF(link, struct presence, in_entity)->post->zone))
            return true;
    return false;
}

static void pack_row(struct buffer *out, const struct entity *entity)
{
    size_t coordinates = entity->has_height ? 3 : 2;
    size_t details = (entity->kind != NULL) + (entity->label != NULL);
    pack_list(out, 2 + coordinates + (details > 0));
    pack_text(out, entity_key(entity));
    pack_text(out, name_text(entity->faction));
    for (size_t i = 0; i < coordinates; i++)
        pack_real(out, entity->pos[i]);
    if (details)
        pack_map(out, details);
    if (entity->kind) {
        pack_string(out, "kind");
        pack_text(out, name_text(entity->kind));
    }
    if (entity->label) {
        pack_string(out, "label");
        pack_text(out, name_text(entity->label));
    }
}

/* Those in zones come first, so that they are the last to be left out. */
static bool list_entities(struct call *call, const struct world *world)
{
    uint64_t limit = ENTITIES_LISTED_MAX;
    if (!request_natural(call->request, "limit", &limit, &call->refusal))
        return false;
    limit = limit < ENTITIES_LISTED_MAX ? limit : ENTITIES_LISTED_MAX;
    bool shows_others = filter_passes(call->filter, FILTER_OWNERS, (struct text){0}) &&
                        filter_passes(call->filter, FILTER_ZONES, (struct text){0});
    size_t total = 0;
    struct pack_open rows = pack_open_list(pack_key(&call->reply, "entities"));
    for (int in_zones = 1; in_zones >= !shows_others; in_zones--) {
        LIST_EACH(link, &world->by_report) {
            const struct entity *entity = OWNER_OF(link, struct entity, by_report);
            if (is_in_a_shown_zone(call, entity) == in_zones &&
                filter_passes(call->filter, FILTER_ENTITIES, entity_key(entity)) && total++ < limit)
                pack_row(pack_item(&rows), entity);
        }
    }
    pack_close(&rows);
    pack_natural(pack_key(&call->reply, "total"), total);
    pack_bool(pack_key(&call->reply, "online"), world->is_online);
    pack_real(pack_key(&call->reply, "time"), world->time);
    return call_conclude(call, OUTCOME_DONE);
}

bool op_entities(struct call *call)
{
    return view_world(call, list_entities);
}
