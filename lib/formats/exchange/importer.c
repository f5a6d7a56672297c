#include "lib/formats/exchange/importer.h"

#include <math.h>
#include <strings.h>

#include "lib/config/field.h"
#include "lib/formats/json.h"

struct find import_new_find(struct place place, const char *sort, struct text id)
{
    return (struct find){
        .place = place,
        .id = id,
        .sort = sort,
        .shape.form = ZONE_POLYGON,
        .height_min = -INFINITY,
        .height_max = INFINITY,
    };
}

struct find *importer_add(struct importer *importer, struct place place, const char *sort,
                          struct text id)
{
    struct find *find = ARRAY_ADD(&importer->finds);
    *find = import_new_find(place, sort, id);
    return find;
}

void importer_new_rings(struct importer *importer, struct find *find, size_t count)
{
    find->rings = arena_take(importer->arena, count, sizeof *find->rings);
    find->ring_count = count;
    for (size_t i = 0; i < count; i++)
        find->rings[i] = (struct ring){0};
}

struct point *importer_new_points(struct importer *importer, struct ring *ring, size_t count)
{
    *ring = (struct ring){arena_take(importer->arena, count, sizeof *ring->points), count};
    return ring->points;
}

bool importer_number(struct importer *importer, const struct value *value, struct place near,
                     const char *what, double *number)
{
    if (!field_is_given(value))
        return problems_error(importer->problems, value ? value->place : near, "%s is missing",
                              what);
    return field_number(value, what, -COORDINATE_MAX, COORDINATE_MAX, number, importer->problems);
}

bool importer_numbers(struct importer *importer, const struct value *list, struct place near,
                      const char *what, size_t min, size_t max, double *numbers)
{
    if (!list)
        return problems_error(importer->problems, near, "%s is missing", what);
    if (value_length(list) < min || value_length(list) > max)
        return problems_error(importer->problems, list->place,
                              "%s: expected a list of %zu numbers, found %zu", what, min,
                              value_length(list));
    char label[64];
    snprintf(label, sizeof label, "an item of %s", what);
    for (size_t i = 0; i < min; i++)
        if (!importer_number(importer, &list->items[i], near, label, &numbers[i]))
            return false;
    return true;
}

bool importer_json(struct importer *importer, struct text source, struct value *map)
{
    struct json_error error;
    if (!json_parse(source, importer->arena, map, &error))
        return problems_error(importer->problems, error.place, "%s", error.cause);
    return map->type == VALUE_MAP ||
           problems_error(importer->problems, map->place, "expected a JSON object");
}

const struct value *import_member(const struct value *map, const char *key)
{
    for (size_t i = value_is(map, VALUE_MAP) ? map->count : 0; i-- > 0;) {
        const struct value *pair = &map->items[2 * i];
        if (spelling_is(value_text(pair), key) && value_is_given(pair + 1))
            return pair + 1;
    }
    return NULL;
}

bool import_mentions(struct text source, const char *string)
{
    size_t size = strlen(string);
    for (size_t i = 0; i + size <= source.size; i++)
        if ((source.data[i] | ' ') == (*string | ' ') &&
            strncasecmp(source.data + i, string, size) == 0)
            return true;
    return false;
}

double import_round(double number)
{
    return round(number * 1e6) / 1e6 + 0.0;
}

struct point import_turn(struct point origin, struct point offset, double degrees)
{
    double radians = fmod(degrees, 360) * M_PI / 180;
    return (struct point){
        import_round(origin.x + offset.x * cos(radians) + offset.y * sin(radians)),
        import_round(origin.y - offset.x * sin(radians) + offset.y * cos(radians)),
    };
}

struct ring import_drop_repeats(struct ring ring)
{
    size_t kept = 0;
    for (size_t i = 0; i < ring.count; i++) {
        struct point p = ring.points[i];
        if (kept == 0 || p.x != ring.points[kept - 1].x || p.y != ring.points[kept - 1].y)
            ring.points[kept++] = p;
    }
    if (kept > 1 && ring.points[0].x == ring.points[kept - 1].x &&
        ring.points[0].y == ring.points[kept - 1].y)
        kept--;
    return (struct ring){ring.points, kept};
}

void import_locate(struct value *value, struct place place)
{
    value->place = place;
    size_t items = value->type == VALUE_MAP ? 2 * (size_t)value->count : value_length(value);
    for (size_t i = 0; i < items; i++)
        import_locate(&value->items[i], place);
}
