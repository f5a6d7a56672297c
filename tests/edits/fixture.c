#include "tests/edits/fixture.h"

#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/config/yaml.h"
#include "lib/engine/query.h"

struct fixture *fixture;

static const struct zone_file *zones_for(void *context, const char *world)
{
    (void)world;
    return ((struct fixture *)context)->file;
}

static void append_shown(struct buffer *out, const struct value *value)
{
    size_t start = out->size;
    json_append(out, value);
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '"')
            out->data[i] = '\'';
}

static void on_event(void *context, const struct event *event)
{
    struct buffer *events = &((struct fixture *)context)->events;
    if (event->type != EVENT_CONFIG)
        return;
    if (events->size)
        buffer_format(events, "\n");
    append_shown(events, event->change);
}

static struct zone_file *parse_file(const char *zones)
{
    struct problems problems = {0};
    struct zone_file *file = zone_file_parse(text_of(zones), &problems);
    ck_assert_msg(file, "%s in %.2000s", problems_first_error(&problems), zones);
    problems_free(&problems);
    return file;
}

struct fixture *fixture_new(const char *zones)
{
    struct fixture *new = memory_new(1, sizeof *new);
    new->file = parse_file(zones);
    new->engine = engine_new(&(struct engine_options){.kernel = kernel_find(NULL),
                                                      .limits = ENGINE_DEFAULT_LIMITS,
                                                      .offline_after = OFFLINE_AFTER,
                                                      .zones_for = zones_for,
                                                      .on_event = on_event,
                                                      .context = new});
    return new;
}

void fixture_free(struct fixture *freed)
{
    engine_free(freed->engine);
    zone_file_free(freed->file);
    buffer_free(&freed->events);
    problems_free(&freed->problems);
    arena_free(&freed->arena);
    free(freed);
}

void fixture_set_up(void)
{
    fixture = fixture_new(BASE_WITH(""));
}

void fixture_tear_down(void)
{
    fixture_free(fixture);
}

struct value parse(const char *yaml)
{
    struct value value = {0};
    ck_assert_msg(yaml_read(text_of(yaml), &fixture->arena, &value, &fixture->problems), "%s",
                  yaml);
    return value;
}

static const char *keep(struct buffer *text)
{
    const char *kept = arena_copy(&fixture->arena, text_of(buffer_string(text))).data;
    buffer_free(text);
    return kept;
}

const char *show(struct value value)
{
    struct buffer text = {0};
    append_shown(&text, &value);
    return keep(&text);
}

enum engine_status try_set(const char *zones, const struct edit_options *options)
{
    struct value value = parse(zones);
    bool is_list = value.type == VALUE_LIST;
    return edits_set_zones(fixture->engine, "w", is_list ? value.items : &value,
                           is_list ? value.count : 1, options);
}

void set(const char *zones, const struct edit_options *options)
{
    ck_assert_msg(try_set(zones, options) == ENGINE_OK, "%.200s: %s", zones, take_problems());
}

void relate(const char *owner, const char *faction, enum relation relation,
            const struct edit_options *options)
{
    struct relation_edit edit = {text_of(owner), text_of(faction), relation};
    ck_assert_int_eq(edits_set_relations(fixture->engine, "w", &edit, 1, options), ENGINE_OK);
}

void send_batch(const char *run)
{
    struct batch_result result;
    ck_assert_int_eq(engine_step(fixture->engine, "w", &(struct batch){.run = text_of(run)},
                                 fixture->now, &result),
                     ENGINE_OK);
}

void wait_seconds(double seconds)
{
    fixture->now += seconds;
    engine_set_date(fixture->engine, 1800000000 + fixture->now);
    engine_tick(fixture->engine, fixture->now);
}

void reload(const char *zones)
{
    struct zone_file *old = fixture->file;
    fixture->file = parse_file(zones);
    engine_reload(fixture->engine, fixture->now, &fixture->problems);
    zone_file_free(old);
}

const struct world_zones *in_force(void)
{
    struct world_view *view = arena_take(&fixture->arena, 1, sizeof *view);
    ck_assert(query_world(fixture->engine, "w", view));
    return view->zones;
}

const char *zone_text(const char *id)
{
    const struct zone *zone = world_zones_zone(in_force(), id);
    return zone ? show(zone_to_value(zone, &fixture->arena)) : "none";
}

const char *field_text(const char *id, const char *field)
{
    const struct zone *zone = world_zones_zone(in_force(), id);
    ck_assert_msg(zone, "there is no zone %s", id);
    struct value map = zone_to_value(zone, &fixture->arena);
    return value_find(&map, field) ? show(*value_find(&map, field)) : "none";
}

const char *edits_text(const char *id)
{
    return show(world_zones_zone_edits(in_force(), id, &fixture->arena));
}

const char *relation_text(const char *owner, const char *faction)
{
    return relation_name(
        relations_find(world_zones_relations(in_force()), text_of(owner), text_of(faction)));
}

const char *take_events(void)
{
    return keep(&fixture->events);
}

const char *take_problems(void)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < fixture->problems.kept.count; i++)
        buffer_format(&lines, "%s%s", i ? "\n" : "", fixture->problems.kept.items[i].line);
    problems_free(&fixture->problems);
    return keep(&lines);
}
