#include "tests/engine/zone_spec.h"

#include <math.h>

const char *const spec_factions[SPEC_FACTIONS + 1] = {"red", "blue", "green", "77", "*"};

const struct spec_capture spec_captures[5] = {
    {0, 0, false, false, false}, {1, 1, false, false, false}, {0.25, 1, true, false, true},
    {3, 2, false, false, false}, {2, 1, true, true, false},
};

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

static void write_capture(struct buffer *out, const struct spec_capture *capture)
{
    if (!capture->min) {
        buffer_format(out, "false");
        return;
    }
    buffer_format(out, "{seconds: %g, min: %d%s%s%s}", capture->seconds, capture->min,
                  capture->is_by_red_or_green ? ", by: [red, green]" : "",
                  capture->is_by_helis ? ", kinds: [heli]" : "",
                  capture->lasting ? ", lasting: true" : "");
}

static void write_part(struct buffer *out, const struct spec_zone *zone, enum part part)
{
    double value = zone->parts[part];
    switch (part) {
    case PART_SHAPE:
        write_figure(out, zone->figure);
        break;
    case PART_OWNER:
        buffer_format(out, "\"%s\"", value ? spec_factions[(int)value - 1] : "");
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
    case PART_IGNORED:
        buffer_format(out, "[%s]", value ? "tank" : "");
        break;
    case PART_REPEAT:
        buffer_format(out, "%g", spec_repeat(zone));
        break;
    case PART_ARMED:
        buffer_format(out, "%s", (const char *[]){"true", "false", "even", "late"}[(int)value]);
        break;
    case PART_FOLLOW:
        if (value > SPEC_ROTATES)
            buffer_format(out, "{entity: \"%g\", rotate: true}", value - SPEC_ROTATES);
        else
            buffer_format(out, value ? "\"%g\"" : "\"\"", value);
        break;
    case PART_CAPTURE:
        write_capture(out, &spec_captures[(int)value]);
        break;
    case PART_GUEST:
    case PART_OUTLAW:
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

void spec_write_zone(struct buffer *out, size_t index, const struct spec_zone *zone, unsigned given,
                     unsigned taken)
{
    static const char *const keys[PART_COUNT] = {
        "",      "owner",        "ring",    "margin", "height", "dwell", "hold",
        "kinds", "allow",        "enabled", "name",   "repeat", "warn",  "priority",
        "deny",  "ignore_kinds", "armed",   "follow", "capture"};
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

static void write_view(struct buffer *out, const struct spec *spec, size_t owner)
{
    static const char *const keys[] = {[RELATION_NEUTRAL] = "neutrals",
                                       [RELATION_FRIENDLY] = "friends",
                                       [RELATION_ENEMY] = "enemies"};
    buffer_format(out, "  \"%s\": {", spec_factions[owner]);
    for (enum relation relation = RELATION_NEUTRAL; relation <= RELATION_ENEMY; relation++) {
        buffer_format(out, "%s: [", keys[relation]);
        for (size_t faction = 0; faction < SPEC_FACTIONS; faction++)
            if (spec->lists[owner][faction] == relation)
                buffer_format(out, "%s, ", spec_factions[faction]);
        buffer_format(out, "], ");
    }
    if (spec->others[owner])
        buffer_format(out, "others: %s", relation_name(spec->others[owner]));
    buffer_format(out, "}\n");
}

void spec_write(struct buffer *out, const struct spec *spec)
{
    buffer_format(out, "up: %s\ntimeout: %g\n", spec->up == UP_Y ? "y" : "z", spec->timeout);
    if (spec->max_speed >= 0)
        buffer_format(out, "max_speed: %g\n", spec->max_speed);
    buffer_format(out,
                  "timezone: UTC\nschedules:\n  late: [{from: '00:%02d', to: '01:00'}]\n  even: [",
                  spec->late_minute);
    for (int minute = 0; minute < SPEC_SCHEDULE_MINUTES; minute += 2)
        buffer_format(out, "{from: '00:%02d', to: '00:%02d'}, ", minute, minute + 1);
    buffer_format(out, "]\nfactions:\n");
    for (size_t owner = 0; owner <= SPEC_FACTIONS; owner++)
        write_view(out, spec, owner);
    buffer_format(out, "zones: [\n");
    for (size_t i = 0; i < SPEC_ZONES; i++) {
        if (spec->zones[i].figure) {
            buffer_format(out, "  ");
            spec_write_zone(out, i, &spec->zones[i], PARTS_ALL, 0);
            buffer_format(out, ",\n");
        }
    }
    buffer_format(out, "  ]\n");
}
