#include "daemon/fleet/peers.h"

#include "daemon/fleet/tenancy.h"
#include "daemon/fleet/uplink.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "proto/unpack.h"

enum { REPORT_ITEMS_MAX = 100000, MISSED_REPORTS_MAX = 3 };

struct peer {
    struct link link;
    char *name;
    struct arena arena;
    struct value report;
    double reported_at; /* by clock_seconds() */
    double mute_at;     /* 0 unless it is mute */
};

static struct text peer_key(const void *peer)
{
    return text_of(((const struct peer *)peer)->name);
}

static void peer_free(struct fleet *fleet, struct peer *peer)
{
    map_remove(&fleet->peers, peer);
    list_remove(&peer->link);
    arena_free(&peer->arena);
    free(peer->name);
    free(peer);
}

void peers_init(struct fleet *fleet)
{
    fleet->peers.key_of = peer_key;
    list_init(&fleet->all_peers);
}

void peers_free(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_peers)
        peer_free(fleet, OWNER_OF(link, struct peer, link));
    map_free(&fleet->peers);
}

static void pack_digest(struct pack_open *digests, const struct catalog *catalog, const char *match,
                        const char *path)
{
    pack_natural(pack_key(digests, match), catalog_shelf(catalog, path)->file->digest);
}

void peers_pack_report(const struct fleet *fleet, struct buffer *out)
{
    const struct catalog *catalog = fleet->server->catalog;
    const struct settings *settings = catalog->settings;
    struct pack_open map = pack_open_map(out);
    pack_string(pack_key(&map, "journal"), fleet->server->store.journal_name);
    pack_natural(pack_key(&map, "at"), clock_unix_ms());
    struct pack_open digests = pack_open_map(pack_key(&map, "zones"));
    for (size_t i = 0; i < settings->world_count; i++)
        pack_digest(&digests, catalog, settings->worlds[i].match, settings->worlds[i].zones);
    if (catalog->fallback)
        pack_digest(&digests, catalog, "*", catalog->fallback);
    pack_close(&digests);
    pack_close(&map);
}

void peers_learn(struct fleet *fleet, const char *node, struct text report)
{
    struct peer *peer = map_find(&fleet->peers, text_of(node));
    if (!peer) {
        peer = memory_new(1, sizeof *peer);
        peer->name = memory_copy_string(node);
        map_add(&fleet->peers, peer);
        list_insert(&fleet->all_peers, &peer->link);
    }
    arena_clear(&peer->arena);
    report = arena_copy(&peer->arena, report);
    if (!report.size ||
        unpack_value(&report, REPORT_ITEMS_MAX, &peer->arena, &peer->report) != UNPACK_OK) {
        peer_free(fleet, peer);
        return;
    }
    /* A report that is read as it is written is fresh, whatever the other node's clock says. */
    double at_ms = 0;
    value_number(value_find(&peer->report, "at"), &at_ms);
    double age = fleet->reach == REACH_UP ? 0 : ((double)clock_unix_ms() - at_ms) / 1e3;
    peer->reported_at = clock_seconds() - fmax(0, age);
    peer->mute_at = 0;
    struct text journal = value_text(value_find(&peer->report, "journal"));
    if (fleet->reach == REACH_UP && fleet_is_me(fleet, text_of(node)) &&
        !text_is(journal, fleet->server->store.journal_name)) {
        log_error("another daemon also calls itself node %s; each needs a name of its own", node);
        fleet->twin_heard_at = clock_seconds();
    }
}

/* The bucket is read in order, so this node's own last report marks how far it has heard. */
bool peers_is_lost(const struct fleet *fleet, struct text node, double seconds)
{
    const struct peer *me = map_find(&fleet->peers, text_of(fleet->node));
    const struct peer *peer = map_find(&fleet->peers, node);
    double since = fmax(fleet->up_since, peer ? peer->reported_at : 0);
    return me && fleet->reach == REACH_UP &&
           me->reported_at - since > fmax(seconds, MISSED_REPORTS_MAX * PEERS_REPORT_SECONDS);
}

size_t peers_count_silent(const struct fleet *fleet)
{
    size_t count = 0;
    LIST_EACH(link, &fleet->all_peers)
        count += peers_is_lost(fleet, text_of(OWNER_OF(link, struct peer, link)->name), 0);
    return count;
}

double peers_mute_seconds(const struct fleet *fleet, struct text node)
{
    const struct peer *peer = map_find(&fleet->peers, node);
    return peer && peer->mute_at ? clock_seconds() - peer->mute_at : INFINITY;
}

