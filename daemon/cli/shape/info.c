/* `picket shape info`. */
#include <math.h>

#include "daemon/cli/shape/operations.h"
#include "lib/geom/polygon.h"
#include "lib/geom/polygon_valid.h"

struct summary {
    enum zone_field form;
    bool has_corners; /* so its winding and points mean something */
    size_t points;
    double area; /* less the holes */
    struct polygon_measures measures;
    struct point lowest;
    bool is_valid;
    struct polygon_error error;
};

static void subtract_holes(const struct input_zone *input, struct summary *summary)
{
    struct disc *disc = &summary->measures.disc;
    struct point shift = {0, 0};
    for (size_t r = 1; r < input->ring_count; r++) {
        struct polygon_measures hole = polygon_measure(input->rings[r]);
        summary->area -= fabs(hole.signed_area);
        summary->points += input->rings[r].count;
        summary->measures.perimeter += hole.perimeter;
        shift.x += (disc->center.x - hole.disc.center.x) * fabs(hole.signed_area);
        shift.y += (disc->center.y - hole.disc.center.y) * fabs(hole.signed_area);
    }
    if (summary->area <= 0)
        return;
    disc->center.x += shift.x / summary->area;
    disc->center.y += shift.y / summary->area;
    disc->radius = 0;
    for (const struct point *p = input->rings->points;
         p < input->rings->points + input->rings->count; p++)
        disc->radius = fmax(disc->radius, hypot(p->x - disc->center.x, p->y - disc->center.y));
}

/* The ring of a circle or an ellipse is only near it. */
static void measure_curve(struct shape shape, struct summary *summary)
{
    double a = shape.size.x, b = shape.size.y;
    summary->area = M_PI * a * b;
    summary->measures.disc = (struct disc){shape.center, fmax(a, b)};
    if (a == b)
        summary->measures.perimeter = 2 * M_PI * a;
}

static struct summary summarise(const struct input_zone *input)
{
    struct summary summary = {.points = input->rings->count};
    summary.form = input->is_polygon ? ZONE_POLYGON : input->zone->shape.form;
    summary.has_corners = summary.form == ZONE_POLYGON || summary.form == ZONE_RECTANGLE;
    summary.measures = polygon_measure(input->rings[0]);
    summary.area = fabs(summary.measures.signed_area);
    summary.lowest = input->rings->points[summary.measures.lowest];
    summary.is_valid =
        !input->is_polygon || polygon_valid_check(input->rings, input->ring_count, &summary.error);
    if (summary.has_corners)
        subtract_holes(input, &summary);
    else
        measure_curve(input->zone->shape, &summary);
    return summary;
}

static const char *winding_name(const struct summary *summary)
{
    return summary->measures.signed_area < 0 ? "clockwise" : "counter-clockwise";
}

static const char *polygon_error_cause(struct polygon_error error)
{
    if (error.ring == error.other_ring)
        return error.ring ? "a hole crosses itself" : "the outline crosses itself";
    return error.other_ring ? "two holes overlap" : "a hole leaves the outline";
}

static struct value summary_to_value(const struct input_zone *input, struct summary summary,
                                     struct arena *arena)
{
    struct polygon_measures measures = summary.measures;
    struct point points[] = {measures.box.min, measures.box.max, measures.disc.center,
                             summary.lowest, summary.error.where};
    struct value *at = zone_ring_to_value((struct ring){points, COUNT_OF(points)}, arena).items;
    struct value map = value_new_map(arena);
    value_put(&map, "id", value_of_text(text_of(input->id)));
    value_put(&map, "shape", value_of_text(text_of(zone_field_name(summary.form))));
    value_put(&map, "valid", value_of_bool(summary.is_valid));
    if (summary.has_corners) {
        value_put(&map, "points", value_of_natural(summary.points));
        value_put(&map, "holes", value_of_natural(input->ring_count - 1));
    }
    value_put(&map, "bounds", (struct value){.type = VALUE_LIST, .count = 2, .items = at});
    value_put(&map, "lowest", at[3]);
    value_put(&map, "perimeter", value_of_real(measures.perimeter));
    if (!summary.is_valid) {
        value_put(&map, "flaw", value_of_text(text_of(polygon_error_cause(summary.error))));
        value_put(&map, "flaw_at", at[4]);
        return map;
    }
    value_put(&map, "area", value_of_real(summary.area));
    value_put(&map, "centroid", at[2]);
    value_put(&map, "radius", value_of_real(measures.disc.radius));
    if (input->is_polygon)
        value_put(&map, "winding", value_of_text(text_of(winding_name(&summary))));
    return map;
}

static void summary_to_text(const struct input_zone *input, struct summary summary,
                            struct buffer *out)
{
    struct polygon_measures measures = summary.measures;
    size_t holes = input->ring_count - 1;
    text_append_printable(out, text_of(input->id));
    buffer_format(out, ": %s", zone_field_name(summary.form));
    if (input->is_polygon)
        buffer_format(out, " of %zu points", summary.points);
    if (holes)
        buffer_format(out, " with %zu hole%s", holes, holes == 1 ? "" : "s");
    if (input->is_polygon && summary.is_valid)
        buffer_format(out, ", %s", winding_name(&summary));
    if (summary.is_valid)
        buffer_format(out, "\n  area       %.10g\n  centroid   %.10g, %.10g\n  radius     %.10g\n",
                      summary.area, measures.disc.center.x, measures.disc.center.y,
                      measures.disc.radius);
    else
        buffer_format(out, "\n  invalid    %s at %.10g, %.10g; see `picket shape repair`\n",
                      polygon_error_cause(summary.error), summary.error.where.x,
                      summary.error.where.y);
    buffer_format(out, "  perimeter  %.10g\n", measures.perimeter);
    buffer_format(out, "  bounds     %.10g, %.10g to %.10g, %.10g\n", measures.box.min.x,
                  measures.box.min.y, measures.box.max.x, measures.box.max.y);
    buffer_format(out, "  lowest     %.10g, %.10g\n", summary.lowest.x, summary.lowest.y);
}

void shape_info(struct shape_session *session, const struct shape_settings *settings)
{
    (void)settings;
    for (size_t i = 0; i < session->inputs.count; i++) {
        const struct input_zone *input = &session->inputs.items[i];
        if (argument_flag(session->arguments, "json"))
            *ARRAY_ADD(&session->results) =
                summary_to_value(input, summarise(input), &session->arena);
        else
            summary_to_text(input, summarise(input), &session->text);
    }
}
