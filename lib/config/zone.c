#include "lib/config/zone.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/config/field.h"
#include "lib/config/spelling.h"
#include "lib/config/zone_shape.h"

static const char *const field_names_by_number[ZONE_FIELD_COUNT] = {
    "id",     "name",   "owner", "polygon", "circle", "rectangle", "ellipse", "holes", "ring",
    "height", "margin", "dwell", "hold",    "kinds",  "allow",     "enabled", "meta",
};

static const enum zone_field defaultable[] = {ZONE_OWNER, ZONE_RING, ZONE_HEIGHT, ZONE_MARGIN,
                                              ZONE_DWELL, ZONE_HOLD, ZONE_KINDS};

const char *zone_field_name(enum zone_field field)
{
    return field_names_by_number[field];
}

const char *zone_size_name(enum zone_field form)
{
    if (form == ZONE_CIRCLE)
        return "radius";
    return form == ZONE_RECTANGLE ? "size" : "radii";
}

struct text zone_map_id(const struct value *map, struct arena *arena)
{
    for (size_t i = 0; value_is(map, VALUE_MAP) && i < map->count; i++) {
        const struct value *pair = &map->items[2 * i];
        if (spelling_is(value_text(pair), "id")) {
            struct text id = value_name(pair + 1, arena);
            return field_is_given(pair + 1) && text_is_name(id) ? id : (struct text){0};
        }
    }
    return (struct text){0};
}

bool zone_draft_read(struct zone_draft *draft, const struct value *map, struct problems *problems)
{
    struct arena arena = {0};
    struct text outer = problems->zone;
    problems->zone = zone_map_id(map, &arena);
    draft->place = map ? map->place : (struct place){0};
    bool ok = field_sort(map, FIELD_KEYS("a zone", field_names_by_number), draft->fields, problems);
    problems->zone = outer;
    arena_free(&arena);
    return ok;
}

struct text zone_draft_id(const struct zone_draft *draft, struct arena *arena,
                          struct problems *problems)
{
    if (field_is_given(draft->fields[ZONE_ID]))
        return text_of(field_name(draft->fields[ZONE_ID], "id", arena, problems));
    problems_error(problems, draft->place, "a zone has no id");
    return (struct text){0};
}

/* "" is none, which is how a zone escapes a default. */
static const char *read_optional_name(struct zone *zone, const struct value *value,
                                      const char *label, struct problems *problems)
{
    if (!field_is_given(value) || (value->type == VALUE_TEXT && value->count == 0))
        return NULL;
    return field_name(value, label, &zone->arena, problems);
}

static void read_height(struct zone *zone, const struct value *map, struct problems *problems)
{
    static const char *const names[] = {"min", "max"};
    const struct value *fields[2];
    if (!field_is_given(map) && !field_is_blank(map))
        return;
    field_sort(map, FIELD_KEYS("height", names), fields, problems);
    field_number(fields[0], "min", -COORDINATE_MAX, COORDINATE_MAX, &zone->height_min, problems);
    field_number(fields[1], "max", -COORDINATE_MAX, COORDINATE_MAX, &zone->height_max, problems);
    if (zone->height_min > zone->height_max)
        problems_error(problems, map->place, "height has min %.15g above max %.15g",
                       zone->height_min, zone->height_max);
}

static void read_name_set(struct zone *zone, const struct value *value, enum zone_field field,
                          struct problems *problems)
{
    struct name_set *set = field == ZONE_KINDS ? &zone->kinds : &zone->allow;
    const char *label = field == ZONE_KINDS ? "a kind" : "an id in allow";
    struct field_list list = field_names(value, zone_field_name(field), problems);
    if (list.count)
        set->names = arena_take(&zone->arena, list.count, sizeof *set->names);
    for (size_t i = 0; i < list.count; i++) {
        const char *name = field_name(&list.items[i], label, &zone->arena, problems);
        if (name && !map_find(&set->lookup, text_of(name))) {
            map_add(&set->lookup, name);
            set->names[set->count++] = name;
        }
    }
}

/* A request's numbers and booleans become the text that a file would have for them. */
static const char *read_meta_value(struct zone *zone, const struct value *value, const char *key,
                                   struct problems *problems)
{
    struct buffer digits = {0};
    struct text text = value_name(value, &zone->arena);
    if (value->type == VALUE_BOOL) {
        text = text_of(value->truth ? "true" : "false");
    } else if (!text.data && value->type == VALUE_REAL && isfinite(value->real)) {
        buffer_append_number(&digits, value->real);
        text = buffer_text(&digits);
    }
    bool ok = text.data && text_is_utf8(text) && !memchr(text.data, 0, text.size);
    const char *copy = ok ? arena_copy(&zone->arena, text).data : "";
    buffer_free(&digits);
    if (field_is_blank(value))
        problems_error(problems, value->place,
                       "meta \"%s\" has no value; put text that has a comma in quotes", key);
    else if (!ok)
        problems_error(problems, value->place, "meta \"%s\" must be flat UTF-8 text", key);
    return copy;
}

