#include "daemon/cli/shape/result_zones.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/zone_write.h"
#include "lib/geom/polygon.h"
#include "lib/geom/polygon_valid.h"
#include "lib/polygon_ops/band_outline.h"

/* A file's values are all text, so JSON takes each from the zone that was built, if one was. */
static struct value typed_fields(const struct zone_fields *given, const struct zone *zone,
                                 struct arena *arena)
{
    struct value map = value_new_map(arena);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        if (!field_is_given(given->fields[field]))
            continue;
        struct value typed = zone ? zone_field_in_full(zone, field, arena) : (struct value){0};
        value_put(&map, zone_field_name(field),
                  value_copy(value_is_given(&typed) ? &typed : given->fields[field], arena));
    }
    return map;
}

static void add_fields(struct shape_session *session, const struct input_zone *input,
                       const struct zone_fields *given)
{
    struct place place = session_report_on(session, input);
    struct zone *zone = zone_build(given, &session->file.context, &session->problems);
    if (!zone)
        problems_error(&session->problems, place,
                       "the result will not pass `picket check`, for the reason above");
    if (argument_flag(session->arguments, "json"))
        *ARRAY_ADD(&session->results) = typed_fields(given, zone, &session->arena);
    else
        zone_write_fields(&session->text, given);
    zone_free(zone);
}

void result_add_unchanged(struct shape_session *session, const struct input_zone *input)
{
    add_fields(session, input, &input->given);
}

static struct zone_fields without_shape(const struct input_zone *input)
{
    struct zone_fields given = input->given;
    for (enum zone_field field = ZONE_POLYGON; field <= ZONE_HOLES; field++)
        given.fields[field] = NULL;
    return given;
}

void result_add_circle(struct shape_session *session, const struct input_zone *input,
                       struct disc circle)
{
    struct value shape = value_new_map(&session->arena);
    struct ring center = {&circle.center, 1};
    value_put(&shape, "center", zone_ring_to_value(center, &session->arena).items[0]);
    value_put(&shape, "radius", value_of_real(band_round(circle.radius, 9)));
    struct zone_fields given = without_shape(input);
    given.fields[ZONE_CIRCLE] = &shape;
    add_fields(session, input, &given);
}

static struct text point_key(const void *point)
{
    return (struct text){point, sizeof(struct point)};
}

static struct map typed_points(const struct input_zone *sources, size_t count)
{
    struct map typed = {.key_of = point_key};
    for (const struct input_zone *source = sources; source < sources + count; source++)
        for (size_t r = 0; source->is_polygon && r < source->ring_count; r++)
            for (size_t i = 0; i < source->rings[r].count; i++)
                if (!map_find(&typed, point_key(&source->rings[r].points[i])))
                    map_add(&typed, &source->rings[r].points[i]);
    return typed;
}

static bool is_same(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Also drops the repeats that rounding makes. */
static struct ring round_ring(struct ring ring, int decimals, const struct map *typed,
                              struct arena *arena)
{
    struct ring rounded = {arena_take(arena, ring.count, sizeof *ring.points), 0};
    for (size_t i = 0; i < ring.count; i++) {
        struct point p = ring.points[i];
        if (!map_find(typed, point_key(&p)))
            p = (struct point){band_round(p.x, decimals), band_round(p.y, decimals)};
        if (i == 0 || !is_same(p, rounded.points[rounded.count - 1]))
            rounded.points[rounded.count++] = p;
    }
    if (rounded.count > 1 && is_same(rounded.points[0], rounded.points[rounded.count - 1]))
        rounded.count--;
    return rounded;
}

/* Rounding can close a narrow gap, so it gets finer until the part stays valid, or is given up. */
static struct part round_part(struct part part, double width, const struct map *typed,
                              struct arena *arena)
{
    struct part rounded = {arena_take(arena, part.count, sizeof *part.rings), part.count};
    for (int decimals = band_decimals(polygon_measure(part.rings[0]).box, width); decimals <= 12;
         decimals += 3) {
        bool has_area = true;
        for (size_t r = 0; r < part.count; r++) {
            rounded.rings[r] = round_ring(part.rings[r], decimals, typed, arena);
            has_area &= polygon_valid_has_area(rounded.rings[r]);
        }
        struct polygon_error error;
        if (has_area && polygon_valid_check(rounded.rings, rounded.count, &error))
            return rounded;
    }
    return part;
}

/* Where three edges cross at almost one point, they enclose a ring no wider than a rounding error.
 */
static struct part without_specks(struct part part, struct arena *arena)
{
    struct part kept = {arena_take(arena, part.count, sizeof *part.rings), 0};
    for (size_t r = 0; r < part.count && (r == 0 || kept.count > 0); r++)
        if (polygon_valid_has_area(part.rings[r]))
            kept.rings[kept.count++] = part.rings[r];
    return kept;
}

static void add_part(struct shape_session *session, const struct input_zone *input, const char *id,
                     struct part part)
{
    struct value name = value_of_text(text_of(id));
    struct value rings = value_new_list(&session->arena, part.count);
    for (size_t r = 0; r < part.count; r++)
        rings.items[r] = zone_ring_to_value(part.rings[r], &session->arena);
    struct value holes = {.type = VALUE_LIST, .count = rings.count - 1, .items = rings.items + 1};

    struct zone_fields given = without_shape(input);
    given.fields[ZONE_ID] = &name;
    given.fields[ZONE_POLYGON] = &rings.items[0];
    given.fields[ZONE_HOLES] = holes.count ? &holes : NULL;
    add_fields(session, input, &given);
}

void result_add_parts(struct shape_session *session, const struct input_zone *sources,
                      size_t source_count, struct region region, double width)
{
    struct map typed = typed_points(sources, source_count);
    size_t added = 0;
    for (size_t i = 0; i < region.count; i++) {
        struct part part = without_specks(region.parts[i], &session->arena);
        if (part.count > 0)
            add_part(session, sources, added++ ? session_new_id(session, sources->id) : sources->id,
                     round_part(part, width, &typed, &session->arena));
    }
    map_free(&typed);
    struct place place = session_report_on(session, sources);
    if (added == 0)
        problems_error(&session->problems, place, "no area is left");
    if (added > 1)
        problems_warn(&session->problems, place, "the result has %zu parts, each its own zone",
                      added);
}
