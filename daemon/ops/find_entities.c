/* The `find` op: entities by id or label, in every world that the token may see. */
#include "daemon/ops/entities.h"
#include "daemon/ops/op.h"
#include "daemon/ops/word_search.h"

enum { DEFAULT_LIMIT = 50, LIMIT_MAX = 1000 };

static void pack_found(struct buffer *out, const char *world, const struct entity_view *entity,
                       const struct filter *filter)
{
    struct pack_open map = pack_open_map(out);
    pack_string(pack_key(&map, "world"), world);
    pack_text(pack_key(&map, "entity"), entity->id);
    pack_text(pack_key(&map, "faction"), entity->faction);
    if (entity->kind.data)
        pack_text(pack_key(&map, "kind"), entity->kind);
    if (entity->label.data)
        pack_text(pack_key(&map, "label"), entity->label);
    pack_list(pack_key(&map, "pos"), entity->pos_count);
    for (size_t i = 0; i < entity->pos_count; i++)
        pack_real(out, entity->pos[i]);
    struct pack_open zones = pack_open_list(pack_key(&map, "zones"));
    for (struct presence_view each = {0}; query_next_of_entity(entity, &each);) {
        if (!filter_passes_zone(filter, each.zone))
            continue;
        struct pack_open zone = pack_open_map(pack_item(&zones));
        pack_string(pack_key(&zone, "zone"), each.zone->id);
        pack_string(pack_key(&zone, "level"), level_name(each.level));
        pack_close(&zone);
    }
    pack_close(&zones);
    pack_close(&map);
}

/* The first `limit` of each rank are kept. */
enum rank { RANK_EXACT, RANK_PARTIAL, RANK_COUNT };

struct tally {
    size_t kept[RANK_COUNT];
    uint64_t total;
};

struct find_read {
    struct sliced_read base;
    struct word_search search;
    uint64_t limit;
    struct buffer packed[RANK_COUNT];
    size_t ends[RANK_COUNT][LIMIT_MAX + 1]; /* how many bytes so many matches take */
    struct tally tally, before_world;
    struct entity_view entity; /* the last one looked at in the world under way */
};

static struct find_read *find_read_of(struct sliced_read *base)
{
    return CONTAINER_OF(base, struct find_read, base);
}

static void look_at(struct find_read *read, const char *world, const struct entity_view *entity)
{
    const struct word_search *search = &read->search;
    struct text names[] = {entity->id, entity->label};
    if (!search_matches(search, names, COUNT_OF(names)) ||
        !entities_filter_passes(read->base.filter, entity))
        return;
    bool is_exact = search_equals(search, entity->id) || search_equals(search, entity->label);
    enum rank rank = is_exact ? RANK_EXACT : RANK_PARTIAL;
    read->tally.total++;
    if (read->tally.kept[rank] == read->limit)
        return;
    pack_found(&read->packed[rank], world, entity, read->base.filter);
    read->ends[rank][++read->tally.kept[rank]] = read->packed[rank].size;
}

static bool read_world(struct sliced_read *base, const struct world_view *world,
                       struct world_part *part)
{
    (void)part;
    struct find_read *read = find_read_of(base);
    while (!sliced_read_pauses(base)) {
        if (!query_next_entity(world, &read->entity)) {
            read->entity = (struct entity_view){0};
            read->before_world = read->tally;
            return true;
        }
        look_at(read, world->name, &read->entity);
    }
    return false;
}

static void drop_world(struct sliced_read *base, struct world_part *part)
{
    (void)part;
    struct find_read *read = find_read_of(base);
    read->entity = (struct entity_view){0};
    read->tally = read->before_world;
    for (enum rank rank = 0; rank < RANK_COUNT; rank++)
        read->packed[rank].size = read->ends[rank][read->tally.kept[rank]];
}

static void drop_all(struct sliced_read *base)
{
    struct find_read *read = find_read_of(base);
    read->entity = (struct entity_view){0};
    read->tally = read->before_world = (struct tally){0};
    for (enum rank rank = 0; rank < RANK_COUNT; rank++)
        buffer_free(&read->packed[rank]);
}

static bool begin_read(struct call *call)
{
    static const struct sliced_read_type type = {read_world, drop_world, drop_all,
                                                 .is_of_one_moment = false};
    struct word_search search;
    uint64_t limit = DEFAULT_LIMIT;
    if (!search_read(&search, call->request, call->arena, &call->refusal) ||
        !request_natural(call->request, "limit", &limit, &call->refusal))
        return false;
    if (search.count == 0)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "search must be given: an id or a label");
    struct find_read *read = call_new_read(call, &type, sizeof *read);
    read->search = search;
    read->limit = limit < LIMIT_MAX ? limit : LIMIT_MAX;
    return true;
}

static bool find(struct call *call)
{
    const struct find_read *read = find_read_of(call->read);
    struct pack_open list = pack_open_list(pack_key(&call->reply, "entities"));
    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        size_t room = read->limit - list.count;
        size_t count = read->tally.kept[rank] < room ? read->tally.kept[rank] : room;
        buffer_append(list.out, read->packed[rank].data, read->ends[rank][count]);
        list.count += (uint32_t)count;
    }
    pack_close(&list);
    pack_natural(pack_key(&call->reply, "total"), read->tally.total);
    return true;
}

const struct op op_find = {
    .name = "find",
    .begin_read = begin_read,
    .run = find,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("search", "limit"),
    .has_filters = true,
};
