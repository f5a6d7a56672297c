#include "daemon/fleet/peers.h"

#include "daemon/fleet/world_record.h"
#include "lib/base/memory.h"
#include "lib/codec/unpack.h"

enum { REPORT_ITEMS_MAX = 100000 };

/* A node that has been silent for this long is taken to be retired. */
static const double retired_seconds = 86400;

static struct text peer_key(const void *peer)
{
    return text_of(((const struct peer *)peer)->name);
}

static void peer_free(struct peers *peers, struct peer *peer)
{
    map_remove(&peers->by_name, peer);
    list_remove(&peer->link);
    arena_free(&peer->arena);
    free(peer->name);
    free(peer);
}

void peers_init(struct peers *peers)
{
    peers->by_name = (struct map){.key_of = peer_key};
    list_init(&peers->all);
}

void peers_free(struct peers *peers)
{
    LIST_EACH(link, &peers->all)
        peer_free(peers, CONTAINER_OF(link, struct peer, link));
    map_free(&peers->by_name);
}

void peers_pack_report(const struct fleet_host *host, uint64_t unix_ms, struct buffer *out)
{
    struct pack_open map = pack_open_map(out);
    pack_natural(pack_key(&map, "format"), FLEET_FORMAT);
    pack_string(pack_key(&map, "journal"), host->journal);
    pack_natural(pack_key(&map, "at"), unix_ms);
    struct pack_open digests = pack_open_map(pack_key(&map, "zones"));
    host->pack_zone_digests(host->context, &digests);
    pack_close(&digests);
    pack_close(&map);
}

struct peer *peers_find(const struct peers *peers, struct text node)
{
    return map_find(&peers->by_name, node);
}

const struct peer *peers_learn(struct peers *peers, const char *node, struct text report,
                               bool is_fresh, struct fleet_time now)
{
    struct peer *peer = peers_find(peers, text_of(node));
    if (!peer) {
        peer = memory_new(1, sizeof *peer);
        peer->name = memory_copy_string(node);
        map_add(&peers->by_name, peer);
        list_insert(&peers->all, &peer->link);
    }
    arena_clear(&peer->arena);
    report = arena_copy(&peer->arena, report);
    if (!report.size ||
        unpack_value(&report, REPORT_ITEMS_MAX, &peer->arena, &peer->report) != UNPACK_OK) {
        peer_free(peers, peer);
        return NULL;
    }
    double at_ms = 0;
    value_number(value_find(&peer->report, "at"), &at_ms);
    peer->reported_at = now.seconds - (is_fresh ? 0 : fmax(0, ((double)now.unix_ms - at_ms) / 1e3));
    peer->unanswered_at = 0;
    peer->format = 1;
    value_natural(value_find(&peer->report, "format"), &peer->format);
    return peer;
}

const char *peers_find_outdated(const struct peers *peers, const char *me, double now)
{
    LIST_EACH(link, &peers->all) {
        const struct peer *peer = CONTAINER_OF(link, struct peer, link);
        if (peer->format < FLEET_FORMAT && now - peer->reported_at < retired_seconds &&
            strcmp(peer->name, me) != 0)
            return peer->name;
    }
    return NULL;
}
