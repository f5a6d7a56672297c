/* The `map` op: a digest that tells a viewer when to ask for the zones again. */
#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/ops/zone_document.h"
#include "daemon/ops/zones_reply_job.h"
#include "daemon/web/assets.h"
#include "lib/engine/edits/zones_view.h"

static void pack_revision(struct call *call, uint64_t digest)
{
    char digits[sizeof digest * 2 + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, digest);
    pack_string(pack_key(&call->reply, "revision"), digits);
}

static bool digest_shown_zones(struct call *call, const struct world_zones *in_force)
{
    struct buffer bytes = {0};
    struct value document = zone_document(in_force, call->filter, call->arena);
    pack_value(&bytes, &document);
    pack_revision(call, XXH3_64bits(bytes.data, bytes.size));
    buffer_free(&bytes);
    return true;
}

static bool add_background(struct call *call)
{
    struct page_background background;
    if (assets_find_background(call->ops->config->settings, call->world, &background)) {
        struct point corners[] = {background.bounds.min, background.bounds.max};
        struct value bounds = zone_ring_to_value(
            (struct ring){.points = corners, .count = COUNT_OF(corners)}, call->arena);
        pack_value(pack_key(&call->reply, "background"), &bounds);
    }
    return true;
}

/* The world's own digest is cheap. But it would tell a token bounded to owners when other owners'
 * zones change, so that token's digest is of just what it sees. */
static bool describe_map(struct call *call)
{
    struct world_view world;
    if (call->has_owner_bounds)
        return world_job_start(call, digest_shown_zones, add_background);
    if (!call_view_world(call, &world))
        return false;
    pack_revision(call, world_zones_digest(world.zones));
    pack_natural(pack_key(&call->reply, "resets"), world.zones->resets);
    return add_background(call);
}

const struct op op_map = {
    .name = "map",
    .run = describe_map,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .has_world = true,
    .has_filters = true,
};
