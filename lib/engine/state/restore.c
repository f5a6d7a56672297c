#include "lib/engine/state/restore.h"

#include <float.h>
#include <math.h>

#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/edits/edit_store.h"
#include "lib/engine/edits/world_reload.h"
#include "lib/engine/entity.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/inbound_repeat_waits.h"
#include "lib/engine/presence.h"
#include "lib/engine/state/records.h"
#include "lib/engine/world.h"
#include "lib/engine/zone_state.h"

/* One map that is being read. A key that is absent gives false, 0 or empty. */
struct fields {
    struct restorer *restorer;
    const struct value *map;
};

static void require(struct fields in, bool truth)
{
    in.restorer->failed |= !truth;
}

static bool read_flag(struct fields in, const char *key)
{
    const struct value *value = value_find(in.map, key);
    require(in, !value || value->type == VALUE_BOOL);
    return value && value_is_true(value);
}

static uint64_t read_natural(struct fields in, const char *key, uint64_t max)
{
    const struct value *value = value_find(in.map, key);
    uint64_t natural = 0;
    require(in, !value || (value_natural(value, &natural) && natural <= max));
    return natural <= max ? natural : 0;
}

static double number_of(struct fields in, const struct value *value, double max)
{
    double real = 0;
    bool is_valid = !value || (value_number(value, &real) && fabs(real) <= max);
    require(in, is_valid);
    return is_valid ? real : 0;
}

static double read_real(struct fields in, const char *key)
{
    return number_of(in, value_find(in.map, key), DBL_MAX);
}

static float read_float(struct fields in, const char *key)
{
    return (float)number_of(in, value_find(in.map, key), FLT_MAX);
}

static double read_moment(struct fields in, const char *key)
{
    return value_find(in.map, key) ? read_real(in, key) : -INFINITY;
}

static struct text read_bytes(struct fields in, const char *key)
{
    const struct value *value = value_find(in.map, key);
    bool is_valid = value_is(value, VALUE_TEXT) && value->count <= TEXT_NAME_MAX;
    require(in, !value || is_valid);
    return is_valid ? value_text(value) : (struct text){0};
}

static struct text read_text(struct fields in, const char *key)
{
    struct text text = read_bytes(in, key);
    require(in, text_is_utf8(text));
    return text;
}

static struct text read_name(struct fields in, const char *key)
{
    struct text name = read_bytes(in, key);
    require(in, text_is_name(name));
    return text_is_name(name) ? name : TEXT("?");
}

static const struct value *read_list(struct fields in, const char *key)
{
    const struct value *list = value_find(in.map, key);
    require(in, !list || list->type == VALUE_LIST);
    return list;
}

static const char *keep(struct restorer *restorer, struct text text)
{
    return arena_copy(&restorer->placeholders, text).data;
}

void restorer_free(struct restorer *restorer)
{
    arena_free(&restorer->placeholders);
}

void restore_select(struct restorer *restorer, struct text name)
{
    struct engine *engine = restorer->engine;
    restorer->world = map_find(&engine->worlds, name);
    if (restorer->world)
        return;
    restorer->world = world_new(engine, name, engine->no_zones);
    restorer->world->in_force.file = reload_file_for(restorer->world);
    restorer->world->is_restoring = true;
}

static void read_world(struct fields in, struct world *world)
{
    struct restorer *restorer = in.restorer;
    /* Format 1 had no record of this, but took it from a world's coming online. */
    if (restorer->is_migrated && !world->is_online && read_flag(in, "online"))
        edit_drop_late(world);
    restorer->engine->online_count -= world->is_online;
    world->is_online = false;
    list_remove(&world->by_activity);
    world->was_online = read_flag(in, "was_online");
    if (read_flag(in, "online"))
        world_mark_heard(world, restorer->now);
    /* The size of the share comes with the sender's next batch. */
    population_set_share(world, world->is_online ? &(struct sender){.name = read_text(in, "sender")}
                                                 : NULL);
    world->was_entered = read_flag(in, "entered");
    world->clock = (enum world_clock)read_natural(in, "clock", WORLD_CLOCK_OWN);
    world->time = read_real(in, "time");
    world->origin = restorer->now - world->time;
    world->has_other_file = read_natural(in, "digest", UINT64_MAX) != world->in_force.file->digest;
    world->run.size = world->previous_run.size = 0;
    buffer_append_text(&world->run, read_bytes(in, "run"));
    buffer_append_text(&world->previous_run, read_bytes(in, "previous_run"));
    world->epoch = read_natural(in, "epoch", UINT64_MAX);
    world->is_taken_over = read_flag(in, "taken_over");
    world->edits_version = read_natural(in, "edits_version", UINT64_MAX);
    world->has_own_date = value_find(in.map, "date") != NULL;
    world->date = read_real(in, "date");
    if (!restorer->is_exact)
        return;
    world->origin = read_real(in, "origin");
    world->last_batch = read_real(in, "last_batch");
    world->silent_since = read_real(in, "silent_since");
    world->is_restored = read_flag(in, "restored");
}

