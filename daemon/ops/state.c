#include "daemon/ops/state.h"

#include "daemon/ops/pack_zone_states.h"
#include "daemon/ops/request_hook.h"
#include "lib/engine/edits/zones_view.h"

enum { UNKNOWN_FACTIONS_MAX = 1000, LONG_REPLY_BYTES = 2 << 20 };

/* The engine's `now`, and the same moment in Unix time. */
struct clock_reading {
    double now;
    uint64_t unix_ms;
};

static uint64_t unix_ms_of(double then, struct clock_reading moment)
{
    return moment.unix_ms - (uint64_t)(fmax(moment.now - then, 0) * 1e3);
}

static void pack_rejected(struct buffer *out, const struct refusals *refusals,
                          struct clock_reading moment)
{
    struct pack_open map = pack_open_map(out);
    pack_natural(pack_key(&map, "count"), refusals->rows);
    for (size_t i = 0; i < refusals->rejections.count; i++) {
        const struct rejection *each = &refusals->rejections.items[i];
        struct text id = {each->id, each->id_size};
        if (each->at == refusals->row_at && each->fault == refusals->row_fault &&
            text_is_utf8(id)) {
            pack_text(pack_key(&map, "entity"), id);
            break;
        }
    }
    pack_string(pack_key(&map, "error"), row_fault_message(refusals->row_fault));
    pack_natural(pack_key(&map, "at"), unix_ms_of(refusals->row_at, moment));
    pack_close(&map);
}

static void pack_refusals(struct pack_open *map, const struct refusals *refusals,
                          struct clock_reading moment)
{
    last_refusal_pack(map, "refused",
                      &(struct last_refusal){.count = refusals->batches,
                                             .at_ms = unix_ms_of(refusals->batch_at, moment),
                                             .message = refusals->message});
    if (refusals->rows)
        pack_rejected(pack_key(map, "rejected"), refusals, moment);
    if (refusals_runs_alternate(refusals, moment.now))
        pack_bool(pack_key(map, "runs_alternate"), true);
}

static void pack_diagnosis(struct pack_open *map, const struct world_view *world, bool is_abridged)
{
    pack_natural(pack_key(map, "entities"), world->entity_count);
    struct arena arena = {0};
    struct value unknown = query_unnamed_factions(world, &arena);
    size_t count_max = is_abridged ? 0 : UNKNOWN_FACTIONS_MAX;
    unknown.count = unknown.count < count_max ? unknown.count : count_max;
    pack_value(pack_key(map, "unknown_factions"), &unknown);
    arena_free(&arena);
    if (world_zones_lack_enemies(world->zones))
        pack_bool(pack_key(map, "no_enemies"), true);
    struct position_diagnosis diagnosis = query_diagnosis(world);
    pack_bool(pack_key(map, "near"), diagnosis.is_near);
    if (!diagnosis.is_near)
        pack_natural(pack_key(map, "other_up"), diagnosis.other_up);
    if (diagnosis.out_of_height)
        pack_natural(pack_key(map, "out_of_height"), diagnosis.out_of_height);
}

/* A world's part has its map, and counts the idle zones that it has room for. */
struct state_read {
    struct sliced_read base;
    const struct step_clock *clock;
    bool has_owner_bounds;
    struct zone_states_query query;
    struct pack_open map; /* of the world under way */
    struct zone_states_cursor cursor;
    struct buffer room; /* for the reply; see make_room() */
};

static struct state_read *state_read_of(struct sliced_read *base)
{
    return CONTAINER_OF(base, struct state_read, base);
}

static void pack_summary(struct state_read *read, const struct world_view *world)
{
    struct pack_open *map = &read->map;
    pack_string(pack_key(map, "world"), world->name);
    pack_bool(pack_key(map, "online"), world->is_online);
    pack_real(pack_key(map, "time"), world->time);
    if (world->has_own_date)
        pack_real(pack_key(map, "date"), world->date);
    /* These tell of entities and zones anywhere in the world. */
    if (read->has_owner_bounds)
        return;
    pack_diagnosis(map, world, zone_states_are_abridged(&read->query, 0));
    pack_refusals(map, world->refusals,
                  (struct clock_reading){read->clock->now, read->clock->step_ms});
}

/* The parts are joined in one turn. That is quick but for the first touch of each page of a long
 * reply, which is therefore made slice by slice. */
static void make_room(struct buffer *room, size_t bytes)
{
    if (bytes < LONG_REPLY_BYTES || bytes <= room->size)
        return;
    if (!room->data)
        buffer_reserve(room, ZONE_STATES_DETAILED_BYTES_MAX);
    memset(buffer_reserve(room, bytes - room->size), 0, bytes - room->size);
    room->size = bytes;
}

