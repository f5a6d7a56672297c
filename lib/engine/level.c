#include "lib/engine/level.h"

#include <math.h>

/* These leave out a NaN in `b`, and unlike fmin() and fmax() are single instructions. */
static double least(double a, double b)
{
    return b < a ? b : a;
}

static double most(double a, double b)
{
    return b > a ? b : a;
}

static bool straddles(struct estimate distance, double threshold)
{
    return distance.low <= threshold && distance.high > threshold;
}

static enum level level_at(struct sighting *sighting, const struct path *path,
                           const struct kernel *kernel)
{
    const struct zone *zone = sighting->zone;
    double margin = sighting->was == LEVEL_OUTSIDE ? 0 : zone->margin;
    if (path->to_height < zone->height_min - margin || path->to_height > zone->height_max + margin)
        return LEVEL_OUTSIDE;
    double inner = sighting->was == LEVEL_INSIDE ? margin : 0;
    double outer = zone->ring > 0 ? zone->ring + margin : inner;
    if (straddles(sighting->distance, inner) || straddles(sighting->distance, outer)) {
        double exact = outline_distance(zone->outline, kernel, path->to);
        sighting->distance = (struct estimate){exact, exact};
    }
    double distance = sighting->distance.high;
    return (enum level)((distance <= inner) + (distance <= outer));
}

static struct point along(const struct path *path, double share)
{
    if (share == 1)
        return path->to;
    return (struct point){path->from.x + share * (path->to.x - path->from.x),
                          path->from.y + share * (path->to.y - path->from.y)};
}

/* The least distance on the part of the path that is within the zone's heights. */
static double closest_approach(const struct zone *zone, const struct path *path,
                               const struct kernel *kernel, double limit)
{
    double climb = path->to_height - path->from_height;
    double first = 0;
    double last = 1;
    if (climb == 0) {
        if (path->to_height < zone->height_min || path->to_height > zone->height_max)
            return INFINITY;
    } else if (!isnan(climb)) {
        double at_min = (zone->height_min - path->from_height) / climb;
        double at_max = (zone->height_max - path->from_height) / climb;
        first = most(0, least(at_min, at_max));
        last = least(1, most(at_min, at_max));
        if (first > last)
            return INFINITY;
    }
    return outline_path_distance(zone->outline, kernel, along(path, first), along(path, last),
                                 limit);
}

static enum level peak_of(const struct sighting *sighting, const struct path *path,
                          const struct kernel *kernel)
{
    const struct zone *zone = sighting->zone;
    enum level ends = sighting->was > sighting->level ? sighting->was : sighting->level;
    double limit = ends == LEVEL_OUTSIDE ? zone->ring : 0;
    if (!path->is_walked || ends == LEVEL_INSIDE ||
        sighting->distance.low - path->length > limit + LEVEL_SLACK)
        return LEVEL_OUTSIDE;
    double closest = closest_approach(zone, path, kernel, limit);
    return closest <= 0 ? LEVEL_INSIDE : closest <= limit ? LEVEL_RING : LEVEL_OUTSIDE;
}

static double clearance_of(const struct sighting *sighting, double height)
{
    const struct zone *zone = sighting->zone;
    struct estimate distance = sighting->distance;
    double out_of_range = most(zone->height_min - height, height - zone->height_max);
    if (sighting->level == LEVEL_OUTSIDE)
        return most(distance.low - zone->ring, out_of_range);
    double on_ground = sighting->level == LEVEL_INSIDE
                           ? zone->margin - distance.high
                           : least(distance.low, zone->ring + zone->margin - distance.high);
    return least(on_ground, zone->margin - out_of_range);
}

double level_judge(struct sighting *sighting, const struct path *path, const struct kernel *kernel)
{
    sighting->level = (uint8_t)level_at(sighting, path, kernel);
    sighting->peak = (uint8_t)peak_of(sighting, path, kernel);
    return clearance_of(sighting, path->to_height);
}
