/* The operations that give zones. */
#include <math.h>
#include <stdlib.h>

#include "daemon/cli/shape/operations.h"
#include "daemon/cli/shape/result.h"
#include "lib/config/validity.h"
#include "lib/geom/polygon.h"

/* Frees the region, which is the outcome of an operation that returned `is_done`. */
static void add_region(struct bench *bench, const struct subject *subject, bool is_done,
                       struct region *region, double width)
{
    if (is_done)
        result_add_parts(bench, subject, 1, *region, width);
    else
        problems_error(&bench->problems, bench_blame(bench, subject),
                       "the outline is too tangled to work on; if its points are in no order, "
                       "try `picket shape sort`");
    region_free(region);
}

void shape_repair(struct bench *bench, const struct shape_settings *settings)
{
    (void)settings;
    for (size_t i = 0; i < bench->subjects.count; i++) {
        const struct subject *subject = &bench->subjects.items[i];
        struct flaw flaw;
        struct region region;
        if (validity_check(subject->rings, subject->ring_count, &flaw)) {
            problems_warn(&bench->problems, bench_blame(bench, subject), "it needs no repair");
            result_add_unchanged(bench, subject);
        } else {
            bool is_done = region_repair(subject->rings, subject->ring_count, &region);
            add_region(bench, subject, is_done, &region, 0);
        }
    }
}

void shape_grow(struct bench *bench, const struct shape_settings *settings)
{
    for (size_t i = 0; i < bench->subjects.count; i++) {
        const struct subject *subject = &bench->subjects.items[i];
        struct shape shape = subject->zone->shape;
        struct region region;
        if (shape.form != ZONE_CIRCLE) {
            bool is_done = region_grow(subject->rings, subject->ring_count, settings->by,
                                       settings->corner, &region);
            add_region(bench, subject, is_done, &region, fabs(settings->by));
        } else if (shape.size.x + settings->by > 0) {
            result_add_circle(bench, subject,
                              (struct disc){shape.center, shape.size.x + settings->by});
        } else {
            problems_error(&bench->problems, bench_blame(bench, subject), "no area is left");
        }
    }
}

/* Whether they differ in anything that decides who raises an alarm, and when. */
static bool rules_differ(const struct zone *first, const struct zone *other)
{
    struct zone alike = *other;
    alike.id = first->id;
    alike.name = first->name;
    alike.shape = first->shape;
    alike.outline = first->outline;
    return !zone_equal(first, &alike);
}

void shape_union(struct bench *bench, const struct shape_settings *settings)
{
    (void)settings;
    const struct subject *subjects = bench->subjects.items;
    size_t count = bench->subjects.count;
    struct ring *outers = arena_take(&bench->arena, count, sizeof *outers);
    for (size_t i = 0; i < count; i++) {
        outers[i] = subjects[i].rings[0];
        struct place place = bench_blame(bench, &subjects[i]);
        if (subjects[i].ring_count > 1)
            problems_warn(&bench->problems, place, "the union fills its holes");
        if (rules_differ(subjects->zone, subjects[i].zone))
            problems_warn(&bench->problems, place,
                          "its settings differ from those of \"%s\", which the union takes",
                          subjects->id);
    }
    struct region region;
    if (!region_unite(outers, count, &region))
        add_region(bench, subjects, false, &region, 0);
    else if (region.count > 1)
        problems_error(&bench->problems, bench_blame(bench, subjects),
                       "the union would be %zu separate areas; grow the zones until they overlap",
                       region.count);
    else
        result_add_parts(bench, subjects, count, region, 0);
    region_free(&region);
}

typedef picket_polygon_status ring_edit(picket_polygon *polygon,
                                        const struct shape_settings *settings);

static void edit_rings(struct bench *bench, const struct subject *subject, ring_edit *edit,
                       const struct shape_settings *settings)
{
    struct place place = bench_blame(bench, subject);
    struct part part = {arena_take(&bench->arena, subject->ring_count, sizeof *part.rings), 0};
    picket_polygon **polygons = memory_new(subject->ring_count, sizeof *polygons);
    picket_polygon_status status = PICKET_POLYGON_OK;
    size_t points = 0;
    for (size_t r = 0; r < subject->ring_count && status == PICKET_POLYGON_OK; r++) {
        polygons[r] = polygon_from_ring(subject->rings[r]);
        status = edit(polygons[r], settings);
        part.rings[part.count++] = polygon_ring(polygons[r]);
        points += part.rings[r].count;
        if (points > ZONE_POINTS_MAX)
            status = PICKET_POLYGON_TOO_MANY_POINTS;
    }
    if (status == PICKET_POLYGON_OK)
        result_add_parts(bench, subject, 1, (struct region){&part, 1}, settings->length);
    else if (status == PICKET_POLYGON_TOO_MANY_POINTS)
        problems_error(&bench->problems, place, "it would have more than %d points",
                       ZONE_POINTS_MAX);
    else
        problems_error(&bench->problems, place, "%s would have fewer than 3 points",
                       part.count > 1 ? "a hole" : "the outline");
    for (size_t r = 0; r < part.count; r++)
        picket_polygon_free(polygons[r]);
    free(polygons);
}

static void edit_each(struct bench *bench, ring_edit *edit, const struct shape_settings *settings)
{
    for (size_t i = 0; i < bench->subjects.count; i++)
        edit_rings(bench, &bench->subjects.items[i], edit, settings);
}

static picket_polygon_status merge(picket_polygon *polygon, const struct shape_settings *settings)
{
    return picket_polygon_merge_points(polygon, settings->within);
}

void shape_merge_points(struct bench *bench, const struct shape_settings *settings)
{
    edit_each(bench, merge, settings);
}

static picket_polygon_status cut(picket_polygon *polygon, const struct shape_settings *settings)
{
    return settings->length > 0 ? picket_polygon_subdivide_to(polygon, settings->length)
                                : picket_polygon_subdivide(polygon, (size_t)settings->pieces);
}

void shape_subdivide(struct bench *bench, const struct shape_settings *settings)
{
    edit_each(bench, cut, settings);
}

static picket_polygon_status reverse(picket_polygon *polygon, const struct shape_settings *settings)
{
    (void)settings;
    return picket_polygon_reverse(polygon);
}

void shape_reverse(struct bench *bench, const struct shape_settings *settings)
{
    edit_each(bench, reverse, settings);
}

static picket_polygon_status sort(picket_polygon *polygon, const struct shape_settings *settings)
{
    (void)settings;
    return picket_polygon_sort(polygon);
}

void shape_sort(struct bench *bench, const struct shape_settings *settings)
{
    edit_each(bench, sort, settings);
}