static struct zone_state *state_named(struct restorer *restorer, struct text id)
{
    struct zone_state *state = map_find(&restorer->world->zone_states, id);
    if (state)
        return state;
    struct zone *placeholder = arena_take(&restorer->placeholders, 1, sizeof *placeholder);
    *placeholder = (struct zone){.id = keep(restorer, id), .armed = true};
    return zone_state_for(restorer->world, placeholder);
}

static void read_meta(struct fields in, struct zone *placeholder)
{
    const struct value *meta = value_find(in.map, "meta");
    require(in, !meta || meta->type == VALUE_MAP);
    placeholder->meta_count = value_is(meta, VALUE_MAP) ? meta->count : 0;
    placeholder->meta =
        arena_take(&in.restorer->placeholders, placeholder->meta_count, sizeof *placeholder->meta);
    for (size_t i = 0; i < placeholder->meta_count; i++) {
        struct text key = value_text(&meta->items[2 * i]);
        struct text value = value_text(&meta->items[2 * i + 1]);
        require(in, key.data && value.data && text_is_utf8(key) && text_is_utf8(value));
        placeholder->meta[i] = (struct meta_pair){keep(in.restorer, key), keep(in.restorer, value)};
    }
}

static void read_zone_state(struct fields in, struct world *world)
{
    struct zone_state *state = state_named(in.restorer, read_name(in, "zone"));
    struct zone *placeholder = (struct zone *)state->zone;
    placeholder->owner = keep(in.restorer, read_text(in, "owner"));
    placeholder->name = keep(in.restorer, read_text(in, "name"));
    read_meta(in, placeholder);
    world->engine->alarm_count -= state->episode != 0;
    state->episode = read_natural(in, "episode", UINT64_MAX);
    world->engine->alarm_count += state->episode != 0;
    state->is_breached = read_flag(in, "breached");
    require(in, state->episode || !state->is_breached);
    state->has_vanished = read_flag(in, "vanished");
    state->is_armed = !read_flag(in, "disarmed");
    state->control = (enum control)read_natural(in, "control", CONTROL_CONTESTED);
    intern_assign(&world->details, &state->capturer, read_text(in, "capturer"));
    state->is_quiet = read_flag(in, "quiet");
    state->quiet_since = read_real(in, "quiet_since");
    state->announced = read_moment(in, "announced");
    state->capture_since = read_real(in, "capture_since");
}

/* Returns the id. */
static struct text forget_entity(struct fields in, const char *key, struct world *world)
{
    struct text id = read_text(in, key);
    require(in, id.size > 0);
    struct entity *entity = map_find(&world->entities, id);
    if (entity)
        entity_free(world, entity);
    return id.size ? id : TEXT("?");
}

static void read_presence(struct fields in, struct world *world, struct entity *entity)
{
    struct zone_state *state = state_named(in.restorer, read_name(in, KEY_ZONE));
    /* Presences join the ends of the lists, so that is where a repeated one would be. */
    for (const struct link *list = state->present; list < state->present + ROLE_COUNT; list++)
        require(in, list_is_empty(list) || presence_in_zone(list->previous)->entity != entity);
    struct presence *presence = presence_new(world, entity, state);
    enum level level = (enum level)read_natural(in, KEY_LEVEL, LEVEL_INSIDE);
    presence->relation = (uint8_t)read_natural(in, KEY_RELATION, RELATION_ENEMY);
    require(in, level != LEVEL_OUTSIDE && presence->relation != RELATION_UNSTATED);
    presence->is_shielded = read_flag(in, "shielded");
    presence_set(world, presence, level, (enum role)read_natural(in, KEY_ROLE, ROLE_INTRUDER));
    presence_set_new(presence, read_flag(in, "new") && presence->role == ROLE_INTRUDER);
    presence_set_former(presence, read_flag(in, "former") && presence->role != ROLE_INTRUDER);
    /* After a restart an intruder has dwelt long enough, whatever the dwell is now. */
    presence->since = read_moment(in, "since");
    presence->distance = read_real(in, KEY_DISTANCE);
}

static void read_motion(struct fields in, struct world *world, struct entity *entity)
{
    entity->reported = read_real(in, "reported");
    entity->last_seconds = read_real(in, "last_seconds");
    entity->last_length_squared = fabsf(read_float(in, "last_length_squared"));
    entity->is_restored = read_flag(in, "restored");
    entity->had_no_path = read_flag(in, "no_path");
    entity->was_restored = read_flag(in, "was_restored");
    const struct value *waits = read_list(in, "waits");
    for (size_t i = 0; i < value_length(waits); i++) {
        struct fields wait = {in.restorer, &waits->items[i]};
        inbound_waits_start(world, entity, read_name(wait, "zone"), read_real(wait, "since"));
    }
}