static void read_meta(struct zone *zone, const struct value *map, struct problems *problems)
{
    if (!field_is_given(map) || field_is_empty(map))
        return;
    if (map->type != VALUE_MAP) {
        problems_error(problems, map->place, "meta must be a map, such as {channel: north}");
        return;
    }
    zone->meta = arena_take(&zone->arena, map->count, sizeof *zone->meta);
    struct map keys = {.key_of = map_string_key};
    size_t bytes = 0;
    for (size_t i = 0; i < map->count && bytes <= ZONE_META_BYTES_MAX; i++) {
        const struct value *pair = &map->items[2 * i];
        const char *key = field_name(pair, "a key of meta", &zone->arena, problems);
        if (!key)
            continue;
        if (map_find(&keys, text_of(key))) {
            problems_error(problems, pair->place, "repeated key \"%s\" in meta", key);
            continue;
        }
        map_add(&keys, key);
        const char *value = read_meta_value(zone, pair + 1, key, problems);
        zone->meta[zone->meta_count++] = (struct meta_pair){key, value};
        bytes += strlen(key) + strlen(value);
    }
    map_free(&keys);
    if (bytes > ZONE_META_BYTES_MAX)
        problems_error(problems, map->place, "meta is over the limit of %d bytes",
                       ZONE_META_BYTES_MAX);
}

/* Reads any field but the id and the shape. */
static void read_field(struct zone *zone, enum zone_field field, const struct value *value,
                       struct problems *problems)
{
    const char *label = zone_field_name(field);
    switch (field) {
    case ZONE_NAME:
        zone->name = read_optional_name(zone, value, label, problems);
        break;
    case ZONE_OWNER:
        zone->owner = read_optional_name(zone, value, label, problems);
        if (text_is(value_text(value), "*"))
            problems_error(problems, value->place,
                           "\"*\" cannot own a zone; a zone without an owner uses its lists");
        break;
    case ZONE_RING:
        field_amount(value, label, &zone->ring, problems);
        break;
    case ZONE_MARGIN:
        field_amount(value, label, &zone->margin, problems);
        break;
    case ZONE_DWELL:
        field_amount(value, label, &zone->dwell, problems);
        break;
    case ZONE_HOLD:
        field_amount(value, label, &zone->hold, problems);
        break;
    case ZONE_HEIGHT:
        read_height(zone, value, problems);
        break;
    case ZONE_KINDS:
    case ZONE_ALLOW:
        read_name_set(zone, value, field, problems);
        break;
    case ZONE_ENABLED:
        field_bool(value, label, &zone->enabled, problems);
        break;
    case ZONE_META:
        read_meta(zone, value, problems);
        break;
    default:
        break;
    }
}

static struct zone *zone_new(void)
{
    struct zone *zone = memory_new(1, sizeof *zone);
    zone->height_min = -INFINITY;
    zone->height_max = INFINITY;
    zone->kinds.lookup.key_of = zone->allow.lookup.key_of = map_string_key;
    zone->enabled = true;
    return zone;
}

void zone_defaults_read(struct zone_draft *defaults, const struct value *map,
                        struct problems *problems)
{
    *defaults = (struct zone_draft){0};
    if (!field_is_given(map))
        return;
    const char *names[COUNT_OF(defaultable)];
    const struct value *fields[COUNT_OF(defaultable)];
    for (size_t i = 0; i < COUNT_OF(defaultable); i++)
        names[i] = zone_field_name(defaultable[i]);
    field_sort(map, FIELD_KEYS("defaults", names), fields, problems);

    struct zone *trial = zone_new();
    for (size_t i = 0; i < COUNT_OF(defaultable); i++) {
        size_t errors = problems->errors;
        if (defaultable[i] == ZONE_KINDS && value_length(fields[i]) > ZONE_DEFAULT_KINDS_MAX)
            problems_error(problems, fields[i]->place, "defaults has over the limit of %d kinds",
                           ZONE_DEFAULT_KINDS_MAX);
        else
            read_field(trial, defaultable[i], fields[i], problems);
        if (problems->errors == errors)
            defaults->fields[defaultable[i]] = fields[i];
    }
    zone_free(trial);
}

const struct value *zone_draft_field(const struct zone_draft *draft,
                                     const struct zone_context *context, enum zone_field field)
{
    const struct value *value = draft->fields[field];
    /* A blank number is more likely the end of half a file than a wish for the default. */
    bool is_number = field >= ZONE_RING && field <= ZONE_HOLD;
    if (field_is_given(value) || (field_is_blank(value) && (is_number || field == ZONE_ENABLED)))
        return value;
    return context->defaults.fields[field];
}

struct zone *zone_build(const struct zone_draft *draft, const struct zone_context *context,
                        struct problems *problems)
{
    size_t errors = problems->errors;
    struct text outer = problems->zone;
    struct zone *zone = zone_new();
    zone->place = draft->place;
    problems->zone = (struct text){0};
    problems->zone = zone_draft_id(draft, &zone->arena, problems);
    zone->id = problems->zone.data;
    for (enum zone_field field = ZONE_NAME; field < ZONE_FIELD_COUNT; field++) {
        if (field == ZONE_POLYGON)
            zone->outline = zone_shape_build(draft, context->up, &zone->shape, problems);
        else
            read_field(zone, field, zone_draft_field(draft, context, field), problems);
    }
    problems->zone = outer;
    if (problems->errors == errors)
        return zone;
    zone_free(zone);
    return NULL;
}

void zone_free(struct zone *zone)
{
    if (!zone)
        return;
    outline_free(zone->outline);
    map_free(&zone->kinds.lookup);
    map_free(&zone->allow.lookup);
    arena_free(&zone->arena);
    free(zone);
}

struct box zone_reach(const struct zone *zone)
{
    return box_grow(outline_box(zone->outline), zone->ring + zone->margin);
}

struct text zone_key(const void *zone)
{
    return text_of(((const struct zone *)zone)->id);
}
