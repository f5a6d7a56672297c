#include "lib/config/zone_fields.h"

#include "lib/base/suggest.h"
#include "lib/config/field.h"

static const char *const field_names_by_number[ZONE_EDIT_FIELD_COUNT] = {
    "id",      "name",      "owner",        "polygon",  "circle",      "rectangle",
    "ellipse", "holes",     "ring",         "height",   "margin",      "dwell",
    "hold",    "repeat",    "warn",         "priority", "kinds",       "ignore_kinds",
    "allow",   "deny",      "enabled",      "armed",    "follow",      "capture",
    "meta",    "allow_add", "allow_remove", "deny_add", "deny_remove",
};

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
        if (text_is_ignoring_case(value_text(pair), "id")) {
            struct text id = value_name(pair + 1, arena);
            return field_is_given(pair + 1) && text_is_name(id) ? id : (struct text){0};
        }
    }
    return (struct text){0};
}

static bool read_fields(struct zone_fields *given, const struct value *map, size_t key_count,
                        struct problems *problems)
{
    struct arena arena = {0};
    struct text outer = problems->zone;
    struct text id = zone_map_id(map, &arena);
    problems->zone = id.data ? id : outer;
    *given = (struct zone_fields){.place = map ? map->place : (struct place){0}};
    struct field_keys keys = {
        .label = "a zone", .names = field_names_by_number, .count = key_count};
    bool ok = fields_extract(map, &keys, given->fields, problems);
    problems->zone = outer;
    arena_free(&arena);
    return ok;
}

bool zone_fields_read(struct zone_fields *given, const struct value *map, struct problems *problems)
{
    return read_fields(given, map, ZONE_FIELD_COUNT, problems);
}

bool zone_fields_read_edit(struct zone_fields *given, const struct value *map,
                           struct problems *problems)
{
    return read_fields(given, map, ZONE_EDIT_FIELD_COUNT, problems);
}

struct text zone_fields_id(const struct zone_fields *given, struct arena *arena,
                           struct problems *problems)
{
    if (field_is_given(given->fields[ZONE_ID]))
        return text_of(field_name(given->fields[ZONE_ID], "id", arena, problems));
    problems_error(problems, given->place, "a zone has no id");
    return (struct text){0};
}
