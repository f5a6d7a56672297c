#include "lib/config/zone.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/config/field.h"
#include "lib/config/zone_live_fields.h"

static const enum zone_field defaultable[] = {
    ZONE_OWNER,        ZONE_RING,   ZONE_HEIGHT,  ZONE_MARGIN,   ZONE_DWELL,
    ZONE_HOLD,         ZONE_REPEAT, ZONE_WARN,    ZONE_PRIORITY, ZONE_KINDS,
    ZONE_IGNORE_KINDS, ZONE_ARMED,  ZONE_CAPTURE,
};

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
    fields_extract(map, FIELD_KEYS("height", names), fields, problems);
    field_number(fields[0], "min", -COORDINATE_MAX, COORDINATE_MAX, &zone->height_min, problems);
    field_number(fields[1], "max", -COORDINATE_MAX, COORDINATE_MAX, &zone->height_max, problems);
    if (zone->height_min > zone->height_max)
        problems_error(problems, map->place, "height has min %.15g above max %.15g",
                       zone->height_min, zone->height_max);
}

static void read_ids(struct zone *zone, enum zone_field field, const struct value *value,
                     struct problems *problems)
{
    bool is_allow = field == ZONE_ALLOW || field == ZONE_ALLOW_ADD || field == ZONE_ALLOW_REMOVE;
    bool is_removal = field == ZONE_ALLOW_REMOVE || field == ZONE_DENY_REMOVE;
    struct name_set *set = is_allow ? &zone->allow : &zone->deny, removed = {0};
    name_set_add_list(is_removal ? &removed : set, value, zone_field_name(field),
                      is_allow ? "an id in allow" : "an id in deny", &zone->arena, problems);
    if (removed.count)
        name_set_subtract(set, &removed);
    name_set_free(&removed);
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
                       const struct zone_context *context, struct problems *problems)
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
    case ZONE_REPEAT:
        field_amount(value, label, &zone->repeat, problems);
        break;
    case ZONE_WARN:
        field_amount(value, label, &zone->warn, problems);
        break;
    case ZONE_PRIORITY:
        zone_read_priority(zone, value, problems);
        break;
    case ZONE_KINDS:
    case ZONE_IGNORE_KINDS:
        name_set_add_list(field == ZONE_KINDS ? &zone->kinds : &zone->ignore_kinds, value, label,
                          "a kind", &zone->arena, problems);
        break;
    case ZONE_ALLOW:
    case ZONE_DENY:
    case ZONE_ALLOW_ADD:
    case ZONE_ALLOW_REMOVE:
    case ZONE_DENY_ADD:
    case ZONE_DENY_REMOVE:
        read_ids(zone, field, value, problems);
        break;
    case ZONE_ARMED:
        zone_read_armed(zone, value, context->schedules, problems);
        break;
    case ZONE_FOLLOW:
        zone_read_follow(zone, value, problems);
        break;
    case ZONE_CAPTURE:
        zone_read_capture(zone, value, problems);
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
    zone->repeat = ZONE_DEFAULT_REPEAT_SECONDS;
    zone->enabled = zone->armed = true;
    return zone;
}

struct value zone_field_normalise(enum zone_field field, const struct value *value,
                                  const struct zone_context *context, struct arena *arena,
                                  struct problems *problems)
{
    size_t errors = problems->errors;
    struct zone *trial = zone_new();
    bool is_list_change = field >= ZONE_FIELD_COUNT;
    if (is_list_change)
        name_set_add_list(&trial->allow, value, zone_field_name(field), "an id", &trial->arena,
                          problems);
    else
        read_field(trial, field, value, context, problems);
    struct value normal = {0};
    if (problems->errors == errors)
        normal = zone_field_in_full(trial, is_list_change ? ZONE_ALLOW : field, &trial->arena);
    normal = value_copy(&normal, arena);
    zone_free(trial);
    return normal;
}

static bool has_long_list(const struct zone *zone)
{
    const struct capture *capture = zone->capture ? zone->capture : &(struct capture){0};
    return zone->kinds.count > ZONE_DEFAULT_NAMES_MAX ||
           zone->ignore_kinds.count > ZONE_DEFAULT_NAMES_MAX ||
           capture->by.count > ZONE_DEFAULT_NAMES_MAX ||
           capture->kinds.count > ZONE_DEFAULT_NAMES_MAX;
}

