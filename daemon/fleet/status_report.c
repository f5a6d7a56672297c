#include "daemon/fleet/status_report.h"

#include "daemon/fleet/edit_sync.h"
#include "lib/codec/unpack.h"

struct fleet_health fleet_measure_health(const struct fleet *fleet, uint64_t stored_seq)
{
    struct fleet_health health = {.is_connected = fleet->link == LINK_UP,
                                  .unrelayed_events = stored_seq - fleet->relayed_seq};
    LIST_EACH(link, &fleet->peers.all)
        health.silent_nodes +=
            fleet_is_node_lost(fleet, text_of(CONTAINER_OF(link, struct peer, link)->name), 0);
    return health;
}

/* Adds each pattern of `ours` that `theirs` lacks or, unless `only_lacking`, has another file for.
 */
static void pack_patterns(struct pack_open *list, const struct value *ours,
                          const struct value *theirs, bool only_lacking, struct arena *arena)
{
    for (size_t i = 0; value_is(ours, VALUE_MAP) && i < ours->count; i++) {
        struct text match = arena_copy(arena, value_text(&ours->items[2 * i]));
        if (!match.data || !text_is_utf8(match))
            continue;
        const struct value *our = &ours->items[2 * i + 1];
        const struct value *their = value_find(theirs, match.data);
        if (our == value_find(ours, match.data) &&
            (!their || (!only_lacking && their->natural != our->natural)))
            pack_text(pack_item(list), match);
    }
}

static void pack_nodes(const struct fleet *fleet, struct buffer *out)
{
    struct arena arena = {0};
    struct buffer bytes = {0};
    struct value own = {0};
    peers_pack_report(&fleet->host, fleet->now.unix_ms, &bytes);
    struct text rest = buffer_text(&bytes);
    unpack_value(&rest, SIZE_MAX, &arena, &own);
    struct pack_open nodes = pack_open_list(out);
    LIST_EACH(link, &fleet->peers.all) {
        const struct peer *peer = CONTAINER_OF(link, struct peer, link);
        bool is_me = fleet_is_me(fleet, text_of(peer->name));
        const struct value *ours = value_find(&own, "zones");
        const struct value *theirs = is_me ? ours : value_find(&peer->report, "zones");
        double silence = is_me ? 0 : fleet->now.seconds - peer->reported_at;
        struct pack_open map = pack_open_map(pack_item(&nodes));
        pack_string(pack_key(&map, "node"), peer->name);
        pack_bool(pack_key(&map, "alive"), silence < PEERS_SILENT_SECONDS);
        pack_real(pack_key(&map, "silence"), round(silence));
        pack_natural(pack_key(&map, "format"), is_me ? FLEET_FORMAT : peer->format);
        struct pack_open patterns = pack_open_list(pack_key(&map, "other_zones"));
        pack_patterns(&patterns, ours, theirs, false, &arena);
        pack_patterns(&patterns, theirs, ours, true, &arena);
        pack_close(&patterns);
        pack_close(&map);
    }
    pack_close(&nodes);
    buffer_free(&bytes);
    arena_free(&arena);
}

static void pack_worlds(const struct fleet *fleet, struct buffer *out, const struct filter *filter)
{
    struct pack_open worlds = pack_open_list(out);
    LIST_EACH(link, &fleet->all_worlds) {
        const struct fleet_world *world = CONTAINER_OF(link, struct fleet_world, in_fleet);
        const struct world_record *record = &world->record;
        if (!record->node.size || !filter_passes(filter, FILTER_WORLDS, text_of(world->name)))
            continue;
        struct pack_open map = pack_open_map(pack_item(&worlds));
        pack_string(pack_key(&map, "world"), world->name);
        pack_text(pack_key(&map, "node"), record->node);
        pack_natural(pack_key(&map, "epoch"), record->epoch);
        pack_bool(pack_key(&map, "online"), record->status.is_online);
        if (edit_sync_is_unreadable(world))
            pack_bool(pack_key(&map, "edits_unreadable"), true);
        pack_close(&map);
    }
    pack_close(&worlds);
}

void fleet_describe(const struct fleet *fleet, const struct filter *filter, bool is_bounded,
                    struct buffer *out)
{
    struct pack_open map = pack_open_map(out);
    pack_string(pack_key(&map, "node"), fleet->host.node);
    pack_bool(pack_key(&map, "connected"), fleet->link == LINK_UP);
    pack_worlds(fleet, pack_key(&map, "worlds"), filter);
    if (!is_bounded) {
        if (fleet->link == LINK_DOWN)
            pack_string(pack_key(&map, "trouble"), fleet->link_error);
        if (fleet_is_name_shared(fleet))
            pack_bool(pack_key(&map, "name_shared"), true);
        pack_natural(pack_key(&map, "relayed"), fleet->relayed_seq);
        pack_nodes(fleet, pack_key(&map, "nodes"));
    }
    pack_close(&map);
}
