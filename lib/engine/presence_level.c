#include "lib/engine/presence_level.h"

#include <float.h>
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

static enum level level_at(struct zone_test *test, const struct path *path,
                           const struct kernel *kernel)
{
    const struct zone *zone = test->zone;
    double margin = test->was == LEVEL_OUTSIDE ? 0 : zone->margin;
    if (path->to_height < zone->height_min - margin || path->to_height > zone->height_max + margin)
        return LEVEL_OUTSIDE;
    double inner = test->was == LEVEL_INSIDE ? margin : 0;
    double outer = zone->ring > 0 ? zone->ring + margin : inner;
    if (straddles(test->distance, inner) || straddles(test->distance, outer)) {
        double exact = outline_distance(zone->outline, kernel, path->to);
        test->distance = (struct estimate){exact, exact};
    }
    double distance = test->distance.high;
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

static enum level peak_of(const struct zone_test *test, const struct path *path,
                          const struct kernel *kernel)
{
    const struct zone *zone = test->zone;
    enum level ends = test->was > test->level ? test->was : test->level;
    double limit = ends == LEVEL_OUTSIDE ? zone->ring : 0;
    if (!path->has_line || ends == LEVEL_INSIDE ||
        test->distance.low - path->length > limit + LEVEL_SLACK)
        return LEVEL_OUTSIDE;
    double closest = closest_approach(zone, path, kernel, limit);
    return closest <= 0 ? LEVEL_INSIDE : closest <= limit ? LEVEL_RING : LEVEL_OUTSIDE;
}

static double clearance_of(const struct zone_test *test, double height)
{
    const struct zone *zone = test->zone;
    struct estimate distance = test->distance;
    double out_of_range = most(zone->height_min - height, height - zone->height_max);
    if (test->level == LEVEL_OUTSIDE)
        return most(distance.low - zone->ring, out_of_range);
    double on_ground = test->level == LEVEL_INSIDE
                           ? zone->margin - distance.high
                           : least(distance.low, zone->ring + zone->margin - distance.high);
    return least(on_ground, zone->margin - out_of_range);
}

double level_judge(struct zone_test *test, const struct path *path, const struct kernel *kernel)
{
    test->level = (uint8_t)level_at(test, path, kernel);
    test->peak = (uint8_t)peak_of(test, path, kernel);
    return clearance_of(test, path->to_height);
}

struct zone_test level_of_newcomer(const struct zone *zone, struct point at, double height,
                                   const struct kernel *kernel)
{
    double distance = outline_distance(zone->outline, kernel, at);
    struct zone_test test = {.zone = zone, .distance = {distance, distance}};
    test.level = (uint8_t)level_at(&test, &(struct path){.to = at, .to_height = height}, kernel);
    return test;
}

double level_share_to_reach(const struct zone *zone, const struct path *path,
                            const struct kernel *kernel, double tolerance)
{
    if (closest_approach(zone, path, kernel, zone->ring) > zone->ring)
        return NAN;
    double too_short = 0;
    double enough = 1;
    for (int i = 0; i < DBL_MANT_DIG && enough - too_short > tolerance; i++) {
        double share = (too_short + enough) / 2;
        struct path part = *path;
        part.to = along(path, share);
        part.to_height = path->from_height + share * (path->to_height - path->from_height);
        if (closest_approach(zone, &part, kernel, zone->ring) <= zone->ring)
            enough = share;
        else
            too_short = share;
    }
    return (too_short + enough) / 2;
}