void zone_defaults_read(struct zone_context *context, const struct value *map,
                        struct problems *problems)
{
    context->defaults = (struct zone_fields){0};
    if (!field_is_given(map))
        return;
    const char *names[COUNT_OF(defaultable)];
    const struct value *fields[COUNT_OF(defaultable)];
    for (size_t i = 0; i < COUNT_OF(defaultable); i++)
        names[i] = zone_field_name(defaultable[i]);
    fields_extract(map, FIELD_KEYS("defaults", names), fields, problems);

    for (size_t i = 0; i < COUNT_OF(defaultable); i++) {
        size_t errors = problems->errors;
        struct zone *trial = zone_new();
        read_field(trial, defaultable[i], fields[i], context, problems);
        if (has_long_list(trial) || value_length(fields[i]) > ZONE_DEFAULT_NAMES_MAX)
            problems_error(problems, fields[i]->place, "defaults has over the limit of %d %s",
                           ZONE_DEFAULT_NAMES_MAX, trial->capture ? "names in a list" : "kinds");
        if (problems->errors == errors)
            context->defaults.fields[defaultable[i]] = fields[i];
        zone_free(trial);
    }
}

const struct value *zone_fields_field(const struct zone_fields *given,
                                      const struct zone_context *context, enum zone_field field)
{
    const struct value *value = given->fields[field];
    /* A number or switch with no value suggests a file that was cut short, so it is an error rather
     * than the default. */
    bool needs_value = (field >= ZONE_RING && field <= ZONE_PRIORITY) ||
                       (field >= ZONE_ENABLED && field <= ZONE_CAPTURE);
    if (field_is_given(value) || (field_is_blank(value) && needs_value))
        return value;
    return context->defaults.fields[field];
}

static void take_shape(struct zone *zone, const struct zone_fields *given, enum up up,
                       const struct zone *shaped, struct problems *problems)
{
    zone->shape = shaped ? shaped->shape : zone->shape;
    zone->outline = shaped ? shaped->outline : zone_shape_build(given, up, &zone->shape, problems);
    zone->outline_users = shaped ? shaped->outline_users : memory_new(1, sizeof(_Atomic size_t));
    atomic_fetch_add(zone->outline_users, 1);
    size_t count = 0;
    const struct ring *rings = zone->outline ? outline_rings(zone->outline, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        zone->point_count += rings[i].count;
}

static void check_ids(const struct zone *zone, const struct zone_fields *given,
                      struct problems *problems)
{
    const char *id = name_set_first_shared(&zone->deny, &zone->allow);
    const struct value *deny = given->fields[ZONE_DENY];
    struct place place = deny ? deny->place : given->place;
    for (size_t i = value_length(deny); id && i-- > 0;)
        if (text_is(value_text(&deny->items[i]), id))
            place = deny->items[i].place;
    if (id)
        problems_error(problems, place, "id \"%s\" is in both allow and deny", id);
}

struct zone *zone_build_with_shape(const struct zone_fields *given,
                                   const struct zone_context *context, const struct zone *shaped,
                                   struct problems *problems)
{
    size_t errors = problems->errors;
    struct text outer = problems->zone;
    struct zone *zone = zone_new();
    zone->place = given->place;
    problems->zone = (struct text){0};
    problems->zone = zone_fields_id(given, &zone->arena, problems);
    zone->id = problems->zone.data;
    for (enum zone_field field = ZONE_NAME; field < ZONE_EDIT_FIELD_COUNT; field++) {
        if (field == ZONE_POLYGON)
            take_shape(zone, given, context->up, shaped, problems);
        else
            read_field(zone, field, zone_fields_field(given, context, field), context, problems);
    }
    check_ids(zone, given, problems);
    problems->zone = outer;
    if (problems->errors == errors)
        return zone;
    zone_free(zone);
    return NULL;
}

struct zone *zone_build(const struct zone_fields *given, const struct zone_context *context,
                        struct problems *problems)
{
    return zone_build_with_shape(given, context, NULL, problems);
}

struct zone *zone_share(const struct zone *zone)
{
    struct zone *shared = (struct zone *)zone;
    if (shared)
        atomic_fetch_add(&shared->sharers, 1);
    return shared;
}

void zone_free(struct zone *zone)
{
    if (!zone || atomic_fetch_sub(&zone->sharers, 1) > 0)
        return;
    if (zone->outline_users && atomic_fetch_sub(zone->outline_users, 1) == 1) {
        outline_free(zone->outline);
        free((void *)zone->outline_users);
    }
    name_set_free(&zone->kinds);
    name_set_free(&zone->ignore_kinds);
    name_set_free(&zone->allow);
    name_set_free(&zone->deny);
    if (zone->capture) {
        name_set_free(&zone->capture->by);
        name_set_free(&zone->capture->kinds);
    }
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
