/* The operations that give zones. */
#include <math.h>
#include <stdlib.h>

#include "daemon/cli/shape/operations.h"
#include "daemon/cli/shape/result_zones.h"
#include "lib/geom/polygon.h"
#include "lib/geom/polygon_valid.h"

/* Frees the region, which is the outcome of an operation that returned `is_done`. */
static void add_region(struct shape_session *session, const struct input_zone *input, bool is_done,
                       struct region *region, double width)
{
    if (is_done)
        result_add_parts(session, input, 1, *region, width);
    else
        problems_error(&session->problems, session_report_on(session, input),
                       "the outline is too tangled to work on; if its points are in no order, "
                       "try `picket shape sort`");
    region_free(region);
}

void shape_repair(struct shape_session *session, const struct shape_settings *settings)
{
    (void)settings;
    for (size_t i = 0; i < session->inputs.count; i++) {
        const struct input_zone *input = &session->inputs.items[i];
        struct polygon_error error;
        struct region region;
        if (polygon_valid_check(input->rings, input->ring_count, &error)) {
            problems_warn(&session->problems, session_report_on(session, input),
                          "it needs no repair");
            result_add_unchanged(session, input);
        } else {
            bool is_done = region_repair(input->rings, input->ring_count, &region);
            add_region(session, input, is_done, &region, 0);
        }
    }
}

void shape_grow(struct shape_session *session, const struct shape_settings *settings)
{
    for (size_t i = 0; i < session->inputs.count; i++) {
        const struct input_zone *input = &session->inputs.items[i];
        struct shape shape = input->zone->shape;
        struct region region;
        if (shape.form != ZONE_CIRCLE) {
            bool is_done = region_grow(input->rings, input->ring_count, settings->by,
                                       settings->corner, &region);
            add_region(session, input, is_done, &region, fabs(settings->by));
        } else if (shape.size.x + settings->by > 0) {
            result_add_circle(session, input,
                              (struct disc){shape.center, shape.size.x + settings->by});
        } else {
            problems_error(&session->problems, session_report_on(session, input),
                           "no area is left");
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

void shape_union(struct shape_session *session, const struct shape_settings *settings)
{
    (void)settings;
    const struct input_zone *inputs = session->inputs.items;
    size_t count = session->inputs.count;
    struct ring *outers = arena_take(&session->arena, count, sizeof *outers);
    for (size_t i = 0; i < count; i++) {
        outers[i] = inputs[i].rings[0];
        struct place place = session_report_on(session, &inputs[i]);
        if (inputs[i].ring_count > 1)
            problems_warn(&session->problems, place, "the union fills its holes");
        if (rules_differ(inputs->zone, inputs[i].zone))
            problems_warn(&session->problems, place,
                          "its settings differ from those of \"%s\", which the union takes",
                          inputs->id);
    }
    struct region region;
    if (!region_unite(outers, count, &region))
        add_region(session, inputs, false, &region, 0);
    else if (region.count > 1)
        problems_error(&session->problems, session_report_on(session, inputs),
                       "the union would be %zu separate areas; grow the zones until they overlap",
                       region.count);
    else
        result_add_parts(session, inputs, count, region, 0);
    region_free(&region);
}

typedef picket_polygon_status ring_edit(picket_polygon *polygon,
                                        const struct shape_settings *settings);

static void edit_rings(struct shape_session *session, const struct input_zone *input,
                       ring_edit *edit, const struct shape_settings *settings)
{
    struct place place = session_report_on(session, input);
    struct part part = {arena_take(&session->arena, input->ring_count, sizeof *part.rings), 0};
    picket_polygon **polygons = memory_new(input->ring_count, sizeof *polygons);
    picket_polygon_status status = PICKET_POLYGON_OK;
    size_t points = 0;
    for (size_t r = 0; r < input->ring_count && status == PICKET_POLYGON_OK; r++) {
        polygons[r] = polygon_from_ring(input->rings[r]);
        status = edit(polygons[r], settings);
        part.rings[part.count++] = polygon_ring(polygons[r]);
        points += part.rings[r].count;
        if (points > ZONE_POINTS_MAX)
            status = PICKET_POLYGON_TOO_MANY_POINTS;
    }
    if (status == PICKET_POLYGON_OK)
        result_add_parts(session, input, 1, (struct region){&part, 1}, settings->length);
    else if (status == PICKET_POLYGON_TOO_MANY_POINTS)
        problems_error(&session->problems, place, "it would have more than %d points",
                       ZONE_POINTS_MAX);
    else
        problems_error(&session->problems, place, "%s would have fewer than 3 points",
                       part.count > 1 ? "a hole" : "the outline");
    for (size_t r = 0; r < part.count; r++)
        picket_polygon_free(polygons[r]);
    free(polygons);
}

static void edit_each(struct shape_session *session, ring_edit *edit,
                      const struct shape_settings *settings)
{
    for (size_t i = 0; i < session->inputs.count; i++)
        edit_rings(session, &session->inputs.items[i], edit, settings);
}

static picket_polygon_status merge(picket_polygon *polygon, const struct shape_settings *settings)
{
    return picket_polygon_merge_points(polygon, settings->within);
}

void shape_merge_points(struct shape_session *session, const struct shape_settings *settings)
{
    edit_each(session, merge, settings);
}

static picket_polygon_status cut(picket_polygon *polygon, const struct shape_settings *settings)
{
    return settings->length > 0 ? picket_polygon_subdivide_to(polygon, settings->length)
                                : picket_polygon_subdivide(polygon, (size_t)settings->pieces);
}

void shape_subdivide(struct shape_session *session, const struct shape_settings *settings)
{
    edit_each(session, cut, settings);
}

static picket_polygon_status reverse(picket_polygon *polygon, const struct shape_settings *settings)
{
    (void)settings;
    return picket_polygon_reverse(polygon);
}

void shape_reverse(struct shape_session *session, const struct shape_settings *settings)
{
    edit_each(session, reverse, settings);
}

static picket_polygon_status sort(picket_polygon *polygon, const struct shape_settings *settings)
{
    (void)settings;
    return picket_polygon_sort(polygon);
}

void shape_sort(struct shape_session *session, const struct shape_settings *settings)
{
    edit_each(session, sort, settings);
}
