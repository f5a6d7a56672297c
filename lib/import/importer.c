#include "lib/import/importer.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/codec/json.h"
#include "lib/config/field.h"
#include "lib/config/zone_file.h"
#include "lib/import/scanner.h"

struct candidate import_new_candidate(struct place place, const char *noun, struct text id)
{
    return (struct candidate){
        .place = place,
        .id = id,
        .noun = noun,
        .shape.form = ZONE_POLYGON,
        .height_min = -INFINITY,
        .height_max = INFINITY,
    };
}

struct candidate *importer_add(struct importer *importer, struct place place, const char *noun,
                               struct text id)
{
    struct candidate *candidate = ARRAY_ADD(&importer->candidates);
    *candidate = import_new_candidate(place, noun, id);
    return candidate;
}

void importer_new_rings(struct importer *importer, struct candidate *candidate, size_t count)
{
    candidate->rings = arena_take(importer->arena, count, sizeof *candidate->rings);
    candidate->ring_count = count;
    for (size_t i = 0; i < count; i++)
        candidate->rings[i] = (struct ring){0};
}

struct point *importer_new_points(struct importer *importer, struct ring *ring, size_t count)
{
    importer->copied_count += count;
    *ring = (struct ring){arena_take(importer->arena, count, sizeof *ring->points), count};
    return ring->points;
}

void importer_set_field(struct importer *importer, struct candidate *candidate,
                        enum zone_field field, struct value value)
{
    struct value *kept = arena_take(importer->arena, 1, sizeof *kept);
    *kept = value;
    import_locate(kept, candidate->place);
    candidate->fields[field] = kept;
}

void importer_add_warning(struct importer *importer, const char **warning, const char *more)
{
    if (*warning && strstr(*warning, more))
        return;
    char *joined = memory_format("%s%s%s", *warning ? *warning : "", *warning ? "; " : "", more);
    *warning = arena_copy(importer->arena, text_of(joined)).data;
    free(joined);
}

void importer_allow(struct importer *importer, struct candidate *candidate,
                    struct import_names *names)
{
    struct value list = value_new_list(importer->arena, names->count);
    for (size_t i = 0; i < names->count; i++)
        list.items[i] = value_of_text(names->items[i]);
    if (names->count)
        importer_set_field(importer, candidate, ZONE_ALLOW, list);
    importer->copied_count += names->count;
    free(names->items);
}

bool importer_is_full(const struct importer *importer)
{
    return importer->candidates.count > 2 * (size_t)ZONE_FILE_ZONES_MAX ||
           importer->copied_count > ZONE_FILE_BYTES_MAX / 6;
}

void importer_make_safe(struct importer *importer, struct candidate *candidate)
{
    candidate->access.kind = ACCESS_SAFE;
    importer_set_field(importer, candidate, ZONE_ARMED, value_of_bool(false));
    importer_set_field(importer, candidate, ZONE_PRIORITY, value_of_natural(1));
}

void import_set_sphere(struct candidate *candidate, struct point center, double height,
                       double radius)
{
    candidate->shape = (struct shape){ZONE_CIRCLE, center, {radius, radius}, 0};
    candidate->height_min = import_round(height - radius);
    candidate->height_max = import_round(height + radius);
    candidate->warning = "the sphere became the cylinder around it";
}

void import_set_block_heights(struct candidate *candidate, double bottom, double top)
{
    candidate->height_min = bottom;
    candidate->height_max = import_round(top - 1e-6);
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

bool importer_json(struct importer *importer, struct text source, enum value_type type,
                   struct value *root)
{
    struct json_error error;
    if (!json_parse(source, importer->arena, root, &error))
        return problems_error(importer->problems, error.place, "%s", error.cause);
    return root->type == type ||
           problems_error(importer->problems, root->place, "expected a JSON %s",
                          type == VALUE_MAP ? "object" : "list");
}

char import_first_byte(struct text source)
{
    for (size_t i = 0; i < source.size; i++)
        if ((unsigned char)source.data[i] > ' ')
            return source.data[i];
    return 0;
}

bool import_is_json(struct text source)
{
    struct scanner scanner = {.rest = source};
    do
        scanner_skip_white_space(&scanner);
    while (scanner_accept(&scanner, "[") || scanner_accept(&scanner, "null") ||
           scanner_accept(&scanner, ","));
    if (!scanner_accept(&scanner, "{"))
        return false;
    scanner_skip_white_space(&scanner);
    if (!scanner_accept(&scanner, "\""))
        return false;
    scanner_until(&scanner, "\"\n");
    scanner_take(&scanner, 1);
    return import_first_byte(scanner.rest) == ':';
}

const struct value *import_member(const struct value *map, const char *key)
{
    for (size_t i = value_is(map, VALUE_MAP) ? map->count : 0; i-- > 0;) {
        const struct value *pair = &map->items[2 * i];
        if (text_is_ignoring_case(value_text(pair), key) && value_is_given(pair + 1))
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
