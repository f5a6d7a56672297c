#include "daemon/ops/entities.h"

#include <stdlib.h>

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

/* A walk through a world's entities. Those in zones are listed first, so that they are the last to
 * be left out. Empty when zeroed, but for `limit`. */
struct entity_listing {
    uint64_t limit, total;
    struct entity_view entity; /* the last one looked at */
    struct buffer insiders, outsiders;
    size_t insider_count;
    ARRAY(size_t) outsider_ends;
};

static void listing_clear(struct entity_listing *listing)
{
    buffer_free(&listing->insiders);
    buffer_free(&listing->outsiders);
    free(listing->outsider_ends.items);
    *listing = (struct entity_listing){.limit = listing->limit};
}

static void listing_add(struct entity_listing *listing, const struct filter *filter,
                        bool takes_outsiders)
{
    const struct entity_view *entity = &listing->entity;
    bool is_insider = is_in_a_shown_zone(filter, entity);
    if (!(is_insider || takes_outsiders) || !filter_passes(filter, FILTER_ENTITIES, entity->id))
        return;
    listing->total++;
    if (is_insider && listing->insider_count < listing->limit) {
        pack_row(&listing->insiders, entity);
        listing->insider_count++;
    } else if (listing->insider_count + listing->outsider_ends.count < listing->limit) {
        pack_row(&listing->outsiders, entity);
        *ARRAY_ADD(&listing->outsider_ends) = listing->outsiders.size;
    }
}

/* Returns false if it paused. `read` may be NULL. */
static bool listing_walk(struct entity_listing *listing, const struct world_view *world,
                         const struct filter *filter, struct sliced_read *read)
{
    bool takes_outsiders = shows_outsiders(filter);
    while (!sliced_read_pauses(read)) {
        if (!query_next_entity(world, &listing->entity))
            return true;
        listing_add(listing, filter, takes_outsiders);
    }
    return false;
}

static void listing_pack(struct pack_open *reply, const struct entity_listing *listing,
                         const struct world_view *world, const struct filter *filter)
{
    size_t room = listing->limit - listing->insider_count;
    size_t outsiders = listing->outsider_ends.count < room ? listing->outsider_ends.count : room;
    pack_list(pack_key(reply, "entities"), listing->insider_count + outsiders);
    buffer_append_text(reply->out, buffer_text(&listing->insiders));
    if (outsiders)
        buffer_append(reply->out, listing->outsiders.data,
                      listing->outsider_ends.items[outsiders - 1]);
    pack_natural(pack_key(reply, "total"), listing->total);
    pack_bool(pack_key(reply, "online"), world->is_online);
    pack_real(pack_key(reply, "time"), world->time);
    pack_zone_placements(reply, world, filter);
}

static uint64_t capped(uint64_t limit)
{
    return limit < ENTITIES_LISTED_MAX ? limit : ENTITIES_LISTED_MAX;
}

void entities_pack(struct pack_open *reply, const struct world_view *world,
                   const struct filter *filter, uint64_t limit)
{
    struct entity_listing listing = {.limit = capped(limit)};
    listing_walk(&listing, world, filter, NULL);
    listing_pack(reply, &listing, world, filter);
    listing_clear(&listing);
}

struct entities_read {
    struct sliced_read base;
    struct entity_listing listing;
};

static struct entity_listing *listing_of(struct sliced_read *base)
{
    return &CONTAINER_OF(base, struct entities_read, base)->listing;
}

/* The part gets the reply's pairs. */
static bool read_world(struct sliced_read *base, const struct world_view *world,
                       struct world_part *part)
{
    if (!listing_walk(listing_of(base), world, base->filter, base))
        return false;
    struct pack_open pairs = {.out = &part->bytes};
    listing_pack(&pairs, listing_of(base), world, base->filter);
    part->count = pairs.count;
    return true;
}

static void drop_all(struct sliced_read *base)
{
    listing_clear(listing_of(base));
}

static void drop_world(struct sliced_read *base, struct world_part *part)
{
    (void)part;
    drop_all(base);
}

static bool read_request(struct call *call, struct world_view *world, uint64_t *limit)
{
    *limit = ENTITIES_LISTED_MAX;
    return call_view_world(call, world) &&
           request_natural(call->request, "limit", limit, &call->refusal);
}

/* The map asks several times a second, so a small world is spared the queue of reads. */
static bool begin_read(struct call *call)
{
    static const struct sliced_read_type type = {read_world, drop_world, drop_all,
                                                 .is_of_one_moment = false};
    struct world_view world;
    uint64_t limit = 0;
    if (!read_request(call, &world, &limit))
        return false;
    if (world.entity_count > SLICED_READ_SMALL_WORLD_ITEMS) {
        struct entities_read *read = call_new_read(call, &type, sizeof *read);
        snprintf(read->base.only_world, sizeof read->base.only_world, "%s", call->world);
        read->listing.limit = capped(limit);
    }
    return true;
}

static bool list_entities(struct call *call)
{
    const struct world_part *part = call->read ? sliced_read_part(call->read, call->world) : NULL;
    struct world_view world;
    uint64_t limit = 0;
    if (!read_request(call, &world, &limit))
        return false;
    if (part && part->count) {
        buffer_append_text(call->reply.out, buffer_text(&part->bytes));
        call->reply.count += (uint32_t)part->count;
    } else {
        entities_pack(&call->reply, &world, call->filter, limit);
    }
    return call_reply_status(call, ENGINE_OK);
}

const struct op op_entities = {
    .name = "entities",
    .begin_read = begin_read,
    .run = list_entities,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("limit"),
    .has_world = true,
    .has_filters = true,
};