static void read_entity(struct fields in, struct world *world)
{
    struct entity *entity = entity_new(world, forget_entity(in, "entity", world));
    struct text faction = read_text(in, KEY_FACTION);
    struct text kind = read_text(in, "kind");
    const struct value *pos = read_list(in, KEY_POSITION);
    struct row row = {.faction = faction.data,
                      .faction_size = (uint8_t)faction.size,
                      .kind = kind.data,
                      .kind_size = (uint8_t)kind.size,
                      .heading = read_float(in, "heading"),
                      .has_height = value_length(pos) == 3};
    row_set_label(&row, read_bytes(in, "label"));
    require(in, value_length(pos) == 2 || row.has_height);
    for (size_t axis = 0; axis < value_length(pos) && axis < COUNT_OF(row.pos); axis++)
        row.pos[axis] = number_of(in, &pos->items[axis], COORDINATE_MAX);
    entity_update(world, entity, &row);
    /* Its next row finds out whether any of its zones follows. */
    entity->is_restored = entity->is_stored = entity->is_in_follower = true;
    if (in.restorer->is_exact)
        read_motion(in, world, entity);
    const struct value *presences = read_list(in, "in");
    for (size_t i = 0; i < value_length(presences); i++)
        read_presence((struct fields){in.restorer, &presences->items[i]}, world, entity);
}

static struct text presence_key(const void *presence)
{
    return entity_id(((const struct presence *)presence)->entity);
}

static void read_order(struct fields in)
{
    struct zone_state *state = state_named(in.restorer, read_name(in, "order"));
    struct map present = {.key_of = presence_key};
    for (enum role role = 0; role < ROLE_COUNT; role++)
        LIST_EACH(link, &state->present[role])
            map_add(&present, presence_in_zone(link));
    const struct value *list = read_list(in, "present");
    for (size_t i = 0; i < value_length(list); i++) {
        struct fields item = {in.restorer, &list->items[i]};
        struct presence *presence = map_find(&present, read_text(item, "entity"));
        if (presence)
            list_move(&state->present[presence->role], &presence->in_zone_state);
    }
    map_free(&present);
}

static void read_edits(struct fields in, struct world *world)
{
    const struct value *edits = read_list(in, "edits");
    for (size_t i = 0; i < value_length(edits); i++)
        require(in, edits_restore(world, &edits->items[i]));
}

static void read_stamps(struct fields in, struct world *world)
{
    const struct value *stamps = value_find(in.map, "stamps");
    require(in, stamps->type == VALUE_BYTES);
    world->edit_stamps.size = 0;
    buffer_append_text(&world->edit_stamps, value_bytes(stamps));
}

void restore_record(struct restorer *restorer, const struct value *record)
{
    struct fields in = {restorer, record};
    struct world *world = restorer->world;
    if (value_find(record, "world") && !restorer->is_exact) {
        require(in, read_natural(in, "format", STATE_FORMAT) == STATE_FORMAT);
        restore_select(restorer, read_name(in, "world"));
        return;
    }
    require(in, world != NULL);
    if (!world)
        return;
    if (value_find(record, "entity"))
        read_entity(in, world);
    else if (value_find(record, "clock"))
        read_world(in, world);
    else if (value_find(record, "zone"))
        read_zone_state(in, world);
    else if (value_find(record, "drop"))
        forget_entity(in, "drop", world);
    else if (value_find(record, "order"))
        read_order(in);
    else if (value_find(record, "edits"))
        read_edits(in, world);
    else if (value_find(record, "stamps"))
        read_stamps(in, world);
    else
        require(in, value_find(record, "edit") && edits_restore(world, value_find(record, "edit")));
}

bool restore_is_inconsistent(const struct world *world)
{
    if (world->is_online && world->clock != WORLD_CLOCK_UNSET)
        return false;
    LIST_EACH(link, &world->all_zone_states)
        if (CONTAINER_OF(link, struct zone_state, in_world)->episode)
            return true;
    return world->entities.count > 0 || world->clock != WORLD_CLOCK_UNSET;
}

/* Keeps the engine's online worlds in order of silence. */
static void order_by_silence(struct world *world)
{
    struct link *online = &world->engine->online;
    list_remove(&world->by_activity);
    struct link *place = online->next;
    while (place != online &&
           CONTAINER_OF(place, struct world, by_activity)->silent_since <= world->silent_since)
        place = place->next;
    list_insert(place, &world->by_activity);
}

void restore_finish(const struct restorer *restorer, struct world *world)
{
    if (!restorer->is_exact) {
        world_begin_step(world, restorer->now);
        world_restart_timers(world);
        world->is_restored = true;
    } else if (world->is_online) {
        order_by_silence(world);
    }
    /* An exact world's own clock must not move, and has passed its last batch. */
    double now = restorer->is_exact ? world->last_batch : restorer->now;
    reload_world(world, world->in_force.file, world->has_other_file, now, NULL);
    world_finish_step(world);
    world->is_restoring = false;
    world_release(world);
}