void peers_note_mute(struct fleet *fleet, struct text node, bool is_mute)
{
    struct peer *peer = map_find(&fleet->peers, node);
    if (peer)
        peer->mute_at = is_mute ? clock_seconds() : 0;
}

/* Adds each pattern of `ours` for which `theirs` has another file, or if `is_lacking`, none. */
static void pack_patterns(struct pack_open *list, const struct value *ours,
                          const struct value *theirs, bool is_lacking, struct arena *arena)
{
    for (size_t i = 0; value_is(ours, VALUE_MAP) && i < ours->count; i++) {
        struct text match = arena_copy(arena, value_text(&ours->items[2 * i]));
        if (!match.data || !text_is_utf8(match))
            continue;
        const struct value *our = &ours->items[2 * i + 1];
        const struct value *their = value_find(theirs, match.data);
        if (our == value_find(ours, match.data) &&
            (!their || (!is_lacking && their->natural != our->natural)))
            pack_text(pack_item(list), match);
    }
}

static void pack_nodes(const struct fleet *fleet, struct buffer *out, struct arena *arena)
{
    struct buffer bytes = {0};
    struct value own = {0};
    peers_pack_report(fleet, &bytes);
    struct text rest = buffer_text(&bytes);
    unpack_value(&rest, SIZE_MAX, arena, &own);
    struct pack_open nodes = pack_open_list(out);
    LIST_EACH(link, &fleet->all_peers) {
        const struct peer *peer = OWNER_OF(link, struct peer, link);
        bool is_me = fleet_is_me(fleet, text_of(peer->name));
        const struct value *ours = value_find(&own, "zones");
        const struct value *theirs = is_me ? ours : value_find(&peer->report, "zones");
        double silence = is_me ? 0 : clock_seconds() - peer->reported_at;
        struct pack_open map = pack_open_map(pack_item(&nodes));
        pack_string(pack_key(&map, "node"), peer->name);
        pack_bool(pack_key(&map, "alive"), silence < MISSED_REPORTS_MAX * PEERS_REPORT_SECONDS);
        pack_real(pack_key(&map, "silence"), round(silence));
        struct pack_open patterns = pack_open_list(pack_key(&map, "other_zones"));
        pack_patterns(&patterns, ours, theirs, false, arena);
        pack_patterns(&patterns, theirs, ours, true, arena);
        pack_close(&patterns);
        pack_close(&map);
    }
    pack_close(&nodes);
    buffer_free(&bytes);
}

static void pack_worlds(const struct fleet *fleet, struct buffer *out, const struct filter *filter)
{
    struct pack_open worlds = pack_open_list(out);
    LIST_EACH(link, &fleet->all_tenancies) {
        const struct tenancy *tenancy = OWNER_OF(link, struct tenancy, in_fleet);
        const struct deed *deed = &tenancy->deed;
        if (!deed->node.size || !filter_passes(filter, FILTER_WORLDS, text_of(tenancy->name)))
            continue;
        struct pack_open map = pack_open_map(pack_item(&worlds));
        pack_string(pack_key(&map, "world"), tenancy->name);
        pack_text(pack_key(&map, "node"), deed->node);
        pack_natural(pack_key(&map, "epoch"), deed->epoch);
        pack_bool(pack_key(&map, "online"), deed->pulse.is_online);
        pack_close(&map);
    }
    pack_close(&worlds);
}

void peers_describe(struct gate *gate, struct call *call)
{
    const struct fleet *fleet = OWNER_OF(gate, struct fleet, gate);
    struct pack_open map = pack_open_map(pack_key(&call->reply, "fleet"));
    pack_string(pack_key(&map, "node"), fleet->node);
    pack_bool(pack_key(&map, "connected"), fleet->reach == REACH_UP);
    pack_worlds(fleet, pack_key(&map, "worlds"), call->filter);
    if (!access_has_bounds(call->access)) {
        if (fleet->reach == REACH_DOWN)
            pack_string(pack_key(&map, "trouble"), fleet->trouble.text);
        if (fleet->twin_heard_at &&
            clock_seconds() - fleet->twin_heard_at < MISSED_REPORTS_MAX * PEERS_REPORT_SECONDS)
            pack_bool(pack_key(&map, "name_shared"), true);
        pack_natural(pack_key(&map, "relayed"), uplink_relayed(fleet->uplink));
        pack_nodes(fleet, pack_key(&map, "nodes"), call->arena);
    }
    pack_close(&map);
}
