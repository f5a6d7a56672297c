#include "tests/engine/rig.h"

#include <stdlib.h>

#include "lib/config/yaml.h"
#include "lib/engine/persist.h"
#include "lib/engine/restore.h"
#include "lib/formats/json.h"
#include "tests/support/suite.h"

static const struct zone_file *zones_for(void *context, const char *world)
{
    return strcmp(world, "unserved") == 0 ? NULL : ((struct rig *)context)->file;
}

static void on_event(void *context, const struct event *event)
{
    log_add(&((struct rig *)context)->log, event);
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

struct rig *rig_new(const char *zones, const struct kernel *kernel)
{
    struct rig *rig = memory_new(1, sizeof *rig);
    rig->file = parse_file(zones);
    rig->options = (struct engine_options){
        kernel, ENGINE_DEFAULT_LIMITS, RIG_OFFLINE_AFTER, zones_for, on_event, rig};
    rig->engine = engine_new(&rig->options);
    rig->now = 1000;
    persist_into(rig->engine, &rig->stored);
    return rig;
}

void rig_free(struct rig *rig)
{
    if (!rig)
        return;
    engine_free(rig->engine);
    zone_file_free(rig->file);
    free(rig->log.list.items);
    buffer_free(&rig->stored);
    problems_free(&rig->problems);
    arena_free(&rig->arena);
    free(rig);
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

struct value rig_parse(struct rig *rig, const char *yaml)
{
    struct value value = {0};
    if (!yaml_read(text_of(yaml), &rig->arena, &value, &rig->problems))
        ck_abort_msg("%s in %.1500s", problems_first_error(&rig->problems), yaml);
    give_types(&value, &rig->arena);
    return value;
}

enum outcome rig_set(struct rig *rig, const char *world, const char *zones, bool transient)
{
    struct value value = rig_parse(rig, zones);
    bool is_list = value.type == VALUE_LIST;
    return engine_set_zones(rig->engine, world, is_list ? value.items : &value,
                            is_list ? value.count : 1, transient, rig->now, &rig->problems);
}

void rig_reload(struct rig *rig, const char *zones)
{
    struct zone_file *old = rig->file;
    rig->file = parse_file(zones);
    engine_reload(rig->engine, rig->now, &rig->problems);
    zone_file_free(old);
}

void rig_compact(struct rig *rig)
{
    rig->stored.size = 0;
    persist_snapshot(rig->engine, false, &rig->stored);
    persist_into(rig->engine, &rig->stored);
}

void rig_restart(struct rig *rig, bool is_clean, const char *zones)
{
    if (is_clean) {
        rig->stored.size = 0;
        persist_snapshot(rig->engine, true, &rig->stored);
    }
    uint64_t seq = engine_seq(rig->engine);
    engine_free(rig->engine);
    if (zones) {
        zone_file_free(rig->file);
        rig->file = parse_file(zones);
    }
    rig->now = 500;
    rig->engine = engine_new(&rig->options);
    if (!restore_engine(rig->engine, buffer_text(&rig->stored), seq, rig->now))
        ck_abort_msg("sound records were refused");
    rig_compact(rig);
}

const struct world *rig_world(const struct rig *rig, const char *name)
{
    return map_find(&rig->engine->worlds, text_of(name));
}

void rig_describe_zones(const struct rig *rig, const char *world, struct buffer *out)
{
    struct layout unedited;
    layout_init(&unedited, rig->file);
    struct index_hits zones = {0};
    layout_list(rig_world(rig, world) ? &rig_world(rig, world)->layout : &unedited, &zones);
    struct arena arena = {0};
    for (size_t i = 0; i < zones.found.count; i++) {
        struct value zone = zone_to_value(zones.found.items[i], &arena);
        json_append(out, &zone);
        buffer_append_text(out, TEXT("\n"));
    }
    arena_free(&arena);
    free(zones.found.items);
}

void rig_drain(struct rig *rig)
{
    struct engine *engine = rig->engine;
    rig->now += 2 * RIG_OFFLINE_AFTER;
    engine_tick(engine, rig->now);
    if (engine->online_count || engine->entity_count || engine->presence_count ||
        engine->alarm_count)
        ck_abort_msg("left: %zu worlds, %zu entities, %zu presences, %zu alarms",
                     engine->online_count, engine->entity_count, engine->presence_count,
                     engine->alarm_count);
    ARRAY(const char *) edited = {0};
    LIST_EACH(link, &engine->all_worlds) {
        const struct world *world = OWNER_OF(link, struct world, in_engine);
        if (world->entities.count || world->posts.count || world->timers.count ||
            world->factions.count || world->details.count)
            ck_abort_msg("%s is offline, but not empty", world->name);
        if (layout_has_edits(&world->layout))
            *ARRAY_ADD(&edited) = arena_copy(&rig->arena, text_of(world->name)).data;
    }
    bool all_reset = true;
    for (size_t i = 0; i < edited.count; i++)
        all_reset &= engine_reset(engine, edited.items[i], true, rig->now) == OUTCOME_DONE;
    free(edited.items);
    if (all_reset && engine->edit_bytes)
        ck_abort_msg("left: %zu bytes of edits", engine->edit_bytes);
}
