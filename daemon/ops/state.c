#include "daemon/ops/state.h"

#include "daemon/ops/view.h"
#include "lib/engine/entity.h"
#include "lib/engine/inspect.h"

enum {
    /* Past this many in one reply, zones that are clear and empty are left out. */
    IDLE_ZONES_MAX = 100000,
    /* Past this size a reply lists nobody, and only zones in alarm, which must never be missed. */
    DETAILED_BYTES_MAX = VIEW_BYTES_MAX / 2,
    UNKNOWN_FACTIONS_MAX = 1000,
};

static bool is_abridged(const struct buffer *out)
{
    return out->size > DETAILED_BYTES_MAX;
}

static void pack_present(struct buffer *out, const struct post *post, const struct filter *filter)
{
    struct pack_open list = pack_open_list(out);
    for (int standing = STANDING_COUNT - 1; post && standing >= 0; standing--) {
        LIST_EACH(link, &post->present[standing]) {
            const struct presence *presence = OWNER_OF(link, struct presence, in_post);
            if (is_abridged(out))
                break;
            if (!filter_passes(filter, FILTER_ENTITIES, entity_key(presence->entity)))
                continue;
            struct pack_open map = pack_open_map(pack_item(&list));
            pack_text(pack_key(&map, "entity"), entity_key(presence->entity));
            pack_text(pack_key(&map, "faction"), name_text(presence->entity->faction));
            pack_string(pack_key(&map, "relation"), relation_name(presence->relation));
            pack_string(pack_key(&map, "level"), level_name(presence->level));
            if (presence->entity->label)
                pack_text(pack_key(&map, "label"), name_text(presence->entity->label));
            if (standing == STANDING_INTRUDER)
                pack_bool(pack_key(&map, "intruder"), true);
            pack_close(&map);
        }
    }
    pack_close(&list);
}

static void pack_zone(struct pack_open *list, const struct zone *zone, const struct post *post,
                      const struct filter *filter)
{
    if (!filter_passes(filter, FILTER_ZONES, text_of(zone->id)) ||
        !filter_passes(filter, FILTER_OWNERS, text_of(zone->owner)))
        return;
    bool is_open = post && post->episode;
    if (is_abridged(list->out) && (!is_open || list->out->size > VIEW_BYTES_MAX))
        return;
    struct pack_open map = pack_open_map(pack_item(list));
    pack_string(pack_key(&map, "zone"), zone->id);
    pack_string(pack_key(&map, "owner"), zone->owner);
    pack_string(pack_key(&map, "status"), !is_open            ? "clear"
                                          : post->is_breached ? "breach"
                                                              : "alarm");
    if (is_open)
        pack_natural(pack_key(&map, "episode"), post->episode);
    pack_present(pack_key(&map, "present"), post, filter);
    pack_close(&map);
}

static void pack_zones(struct pack_open *map, const struct world *world,
                       const struct filter *filter, size_t *idle_room)
{
    size_t count = world->layout.file->zone_count + world->layout.zones.count;
    bool lists_idle = count <= *idle_room;
    if (!lists_idle)
        pack_bool(pack_key(map, "idle_zones_omitted"), true);
    struct pack_open list = pack_open_list(pack_key(map, "zones"));
    if (lists_idle) {
        *idle_room -= count;
        struct index_hits zones = {0};
        layout_list(&world->layout, &zones);
        for (size_t i = 0; i < zones.found.count; i++) {
            const struct zone *zone = zones.found.items[i];
            pack_zone(&list, zone, map_find(&world->posts, text_of(zone->id)), filter);
        }
        free(zones.found.items);
    } else {
        LIST_EACH(link, &world->all_posts) {
            const struct post *post = OWNER_OF(link, struct post, in_world);
            pack_zone(&list, post->zone, post, filter);
        }
    }
    pack_close(&list);
}

/* These tell of entities anywhere in the world, so a token bounded to owners does not get them. */
static void pack_census(struct pack_open *map, const struct world *world, struct arena *arena)
{
    pack_natural(pack_key(map, "entities"), world->entities.count);
    struct value unknown = inspect_unknown_factions(world, arena);
    size_t count_max = is_abridged(map->out) ? 0 : UNKNOWN_FACTIONS_MAX;
    unknown.count = unknown.count < count_max ? unknown.count : count_max;
    pack_value(pack_key(map, "unknown_factions"), &unknown);
    struct nearness nearness = inspect_nearness(world);
    pack_bool(pack_key(map, "near"), nearness.is_near);
    if (!nearness.is_near)
        pack_natural(pack_key(map, "other_up"), nearness.other_up);
    if (nearness.out_of_height)
        pack_natural(pack_key(map, "out_of_height"), nearness.out_of_height);
}

void state_pack(struct call *call)
{
    const struct server *server = call->server;
    size_t idle_room = IDLE_ZONES_MAX;
    struct pack_open worlds = pack_open_list(pack_key(&call->reply, "worlds"));
    LIST_EACH(link, &server->engine->all_worlds) {
        const struct world *world = OWNER_OF(link, struct world, in_engine);
        if (!filter_passes(call->filter, FILTER_WORLDS, text_of(world->name)))
            continue;
        struct pack_open map = pack_open_map(pack_item(&worlds));
        pack_string(pack_key(&map, "world"), world->name);
        pack_bool(pack_key(&map, "online"), world->is_online);
        pack_real(pack_key(&map, "time"), world->time);
        if (!access_has_owner_bounds(call->access))
            pack_census(&map, world, call->arena);
        pack_zones(&map, world, call->filter, &idle_room);
        pack_close(&map);
    }
    pack_close(&worlds);
    if (is_abridged(&call->bytes))
        pack_bool(pack_key(&call->reply, "abridged"), true);
    if (server->reloader.problems.errors && !access_has_bounds(call->access)) {
        struct value errors = reloader_lines(&server->reloader, true, call->arena);
        pack_value(pack_key(&call->reply, "reload_errors"), &errors);
    }
    view_require_room(call, call->bytes.size);
}

bool op_state(struct call *call)
{
    if (!call_read_filter(call))
        return false;
    state_pack(call);
    return call->refusal.code == CODE_OK && call_conclude(call, OUTCOME_DONE);
}
