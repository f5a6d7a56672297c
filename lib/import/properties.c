#include "lib/import/properties.h"

#include "lib/codec/json.h"
#include "lib/config/zone_shape.h"

/* GIS programs save a list or a map as its JSON text. */
static const struct value *unwrap(struct importer *importer, enum zone_field field,
                                  const struct value *value)
{
    struct text text = value_text(value);
    if (field <= ZONE_OWNER || field == ZONE_ARMED || text.size == 0 ||
        (text.data[0] != '{' && text.data[0] != '['))
        return value;
    struct value *inner = arena_take(importer->arena, 1, sizeof *inner);
    struct json_error error;
    if (!json_parse(text, importer->arena, inner, &error))
        return value;
    import_locate(inner, value->place);
    return inner;
}

/* Whether a zone could have the field, by building one that has no other. */
static bool is_valid(enum zone_field field, const struct value *value)
{
    struct arena arena = {0};
    struct point corners[] = {{0, 0}, {1, 0}, {0, 1}};
    struct value id = value_of_text(TEXT("trial"));
    struct value triangle = zone_ring_to_value((struct ring){corners, 3}, &arena);
    struct zone_fields draft = {.fields[ZONE_ID] = &id};
    if (field < ZONE_CIRCLE || field > ZONE_ELLIPSE)
        draft.fields[ZONE_POLYGON] = &triangle;
    draft.fields[field] = value;
    struct problems ignored = {0};
    struct zone *zone = zone_build(&draft, &(struct zone_context){0}, &ignored);
    bool valid = zone != NULL;
    zone_free(zone);
    problems_free(&ignored);
    arena_free(&arena);
    return valid;
}

static void read_shape(struct importer *importer, enum zone_field form, const struct value *value,
                       struct candidate *candidate)
{
    struct zone_fields draft = {.place = value->place};
    draft.fields[form] = value;
    outline_free(zone_shape_build(&draft, importer->up, &candidate->shape, importer->problems));
}

static enum zone_field field_named(struct text key)
{
    enum zone_field field = 0;
    while (field < ZONE_FIELD_COUNT && !text_is_ignoring_case(key, zone_field_name(field)))
        field++;
    return field == ZONE_POLYGON || field == ZONE_HOLES ? ZONE_FIELD_COUNT : field;
}

static void report_unused(struct properties *reader, const struct value *key)
{
    const char *name = arena_copy(reader->importer->arena, value_text(key)).data;
    if (map_find(&reader->unused, text_of(name)))
        return;
    map_add(&reader->unused, name);
    problems_warn(reader->importer->problems, key->place,
                  "skipped, here and from here on: the property \"%.64s\"", name);
}

static void read_property(struct properties *reader, const struct value *key,
                          const struct value *value, bool is_export, struct candidate *candidate)
{
    struct importer *importer = reader->importer;
    enum zone_field field = field_named(value_text(key));
    if (field == ZONE_FIELD_COUNT) {
        report_unused(reader, key);
        return;
    }
    value = unwrap(importer, field, value);
    if (!is_export && !is_valid(field, value))
        problems_warn(importer->problems, value->place,
                      "skipped: the property \"%s\" is not as a zone file has it",
                      zone_field_name(field));
    else if (field >= ZONE_CIRCLE && field <= ZONE_ELLIPSE)
        read_shape(importer, field, value, candidate);
    else
        candidate->fields[field] = value;
}

static struct text choose_id(const struct value *feature, struct arena *arena)
{
    const struct value *map = import_member(feature, "properties");
    struct text id = value_name(import_member(map, "id"), arena);
    if (id.size == 0)
        id = value_name(import_member(feature, "id"), arena);
    if (id.size == 0)
        id = value_name(import_member(map, "name"), arena);
    return id;
}

void properties_read(struct properties *reader, const struct value *feature,
                     struct candidate *candidate)
{
    const struct value *map = import_member(feature, "properties");
    const struct value *up = import_member(map, "up");
    bool is_export =
        text_is_ignoring_case(value_text(up), "y") || text_is_ignoring_case(value_text(up), "z");
    if (is_export && !reader->up)
        reader->up = up;
    else if (is_export && !text_is_ignoring_case(value_text(up), reader->up->data))
        problems_error(reader->importer->problems, up->place,
                       "up differs from that of line %u: these zones are of two games",
                       reader->up->place.line);
    bool is_point = text_is_ignoring_case(
        value_text(import_member(import_member(feature, "geometry"), "type")), "Point");
    candidate->id = choose_id(feature, reader->importer->arena);
    for (size_t i = 0; value_is(map, VALUE_MAP) && i < map->count; i++) {
        const struct value *key = &map->items[2 * i], *value = key + 1;
        bool is_empty = value->type == VALUE_NIL || (value->type == VALUE_TEXT && !value->count);
        bool is_read_elsewhere = text_is_ignoring_case(value_text(key), "id") ||
                                 (is_export && value == up) ||
                                 (is_point && text_is_ignoring_case(value_text(key), "radius"));
        if (!is_empty && !is_read_elsewhere)
            read_property(reader, key, value, is_export, candidate);
    }
}
