#include "daemon/cli/chronicle.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/cli/show.h"

/* Where a span's fields come from: one event for all three, or the parts of a snapshot. */
struct source {
    const struct value *world, *zone, *entity;
    bool is_alarm;
};

static struct text span_key(const void *span)
{
    return ((const struct span *)span)->key;
}

struct chronicle chronicle_new(double since_ms, double until_ms)
{
    return (struct chronicle){
        .since_ms = since_ms, .until_ms = until_ms, .open = {.key_of = span_key}};
}

static void span_free(struct span *span)
{
    arena_free(&span->arena);
    free(span);
}

/* Leaves its key in the chronicle. Names of worlds and zones have no zero, and no id is empty. */
static struct span *find_open(struct chronicle *chronicle, struct source source)
{
    struct buffer *key = &chronicle->key;
    key->size = 0;
    buffer_format(key, "%.*s%c%.*s%c", TEXT_ARGS(field_text(source.world, "world")), 0,
                  TEXT_ARGS(field_text(source.zone, "zone")), 0);
    if (!source.is_alarm)
        buffer_append_text(key, field_text(source.entity, "entity"));
    return map_find(&chronicle->open, buffer_text(key));
}

static struct text keep(struct span *span, const struct value *map, const char *key)
{
    return arena_copy(&span->arena, field_text(map, key));
}

/* Follows find_open() for the same source. */
static struct span *open_span(struct chronicle *chronicle, struct source source, double from_ms)
{
    struct span *span = memory_new(1, sizeof *span);
    span->is_alarm = source.is_alarm;
    span->key = arena_copy(&span->arena, buffer_text(&chronicle->key));
    span->world = keep(span, source.world, "world");
    span->zone = keep(span, source.zone, "zone");
    span->owner = keep(span, source.zone, "owner");
    span->entity = keep(span, source.entity, "entity");
    span->faction = keep(span, source.entity, "faction");
    span->label = keep(span, source.entity, "label");
    span->relation = keep(span, source.entity, "relation");
    span->from_ms = from_ms;
    span->to_ms = INFINITY;
    span->order = chronicle->opened++;
    map_add(&chronicle->open, span);
    return span;
}

static void file_span(struct chronicle *chronicle, struct span *span)
{
    if (span->to_ms >= chronicle->since_ms && span->from_ms <= chronicle->until_ms)
        *ARRAY_ADD(&chronicle->spans) = span;
    else
        span_free(span);
}

static void close_span(struct chronicle *chronicle, struct span *span, const struct value *event,
                       struct text ending)
{
    span->to_ms = field_number(event, "at");
    span->ending = arena_copy(&span->arena, ending);
    map_remove(&chronicle->open, span);
    file_span(chronicle, span);
}

static void add_presence(struct chronicle *chronicle, const struct value *event)
{
    struct source source = {event, event, event, false};
    struct text from = field_text(event, "from");
    struct text to = field_text(event, "to");
    double at_ms = field_number(event, "at");
    struct span *span = find_open(chronicle, source);
    if (!span)
        span = open_span(chronicle, source, text_is(from, "outside") ? at_ms : -INFINITY);
    span->reached_inside |= text_is(from, "inside");
    if (text_is(to, "outside")) {
        close_span(chronicle, span, event, field_text(event, "reason"));
        return;
    }
    if (!text_equal(span->faction, field_text(event, "faction"))) {
        close_span(chronicle, span, event, TEXT("faction"));
        span = open_span(chronicle, source, at_ms);
    }
    span->reached_inside |= text_is(to, "inside");
    if (text_is(field_text(event, "relation"), "enemy"))
        span->relation = TEXT("enemy");
}

static void add_alarm(struct chronicle *chronicle, const struct value *event, struct text type)
{
    struct source source = {event, event, event, true};
    struct span *span = find_open(chronicle, source);
    if (!span)
        span = open_span(chronicle, source,
                         text_is(type, "alarm") ? field_number(event, "at") : -INFINITY);
    span->reached_inside |= text_is(type, "breach");
    if (text_is(type, "clear"))
        close_span(chronicle, span, event, field_text(event, "reason"));
}

void chronicle_add(struct chronicle *chronicle, const struct value *event)
{
    struct text type = field_text(event, "type");
    if (text_is(type, "enter") || text_is(type, "exit") || text_is(type, "change"))
        add_presence(chronicle, event);
    else if (text_is(type, "alarm") || text_is(type, "breach") || text_is(type, "clear"))
        add_alarm(chronicle, event, type);
}

static void add_standing(struct chronicle *chronicle, struct source source, bool is_inside)
{
    struct span *span = find_open(chronicle, source);
    if (!span)
        span = open_span(chronicle, source, -INFINITY);
    span->reached_inside |= is_inside;
}

static void add_zone_state(struct chronicle *chronicle, const struct value *world,
                           const struct value *zone)
{
    struct text status = field_text(zone, "status");
    if (!text_is(status, "clear"))
        add_standing(chronicle, (struct source){world, zone, NULL, true},
                     text_is(status, "breach"));
    const struct value *present = value_find(zone, "present");
    for (size_t i = 0; i < value_length(present); i++)
        add_standing(chronicle, (struct source){world, zone, &present->items[i], false},
                     text_is(field_text(&present->items[i], "level"), "inside"));
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = *(struct span *const *)left;
    const struct span *b = *(struct span *const *)right;
    if (a->from_ms != b->from_ms)
        return a->from_ms < b->from_ms ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void chronicle_finish(struct chronicle *chronicle, const struct value *state)
{
    const struct value *worlds = value_find(state, "worlds");
    for (size_t w = 0; w < value_length(worlds); w++) {
        const struct value *zones = value_find(&worlds->items[w], "zones");
        for (size_t z = 0; z < value_length(zones); z++)
            add_zone_state(chronicle, &worlds->items[w], &zones->items[z]);
    }
    size_t cursor = 0;
    for (struct span *span; (span = map_next(&chronicle->open, &cursor));)
        file_span(chronicle, span);
    map_free(&chronicle->open);
    if (chronicle->spans.count > 0)
        qsort(chronicle->spans.items, chronicle->spans.count, sizeof *chronicle->spans.items,
              compare_spans);
}

void chronicle_free(struct chronicle *chronicle)
{
    chronicle_finish(chronicle, NULL);
    for (size_t i = 0; i < chronicle->spans.count; i++)
        span_free(chronicle->spans.items[i]);
    free(chronicle->spans.items);
    buffer_free(&chronicle->key);
}
