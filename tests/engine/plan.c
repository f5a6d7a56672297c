#include "tests/engine/plan.h"

#include <math.h>

const char *const plan_factions[PLAN_FACTIONS + 1] = {"red", "blue", "green", "77", "*"};

static double turn(struct point a, struct point b, struct point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static double squared(struct point a, struct point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Squares are exact on a lattice, so a point on a boundary is found to be on it. */
static double squared_to_edge(struct point a, struct point b, struct point p)
{
    double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
    if (along <= 0 || along >= squared(a, b))
        return squared(along <= 0 ? a : b, p);
    return turn(a, b, p) * turn(a, b, p) / squared(a, b);
}

static struct point after(const struct figure *figure, size_t i)
{
    if (i + 1 == figure->outline_count)
        return figure->points[0];
    return figure
        ->points[i + 1 < figure->outline_count + figure->hole_count ? i + 1
                                                                    : figure->outline_count];
}

double figure_distance(const struct figure *figure, struct point p)
{
    if (figure->shape.form == ZONE_CIRCLE)
        return sqrt(squared(figure->shape.center, p)) - figure->shape.size.x;
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < figure->outline_count + figure->hole_count; i++) {
        struct point a = figure->points[i], b = after(figure, i);
        least = fmin(least, squared_to_edge(a, b, p));
        inside ^= (a.x > p.x) != (b.x > p.x) && (turn(a, b, p) < 0) == (b.x > a.x);
    }
    return inside ? -sqrt(least) : sqrt(least);
}

double figure_approach(const struct figure *figure, struct point from, struct point to)
{
    if (figure->shape.form == ZONE_CIRCLE)
        return fmax(0,
                    sqrt(squared_to_edge(from, to, figure->shape.center)) - figure->shape.size.x);
    double least = INFINITY;
    for (size_t i = 0; i < figure->outline_count + figure->hole_count; i++) {
        struct point a = figure->points[i], b = after(figure, i);
        if (turn(a, b, from) * turn(a, b, to) < 0 && turn(from, to, a) * turn(from, to, b) < 0)
            return 0;
        least = fmin(least, squared_to_edge(from, to, a));
    }
    return fmax(
        0, fmin(sqrt(least), fmin(figure_distance(figure, from), figure_distance(figure, to))));
}

static void write_points(struct buffer *out, const struct point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "%s[%.17g, %.17g]", i ? ", " : "", points[i].x, points[i].y);
}

static void write_figure(struct buffer *out, const struct figure *figure)
{
    struct shape shape = figure->shape;
    if (shape.form == ZONE_POLYGON) {
        buffer_format(out, "[");
        write_points(out, figure->points, figure->outline_count);
        buffer_format(out, figure->hole_count ? "], holes: [[" : "]");
        write_points(out, figure->points + figure->outline_count, figure->hole_count);
        buffer_format(out, "%s", figure->hole_count ? "]]" : "");
        return;
    }
    buffer_format(out, "{center: [%.17g, %.17g], %s: ", shape.center.x, shape.center.y,
                  zone_size_name(shape.form));
    if (shape.form == ZONE_CIRCLE)
        buffer_format(out, "%.17g}", shape.size.x);
    else
        buffer_format(out, "[%.17g, %.17g], angle: %.17g}", shape.size.x, shape.size.y,
                      shape.angle);
}

static void write_part(struct buffer *out, const struct plan_zone *zone, enum part part)
{
    double value = zone->parts[part];
    switch (part) {
    case PART_SHAPE:
        write_figure(out, zone->figure);
        break;
    case PART_OWNER:
        buffer_format(out, "\"%s\"", value ? plan_factions[(int)value - 1] : "");
        break;
    case PART_HEIGHT:
        buffer_format(out, "{");
        if (isfinite(zone->min))
            buffer_format(out, "min: %.17g, ", zone->min);
        if (isfinite(zone->max))
            buffer_format(out, "max: %.17g", zone->max);
        buffer_format(out, "}");
        break;
    case PART_KIND:
        buffer_format(out, "[%s]", value ? "heli" : "");
        break;
    case PART_GUEST:
        buffer_format(out, value ? "[%g]" : "[]", value);
        break;
    case PART_DISABLED:
        buffer_format(out, "%s", value ? "false" : "true");
        break;
    case PART_NAME:
        buffer_format(out, "n%g, meta: {key: v%g}", value, value);
        break;
    default:
        buffer_format(out, "%.17g", value);
    }
}

void plan_write_zone(struct buffer *out, size_t index, const struct plan_zone *zone, unsigned given,
                     unsigned taken)
{
    static const char *const keys[PART_COUNT] = {"",       "owner",   "ring", "margin",
                                                 "height", "dwell",   "hold", "kinds",
                                                 "allow",  "enabled", "name"};
    buffer_format(out, "{id: z%zu", index);
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (given & 1U << part) {
            buffer_format(out,
                          ", %s: ", part ? keys[part] : zone_field_name(zone->figure->shape.form));
            write_part(out, zone, part);
        } else if (taken & 1U << part) {
            buffer_format(out, ", %s: nil%s", keys[part], part == PART_NAME ? ", meta: nil" : "");
        }
    }
    buffer_format(out, "}");
}

static void write_view(struct buffer *out, const struct plan *plan, size_t owner)
{
    static const char *const keys[] = {[RELATION_NEUTRAL] = "neutrals",
                                       [RELATION_FRIENDLY] = "friends",
                                       [RELATION_ENEMY] = "enemies"};
    buffer_format(out, "  \"%s\": {", plan_factions[owner]);
    for (enum relation relation = RELATION_NEUTRAL; relation <= RELATION_ENEMY; relation++) {
        buffer_format(out, "%s: [", keys[relation]);
        for (size_t faction = 0; faction < PLAN_FACTIONS; faction++)
            if (plan->lists[owner][faction] == relation)
                buffer_format(out, "%s, ", plan_factions[faction]);
        buffer_format(out, "], ");
    }
    if (plan->others[owner])
        buffer_format(out, "others: %s", relation_name(plan->others[owner]));
    buffer_format(out, "}\n");
}

void plan_write(struct buffer *out, const struct plan *plan)
{
    buffer_format(out, "up: %s\nmax_speed: %g\ntimeout: %g\nfactions:\n",
                  plan->up == UP_Y ? "y" : "z", plan->max_speed, plan->timeout);
    for (size_t owner = 0; owner <= PLAN_FACTIONS; owner++)
        write_view(out, plan, owner);
    buffer_format(out, "zones: [\n");
    for (size_t i = 0; i < PLAN_ZONES; i++) {
        if (plan->zones[i].figure) {
            buffer_format(out, "  ");
            plan_write_zone(out, i, &plan->zones[i], PARTS_ALL, 0);
            buffer_format(out, ",\n");
        }
    }
    buffer_format(out, "  ]\n");
}
