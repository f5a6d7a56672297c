#include "tests/engine/engine_harness.h"

#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/config/yaml.h"
#include "lib/engine/state/state_read.h"
#include "lib/engine/state/state_write.h"
#include "proto/positions_decode.h"
#include "tests/support/suite.h"

static const struct zone_file *zones_for(void *context, const char *world)
{
    return strcmp(world, "unserved") == 0 ? NULL : ((struct harness *)context)->file;
}

static void on_event(void *context, const struct event *event)
{
    log_add(&((struct harness *)context)->log, event);
}

static struct zone_file *parse_file(const char *zones)
{
    struct problems problems = {0};
    struct zone_file *file = zone_file_parse(text_of(zones), &problems);
    if (!file)
        ck_abort_msg("%s in %.1500s", problems_first_error(&problems), zones);
    problems_free(&problems);
    return file;
}

struct harness *harness_new(const char *zones, const struct kernel *kernel)
{
    struct harness *harness = memory_new(1, sizeof *harness);
    harness->file = parse_file(zones);
    harness->options = (struct engine_options){
        kernel, ENGINE_DEFAULT_LIMITS, HARNESS_OFFLINE_AFTER, zones_for, on_event, harness};
    harness->engine = engine_new(&harness->options);
    harness_wait(harness, 1000);
    state_write_into(harness->engine, &harness->stored);
    return harness;
}

void harness_free(struct harness *harness)
{
    if (!harness)
        return;
    engine_free(harness->engine);
    zone_file_free(harness->file);
    free(harness->log.list.items);
    buffer_free(&harness->stored);
    problems_free(&harness->problems);
    arena_free(&harness->arena);
    free(harness);
}

static void give_types(struct value *value, struct arena *arena)
{
    size_t items = value->type == VALUE_MAP ? 2 * (size_t)value->count : value_length(value);
    for (size_t i = 0; i < items; i++)
        give_types(&value->items[i], arena);
    struct text text = value_text(value);
    if (!value->plain || !text.size)
        return;
    char *end = NULL;
    double number = strtod(arena_copy(arena, text).data, &end);
    if (!*end)
        *value = value_of_real(number);
    else if (text_is(text, "true") || text_is(text, "false"))
        *value = value_of_bool(text_is(text, "true"));
    else if (text_is(text, "nil"))
        *value = (struct value){0};
}

struct value harness_parse(struct harness *harness, const char *yaml)
{
    struct value value = {0};
    if (!yaml_read(text_of(yaml), &harness->arena, &value, &harness->problems))
        ck_abort_msg("%s in %.1500s", problems_first_error(&harness->problems), yaml);
    give_types(&value, &harness->arena);
    return value;
}

void harness_wait(struct harness *harness, double seconds)
{
    harness->now += seconds;
    harness->date += seconds;
    engine_set_date(harness->engine, harness->date);
}

struct edit_options harness_edit_options(struct harness *harness, bool transient)
{
    return (struct edit_options){
        .now = harness->now, .transient = transient, .problems = &harness->problems};
}

enum engine_status harness_send(struct harness *harness, const char *world, const char *yaml,
                                struct batch_result *result)
{
    struct value request = harness_parse(harness, yaml);
    struct batch batch;
    struct refusal refusal;
    ck_assert_msg(positions_read(&request, &harness->arena, &batch, &refusal), "%s",
                  refusal.message);
    return engine_step(harness->engine, world, &batch, harness->now, result);
}

enum engine_status harness_set(struct harness *harness, const char *world, const char *zones,
                               bool transient)
{
    struct value value = harness_parse(harness, zones);
    bool is_list = value.type == VALUE_LIST;
    struct edit_options options = harness_edit_options(harness, transient);
    return edits_set_zones(harness->engine, world, is_list ? value.items : &value,
                           is_list ? value.count : 1, &options);
}

void harness_reload(struct harness *harness, const char *zones)
{
    struct zone_file *old = harness->file;
    harness->file = parse_file(zones);
    engine_reload(harness->engine, harness->now, &harness->problems);
    zone_file_free(old);
}

void harness_compact(struct harness *harness)
{
    harness->stored.size = 0;
    state_write_snapshot(harness->engine, false, &harness->stored);
    state_write_into(harness->engine, &harness->stored);
}

void harness_restart(struct harness *harness, bool is_clean, const char *zones)
{
    if (is_clean) {
        harness->stored.size = 0;
        state_write_snapshot(harness->engine, true, &harness->stored);
    }
    uint64_t seq = engine_seq(harness->engine);
    engine_free(harness->engine);
    if (zones) {
        zone_file_free(harness->file);
        harness->file = parse_file(zones);
    }
    harness->now = harness->keeps_now ? harness->now : 500;
    harness->engine = engine_new(&harness->options);
    engine_set_date(harness->engine, harness->date);
    if (!state_read_engine(harness->engine, buffer_text(&harness->stored), seq, harness->now))
        ck_abort_msg("sound records were refused");
    harness_compact(harness);
}

const struct world *harness_world(const struct harness *harness, const char *name)
{
    return map_find(&harness->engine->worlds, text_of(name));
}

void harness_describe_zones(const struct harness *harness, const char *world, struct buffer *out)
{
    struct world_zones unedited;
    world_zones_init(&unedited, harness->file);
    struct index_hits zones = {0};
    world_zones_list(harness_world(harness, world) ? &harness_world(harness, world)->in_force
                                                   : &unedited,
                     &zones);
    struct arena arena = {0};
    for (size_t i = 0; i < zones.found.count; i++) {
        struct value zone = zone_to_value(zones.found.items[i], &arena);
        json_append(out, &zone);
        buffer_append_text(out, TEXT("\n"));
    }
    arena_free(&arena);
    free(zones.found.items);
}

void harness_drain(struct harness *harness)
{
    struct engine *engine = harness->engine;
    harness->now += 2 * HARNESS_OFFLINE_AFTER;
    engine_tick(engine, harness->now);
    if (engine->online_count || engine->held.entities || engine->held.presences ||
        engine->alarm_count || engine->wait_count)
        ck_abort_msg("left: %zu worlds, %zu entities, %zu presences, %zu alarms",
                     engine->online_count, engine->held.entities, engine->held.presences,
                     engine->alarm_count);
    ARRAY(const char *) edited = {0};
    LIST_EACH(link, &engine->all_worlds) {
        const struct world *world = CONTAINER_OF(link, struct world, in_engine);
        if (world->entities.count || world->zone_states.count || world->timers.count ||
            world->factions.count || world->details.count)
            ck_abort_msg("%s is offline, but not empty", world->name);
        if (world_zones_has_edits(&world->in_force))
            *ARRAY_ADD(&edited) = arena_copy(&harness->arena, text_of(world->name)).data;
    }
    bool all_reset = true;
    for (size_t i = 0; i < edited.count; i++)
        all_reset &= edits_reset(engine, edited.items[i], true,
                                 &(struct edit_options){.now = harness->now}) == ENGINE_OK;
    free(edited.items);
    if (all_reset && engine->edit_budget.bytes)
        ck_abort_msg("left: %zu bytes of edits", engine->edit_budget.bytes);
}
