/* `picket shape info`. */
#include <math.h>

#include "daemon/cli/shape/operations.h"
#include "lib/config/validity.h"
#include "lib/geom/polygon.h"

struct summary {
    enum zone_field form;
    bool has_corners; /* so its winding and points mean something */
    size_t points;
    double area; /* less the holes */
    struct polygon_measures measures;
    struct point lowest;
    bool is_valid;
    struct flaw flaw;
};

static void subtract_holes(const struct subject *subject, struct summary *summary)
{
    struct disc *disc = &summary->measures.disc;
    struct point shift = {0, 0};
    for (size_t r = 1; r < subject->ring_count; r++) {
        struct polygon_measures hole = polygon_measure(subject->rings[r]);
        summary->area -= fabs(hole.signed_area);
        summary->points += subject->rings[r].count;
        summary->measures.perimeter += hole.perimeter;
        shift.x += (disc->center.x - hole.disc.center.x) * fabs(hole.signed_area);
        shift.y += (disc->center.y - hole.disc.center.y) * fabs(hole.signed_area);
    }
    if (summary->area <= 0)
        return;
    disc->center.x += shift.x / summary->area;
    disc->center.y += shift.y / summary->area;
    disc->radius = 0;
    for (const struct point *p = subject->rings->points;
         p < subject->rings->points + subject->rings->count; p++)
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

static struct summary summarise(const struct subject *subject)
{
    struct summary summary = {.points = subject->rings->count};
    summary.form = subject->is_polygon ? ZONE_POLYGON : subject->zone->shape.form;
    summary.has_corners = summary.form == ZONE_POLYGON || summary.form == ZONE_RECTANGLE;
    summary.measures = polygon_measure(subject->rings[0]);
    summary.area = fabs(summary.measures.signed_area);
    summary.lowest = subject->rings->points[summary.measures.lowest];
    summary.is_valid =
        !subject->is_polygon || validity_check(subject->rings, subject->ring_count, &summary.flaw);
    if (summary.has_corners)
        subtract_holes(subject, &summary);
    else
        measure_curve(subject->zone->shape, &summary);
    return summary;
}

static const char *winding_name(const struct summary *summary)
{
    return summary->measures.signed_area < 0 ? "clockwise" : "counter-clockwise";
}

static const char *flaw_cause(struct flaw flaw)
{
    if (flaw.ring == flaw.other_ring)
        return flaw.ring ? "a hole crosses itself" : "the outline crosses itself";
    return flaw.other_ring ? "two holes overlap" : "a hole leaves the outline";
}

static struct value summary_to_value(const struct subject *subject, struct summary summary,
                                     struct arena *arena)
{
    struct polygon_measures measures = summary.measures;
    struct point points[] = {measures.box.min, measures.box.max, measures.disc.center,
                             summary.lowest, summary.flaw.where};
    struct value *at = zone_ring_to_value((struct ring){points, COUNT_OF(points)}, arena).items;
    struct value map = value_new_map(arena, 16);
    map.count = 0;
    value_put(&map, "id", value_of_text(text_of(subject->id)));
    value_put(&map, "shape", value_of_text(text_of(zone_field_name(summary.form))));
    value_put(&map, "valid", value_of_bool(summary.is_valid));
    if (summary.has_corners) {
        value_put(&map, "points", value_of_natural(summary.points));
        value_put(&map, "holes", value_of_natural(subject->ring_count - 1));
    }
    value_put(&map, "bounds", (struct value){.type = VALUE_LIST, .count = 2, .items = at});
    value_put(&map, "lowest", at[3]);
    value_put(&map, "perimeter", value_of_real(measures.perimeter));
    if (!summary.is_valid) {
        value_put(&map, "flaw", value_of_text(text_of(flaw_cause(summary.flaw))));
        value_put(&map, "flaw_at", at[4]);
        return map;
    }
    value_put(&map, "area", value_of_real(summary.area));
    value_put(&map, "centroid", at[2]);
    value_put(&map, "radius", value_of_real(measures.disc.radius));
    if (subject->is_polygon)
        value_put(&map, "winding", value_of_text(text_of(winding_name(&summary))));
    return map;
}

static void summary_to_text(const struct subject *subject, struct summary summary,
                            struct buffer *out)
{
    struct polygon_measures measures = summary.measures;
    size_t holes = subject->ring_count - 1;
    text_append_printable(out, text_of(subject->id));
    buffer_format(out, ": %s", zone_field_name(summary.form));
    if (subject->is_polygon)
        buffer_format(out, " of %zu points", summary.points);
    if (holes)
        buffer_format(out, " with %zu hole%s", holes, holes == 1 ? "" : "s");
    if (subject->is_polygon && summary.is_valid)
        buffer_format(out, ", %s", winding_name(&summary));
    if (summary.is_valid)
        buffer_format(out, "\n  area       %.10g\n  centroid   %.10g, %.10g\n  radius     %.10g\n",
                      summary.area, measures.disc.center.x, measures.disc.center.y,
                      measures.disc.radius);
    else
        buffer_format(out, "\n  invalid    %s at %.10g, %.10g; see `picket shape repair`\n",
                      flaw_cause(summary.flaw), summary.flaw.where.x, summary.flaw.where.y);
    buffer_format(out, "  perimeter  %.10g\n", measures.perimeter);
    buffer_format(out, "  bounds     %.10g, %.10g to %.10g, %.10g\n", measures.box.min.x,
                  measures.box.min.y, measures.box.max.x, measures.box.max.y);
    buffer_format(out, "  lowest     %.10g, %.10g\n", summary.lowest.x, summary.lowest.y);
}

void shape_info(struct bench *bench, const struct shape_settings *settings)
{
    (void)settings;
    for (size_t i = 0; i < bench->subjects.count; i++) {
        const struct subject *subject = &bench->subjects.items[i];
        if (argument_flag(bench->arguments, "json"))
            *ARRAY_ADD(&bench->results) =
                summary_to_value(subject, summarise(subject), &bench->arena);
        else
            summary_to_text(subject, summarise(subject), &bench->text);
    }
}
