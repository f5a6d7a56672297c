#include "daemon/cli/shape/result.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/validity.h"
#include "lib/config/zone_write.h"
#include "lib/geom/polygon.h"
#include "lib/shape/band.h"

/* A file's values are all text, so JSON takes each from the zone that was built, if one was. That
 * leaves out zeros, which must stay to override the file's defaults. */
static struct value typed_fields(const struct zone_draft *draft, const struct zone *zone,
                                 struct arena *arena)
{
    struct value built = zone ? zone_to_value(zone, arena) : (struct value){0};
    struct value map = value_new_map(arena, ZONE_FIELD_COUNT);
    map.count = 0;
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        const struct value *given = draft->fields[field];
        const char *name = zone_field_name(field);
        if (!field_is_given(given))
            continue;
        if (value_find(&built, name))
            value_put(&map, name, value_copy(value_find(&built, name), arena));
        else if (zone && given->type == VALUE_TEXT)
            value_put(&map, name, field == ZONE_ENABLED ? value_of_bool(true) : value_of_real(0));
        else
            value_put(&map, name, value_copy(given, arena));
    }
    return map;
}

static void add_draft(struct bench *bench, const struct subject *subject,
                      const struct zone_draft *draft)
{
    struct place place = bench_blame(bench, subject);
    struct zone *zone = zone_build(draft, &bench->context, &bench->problems);
    if (!zone)
        problems_error(&bench->problems, place,
                       "the result will not pass `picket check`, for the reason above");
    if (argument_flag(bench->arguments, "json"))
        *ARRAY_ADD(&bench->results) = typed_fields(draft, zone, &bench->arena);
    else
        zone_write_draft(&bench->text, draft);
    zone_free(zone);
}

void result_add_unchanged(struct bench *bench, const struct subject *subject)
{
    add_draft(bench, subject, &subject->draft);
}

static struct zone_draft without_shape(const struct subject *subject)
{
    struct zone_draft draft = subject->draft;
    for (enum zone_field field = ZONE_POLYGON; field <= ZONE_HOLES; field++)
        draft.fields[field] = NULL;
    return draft;
}

void result_add_circle(struct bench *bench, const struct subject *subject, struct disc circle)
{
    struct value pairs[4], shape = {.type = VALUE_MAP, .items = pairs};
    struct ring center = {&circle.center, 1};
    value_put(&shape, "center", zone_ring_to_value(center, &bench->arena).items[0]);
    value_put(&shape, "radius", value_of_real(band_round(circle.radius, 9)));
    struct zone_draft draft = without_shape(subject);
    draft.fields[ZONE_CIRCLE] = &shape;
    add_draft(bench, subject, &draft);
}

static struct text point_key(const void *point)
{
    return (struct text){point, sizeof(struct point)};
}

static struct map typed_points(const struct subject *sources, size_t count)
{
    struct map typed = {.key_of = point_key};
    for (const struct subject *source = sources; source < sources + count; source++)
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
            has_area &= validity_has_area(rounded.rings[r]);
        }
        struct flaw flaw;
        if (has_area && validity_check(rounded.rings, rounded.count, &flaw))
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
        if (validity_has_area(part.rings[r]))
            kept.rings[kept.count++] = part.rings[r];
    return kept;
}

static void add_part(struct bench *bench, const struct subject *subject, const char *id,
                     struct part part)
{
    struct value name = value_of_text(text_of(id));
    struct value rings = value_new_list(&bench->arena, part.count);
    for (size_t r = 0; r < part.count; r++)
        rings.items[r] = zone_ring_to_value(part.rings[r], &bench->arena);
    struct value holes = {.type = VALUE_LIST, .count = rings.count - 1, .items = rings.items + 1};

    struct zone_draft draft = without_shape(subject);
    draft.fields[ZONE_ID] = &name;
    draft.fields[ZONE_POLYGON] = &rings.items[0];
    draft.fields[ZONE_HOLES] = holes.count ? &holes : NULL;
    add_draft(bench, subject, &draft);
}

void result_add_parts(struct bench *bench, const struct subject *sources, size_t source_count,
                      struct region region, double width)
{
    struct map typed = typed_points(sources, source_count);
    size_t added = 0;
    for (size_t i = 0; i < region.count; i++) {
        struct part part = without_specks(region.parts[i], &bench->arena);
        if (part.count > 0)
            add_part(bench, sources, added++ ? bench_new_id(bench, sources->id) : sources->id,
                     round_part(part, width, &typed, &bench->arena));
    }
    map_free(&typed);
    struct place place = bench_blame(bench, sources);
    if (added == 0)
        problems_error(&bench->problems, place, "no area is left");
    if (added > 1)
        problems_warn(&bench->problems, place, "the result has %zu parts, each its own zone",
                      added);
}