static bool read_world(struct sliced_read *base, const struct world_view *world,
                       struct world_part *part)
{
    struct state_read *read = state_read_of(base);
    if (part->bytes.size == 0) {
        read->map = pack_open_map(&part->bytes);
        pack_summary(read, world);
    }
    size_t idle_room = read->query.idle_room;
    bool is_done = pack_zone_states(&read->map, world, &read->query, &read->cursor);
    part->count += idle_room - read->query.idle_room;
    make_room(&read->room, read->query.other_bytes + part->bytes.size);
    if (is_done) {
        pack_close(&read->map);
        read->query.other_bytes += part->bytes.size;
    }
    return is_done;
}

static void drop_world(struct sliced_read *base, struct world_part *part)
{
    struct state_read *read = state_read_of(base);
    if (part != base->paused_in)
        read->query.other_bytes -= part->bytes.size;
    read->query.idle_room += part->count;
    part->bytes.size = part->count = 0;
    zone_states_cursor_clear(&read->cursor);
}

static void drop_all(struct sliced_read *base)
{
    struct state_read *read = state_read_of(base);
    buffer_free(&read->room);
    read->query.other_bytes = 0;
    read->query.idle_room = ZONE_STATES_IDLE_MAX;
    zone_states_cursor_clear(&read->cursor);
}

bool state_begin_read(struct call *call)
{
    static const struct sliced_read_type type = {read_world, drop_world, drop_all,
                                                 .is_of_one_moment = true};
    struct zone_states_query query = {.filter = call->filter, .idle_room = ZONE_STATES_IDLE_MAX};
    bool lists_present = true;
    if (!request_flag(call->request, "alarmed", &query.only_alarmed, &call->refusal) ||
        !request_flag(call->request, "present", &lists_present, &call->refusal))
        return false;
    query.omits_present = !lists_present;
    struct state_read *read = call_new_read(call, &type, sizeof *read);
    read->clock = call->ops->clock;
    read->has_owner_bounds = access_has_owner_bounds(call->access);
    read->query = query;
    read->query.read = &read->base;
    return true;
}

static void pack_worlds(struct call *call)
{
    struct state_read *read = state_read_of(call->read);
    if (read->room.data) {
        read->room.size = 0;
        buffer_append_text(&read->room, buffer_text(&call->bytes));
        buffer_free(&call->bytes);
        call->bytes = read->room;
        read->room = (struct buffer){0};
    }
    struct pack_open worlds = pack_open_list(pack_key(&call->reply, "worlds"));
    for (struct world_view world = {0}; query_next_world(call->engine, &world);) {
        const struct world_part *part = sliced_read_part(call->read, world.name);
        if (part)
            buffer_append_text(pack_item(&worlds), buffer_text(&part->bytes));
    }
    pack_close(&worlds);
    if (zone_states_are_abridged(&read->query, 0))
        pack_bool(pack_key(&call->reply, "abridged"), true);
}

static void pack_unheard_worlds(struct call *call)
{
    const struct refused_worlds *unheard = &call->ops->unheard;
    struct pack_open list = {0};
    for (size_t i = 0; i < unheard->count; i++) {
        const struct unheard_world *each = &unheard->items[i];
        struct world_view world;
        if (!filter_passes(call->filter, FILTER_WORLDS, text_of(each->name)) ||
            (query_world(call->engine, each->name, &world) && world.is_known))
            continue;
        if (!list.out)
            list = pack_open_list(pack_key(&call->reply, "refused_worlds"));
        struct pack_open map = pack_open_map(pack_item(&list));
        pack_string(pack_key(&map, "world"), each->name);
        last_refusal_pack(&map, "refused", &each->refusal);
        pack_close(&map);
    }
    if (list.out)
        pack_close(&list);
}

bool state_pack(struct call *call)
{
    const struct live_config *config = call->ops->config;
    pack_worlds(call);
    if (!access_has_owner_bounds(call->access))
        pack_unheard_worlds(call);
    if (config->problems.errors && !access_has_bounds(call->access)) {
        struct value errors = live_config_problems(config, true, call->arena);
        pack_value(pack_key(&call->reply, "reload_errors"), &errors);
    }
    return call_require_room(call, call->bytes.size);
}

static bool describe_state(struct call *call)
{
    struct request_hook *hook = call->ops->request_hook;
    if (!state_pack(call))
        return false;
    if (hook)
        hook->describe(hook, call);
    return call_reply_status(call, ENGINE_OK);
}

const struct op op_state = {
    .name = "state",
    .begin_read = state_begin_read,
    .run = describe_state,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("alarmed", "present"),
    .has_filters = true,
};
