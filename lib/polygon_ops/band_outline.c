#include "lib/polygon_ops/band_outline.h"

#include <math.h>
#include <stdlib.h>

#include "lib/geom/polygon.h"

#define CIRCLE_POINTS 128
#define SPARSE_CIRCLE_POINTS 24
/* How far thinning may move the sparse line, as a fraction of `ring`. */
#define SPARSE_TOLERANCE 0.02
/* Mitres take quadratic time on a jagged outline. Past this, the round line is thinned instead. */
#define MITRED_POINTS_MAX 512

static struct region region_of_part(size_t ring_count)
{
    struct part part = {memory_new(ring_count, sizeof *part.rings), ring_count};
    return (struct region){memory_copy(&part, sizeof part), 1};
}

static struct region circle_region(struct point center, double radius, size_t count)
{
    struct ring ring = {memory_new(count, sizeof *ring.points), count};
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count;
        ring.points[i] =
            (struct point){center.x + radius * cos(angle), center.y + radius * sin(angle)};
    }
    struct region region = region_of_part(1);
    region.parts[0].rings[0] = ring;
    return region;
}

static struct ring copy_wound(struct ring ring, bool clockwise)
{
    bool backward = (polygon_measure(ring).signed_area < 0) != clockwise;
    struct ring copy = {memory_new(ring.count, sizeof *copy.points), ring.count};
    for (size_t i = 0; i < ring.count; i++)
        copy.points[i] = ring.points[backward ? ring.count - 1 - i : i];
    return copy;
}

struct region band_zone_region(const struct zone *zone)
{
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    if (count == 0) {
        struct disc disc = outline_disc(zone->outline);
        return circle_region(disc.center, disc.radius, CIRCLE_POINTS);
    }
    struct region region = region_of_part(count);
    for (size_t i = 0; i < count; i++)
        region.parts[0].rings[i] = copy_wound(rings[i], i > 0);
    return region;
}

static struct region circle_band(struct disc disc, double width, enum band_style style)
{
    if (style == BAND_ROUND)
        return circle_region(disc.center, disc.radius + width, CIRCLE_POINTS);
    double to_corner = (disc.radius + width) / cos(M_PI / SPARSE_CIRCLE_POINTS);
    return circle_region(disc.center, to_corner, SPARSE_CIRCLE_POINTS);
}

static struct region sparse_band(const struct ring *rings, size_t count, double width)
{
    size_t points = 0;
    for (size_t i = 0; i < count; i++)
        points += rings[i].count;
    struct region grown, thinned = {0};
    region_grow(rings, count, width, points <= MITRED_POINTS_MAX ? CORNER_MITRE : CORNER_ROUND,
                &grown);
    if (grown.count > 0)
        region_simplify(grown.parts[0].rings, grown.parts[0].count, width * SPARSE_TOLERANCE,
                        &thinned);
    region_free(&grown);
    return thinned;
}

struct region band_region(const struct zone *zone, enum band_style style)
{
    struct region band = {0};
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    if (zone->ring <= 0)
        return band;
    if (count == 0)
        return circle_band(outline_disc(zone->outline), zone->ring, style);
    if (style == BAND_MITRED)
        return sparse_band(rings, count, zone->ring);
    region_grow(rings, count, zone->ring, CORNER_ROUND, &band);
    return band;
}

int band_decimals(struct box box, double width)
{
    double finest = fmin(box.max.x - box.min.x, box.max.y - box.min.y);
    if (width > 0)
        finest = fmin(finest, width);
    return (int)fmin(fmax(ceil(4 - log10(finest)), 2), 12);
}

double band_round(double number, int decimals)
{
    double scale = pow(10, decimals);
    return round(number * scale) / scale + 0.0;
}

static struct value ring_to_value(struct ring ring, int decimals, struct arena *arena)
{
    struct value list = value_new_list(arena, ring.count);
    for (size_t i = 0; i < ring.count; i++) {
        list.items[i] = value_new_list(arena, 2);
        list.items[i].items[0] = value_of_real(band_round(ring.points[i].x, decimals));
        list.items[i].items[1] = value_of_real(band_round(ring.points[i].y, decimals));
    }
    return list;
}

/* Frees the region. */
static struct value region_to_value(struct region region, const struct zone *zone,
                                    struct arena *arena)
{
    int decimals = band_decimals(outline_box(zone->outline), zone->ring);
    struct value polygons = value_new_list(arena, region.count);
    for (size_t i = 0; i < region.count; i++) {
        struct part part = region.parts[i];
        polygons.items[i] = value_new_list(arena, part.count);
        for (size_t r = 0; r < part.count; r++)
            polygons.items[i].items[r] = ring_to_value(part.rings[r], decimals, arena);
    }
    region_free(&region);
    return polygons;
}

struct value band_to_value(const struct zone *zone, enum band_style style, struct arena *arena)
{
    return region_to_value(band_region(zone, style), zone, arena);
}

struct value band_zone_to_value(const struct zone *zone, struct arena *arena)
{
    return region_to_value(band_zone_region(zone), zone, arena);
}
