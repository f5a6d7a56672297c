#include "daemon/cli/sim_route.h"

#include <math.h>
#include <stdlib.h>

/* A faction that no file names, for owners that are hostile to all others. */
#define STRANGERS "strangers"

enum { SAMPLES = 64, BEARINGS = 8, MARCH_STEPS_MAX = 400 };

/* From 0 up to 1, by the generator of drand48(), which not every system has. */
static double random_fraction(struct route_planner *planner)
{
    planner->random = (planner->random * 0x5deece66dULL + 11) & ((1ULL << 48) - 1);
    return (double)planner->random / 0x1p48;
}

static double random_between(struct route_planner *planner, double low, double high)
{
    return low + (high - low) * random_fraction(planner);
}

static size_t random_below(struct route_planner *planner, size_t limit)
{
    return (size_t)(random_fraction(planner) * 0x1p31) % limit;
}

static struct point between(struct point a, struct point b, double fraction)
{
    return (struct point){a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction};
}

static double length_between(struct point a, struct point b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

/* NULL if the zone can have no enemy. */
static const char *find_enemy(const struct route_planner *planner, const struct zone *zone,
                              size_t first)
{
    for (size_t i = 0; i <= planner->factions.count; i++) {
        const char *faction = i < planner->factions.count
                                  ? planner->factions.items[(first + i) % planner->factions.count]
                                  : STRANGERS;
        if (factions_relation(planner->file->factions, text_of(zone->owner), text_of(faction)) ==
            RELATION_ENEMY)
            return faction;
    }
    return NULL;
}

/* Fills `hits` with the fixed zones that may reach the point. */
static void find_zones_near(struct route_planner *planner, struct point p)
{
    planner->hits.found.count = 0;
    index_search(planner->file->index, planner->kernel, p, p, 0, &planner->hits);
}

static bool is_shielded(struct route_planner *planner, const struct zone *zone, struct point p)
{
    find_zones_near(planner, p);
    for (size_t i = 0; !zone->follow && i < planner->hits.found.count; i++) {
        const struct zone *other = planner->hits.found.items[i];
        if (other->priority > zone->priority &&
            outline_distance(other->outline, planner->kernel, p) <= other->margin)
            return true;
    }
    return false;
}

/* A point inside; for a sliver that chance does not hit, a corner. */
static struct point find_goal(struct route_planner *planner, const struct zone *zone)
{
    struct box box = outline_box(zone->outline);
    for (int i = 0; i < SAMPLES; i++) {
        struct point p = {.x = random_between(planner, box.min.x, box.max.x)};
        p.y = random_between(planner, box.min.y, box.max.y);
        if (outline_distance(zone->outline, planner->kernel, p) < 0 &&
            !is_shielded(planner, zone, p))
            return p;
    }
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    return count > 0 ? rings->points[0] : outline_disc(zone->outline).center;
}

static bool is_open_ground(struct route_planner *planner, struct point p)
{
    find_zones_near(planner, p);
    for (size_t i = 0; i < planner->hits.found.count; i++) {
        const struct zone *zone = planner->hits.found.items[i];
        if (outline_distance(zone->outline, planner->kernel, p) <= zone->ring + zone->margin)
            return false;
    }
    return true;
}

/* A point `slack` beyond the zone's reach, and if possible beyond that of the others. */
static struct point find_outskirts(struct route_planner *planner, const struct zone *zone,
                                   struct point goal, double slack)
{
    struct point p = goal;
    for (int attempt = 0; attempt < BEARINGS; attempt++) {
        double bearing = random_between(planner, 0, 2 * M_PI);
        p = goal;
        for (int step = 0; step < MARCH_STEPS_MAX; step++) {
            double lacking = zone->ring + zone->margin + slack -
                             outline_distance(zone->outline, planner->kernel, p);
            if (lacking <= 0)
                break;
            p.x += cos(bearing) * (lacking + slack / 4);
            p.y += sin(bearing) * (lacking + slack / 4);
        }
        if (zone->follow || is_open_ground(planner, p))
            break;
    }
    return p;
}

static double height_within(const struct zone *zone)
{
    if (zone->height_min <= 0 && zone->height_max >= 0)
        return 0;
    if (isfinite(zone->height_min) && isfinite(zone->height_max))
        return (zone->height_min + zone->height_max) / 2;
    return isfinite(zone->height_min) ? zone->height_min + 1 : zone->height_max - 1;
}

/* The sides take turns, so that the zone changes hands again and again. */
static const char *choose_attacker(const struct zone *zone, const char *enemy, size_t round)
{
    const struct name_set *by = &zone->capture->by;
    if (by->count == 0)
        return enemy && round % 2 == 0 ? enemy : zone->owner;
    size_t first = text_is(text_of(zone->owner), by->names[0]);
    return by->names[(first + round) % by->count];
}

static const char *choose_kind(struct route_planner *planner, const struct zone *zone)
{
    static const char *const usual[] = {"plane", "infantry", "vehicle", "simulated"};
    const struct name_set *kinds =
        zone->capture && zone->capture->kinds.count ? &zone->capture->kinds : &zone->kinds;
    const char *const *names = kinds->count ? kinds->names : usual;
    size_t count = kinds->count ? kinds->count : COUNT_OF(usual);
    size_t first = kinds->count ? random_below(planner, count) : zone->warn == 0 || zone->capture;
    for (size_t i = 0; i < count; i++)
        if (!name_set_has(&zone->ignore_kinds, text_of(names[(first + i) % count])))
            return names[(first + i) % count];
    return names[first];
}

static void choose_visitor(struct route_planner *planner, size_t round, struct sim_route *route)
{
    const struct zone *zone = route->zone;
    const char *enemy =
        find_enemy(planner, zone, random_below(planner, planner->factions.count + 1));
    bool is_hostile = enemy && (round == 0 || random_below(planner, 3) > 0);
    route->faction = zone->capture ? choose_attacker(zone, enemy, round)
                     : is_hostile  ? enemy
                                   : zone->owner;
    route->kind = choose_kind(planner, zone);
    route->companions =
        zone->capture ? (size_t)fmin(zone->capture->min - 1, ROUTE_COMPANIONS_MAX) : 0;
    route->height = height_within(zone);
}

/* The next that is free or, if none is, the next. */
static struct route_target *next_target(struct route_planner *planner, double time)
{
    struct route_target *target = NULL;
    size_t tried = 0;
    do
        target = &planner->targets.items[planner->turns++ % planner->targets.count];
    while (target->free_at > time && tried++ < planner->targets.count);
    return target;
}

void route_plan(struct route_planner *planner, double time, struct sim_route *route)
{
    struct route_target *target = next_target(planner, time);
    const struct zone *zone = route->zone = target->zone;
    choose_visitor(planner, target->visits++, route);

    double speed =
        (outline_disc(zone->outline).radius + zone->ring) / random_between(planner, 6, 12);
    if (zone->warn > 0)
        speed *= 3;
    /* An anchor's own speed comes on top. */
    if (planner->file->max_speed > 0)
        speed = fmin(speed, (zone->follow ? 0.5 : 0.9) * planner->file->max_speed);
    struct point *places = route->places;
    struct point goal = places[ROUTE_ARRIVAL] = places[ROUTE_DEPARTURE] = find_goal(planner, zone);
    /* The first route starts close, so that there is soon something to see. */
    double lead_seconds = zone->warn > 0        ? fmin(zone->warn, 20) + 4
                          : planner->turns == 1 ? 0.7
                                                : random_between(planner, 2, 10);
    places[ROUTE_SPAWN] = find_outskirts(planner, zone, goal, speed * lead_seconds);
    places[ROUTE_SAFETY] = places[ROUTE_END] = find_outskirts(planner, zone, goal, speed * 2);

    double *times = route->times;
    double stay = fmax(zone->dwell, zone->capture ? zone->capture->seconds : 0);
    times[ROUTE_SPAWN] = fmax(time, target->free_at);
    times[ROUTE_ARRIVAL] = times[ROUTE_SPAWN] + length_between(places[ROUTE_SPAWN], goal) / speed;
    times[ROUTE_DEPARTURE] = times[ROUTE_ARRIVAL] + stay + random_between(planner, 1.5, 3);
    times[ROUTE_SAFETY] =
        times[ROUTE_DEPARTURE] + length_between(goal, places[ROUTE_SAFETY]) / speed;
    times[ROUTE_END] = times[ROUTE_SAFETY] + fmin(zone->hold, 60) + random_between(planner, 5, 25);
    if (zone->capture)
        target->free_at = times[ROUTE_SAFETY];
}

struct point route_place_at(const struct sim_route *route, double time)
{
    const double *times = route->times;
    time = fmax(time, times[ROUTE_SPAWN]);
    for (int stop = ROUTE_ARRIVAL; stop < ROUTE_STOPS; stop++)
        if (time < times[stop])
            return between(route->places[stop - 1], route->places[stop],
                           (time - times[stop - 1]) / (times[stop] - times[stop - 1]));
    return route->places[ROUTE_END];
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool has_more_to_show(const struct zone *zone)
{
    return zone->follow || zone->capture || zone->warn > 0;
}

/* The zone that can alarm soonest goes first, and then those that move, warn or change hands. */
static void list_targets(struct route_planner *planner)
{
    const struct zone_file *file = planner->file;
    const struct zone *first = NULL;
    for (size_t i = 0; i < file->zone_count && i < SAMPLES; i++) {
        const struct zone *zone = file->zones[i];
        if (zone->enabled && zone->armed && !zone->schedule && !has_more_to_show(zone) &&
            (!first || zone->dwell < first->dwell) && find_enemy(planner, zone, 0))
            first = zone;
    }
    if (first)
        *ARRAY_ADD(&planner->targets) = (struct route_target){.zone = first};
    for (int shows_more = 1; shows_more >= 0; shows_more--) {
        for (size_t i = 0; i < file->zone_count; i++) {
            const struct zone *zone = file->zones[i];
            if (zone->enabled && zone != first && has_more_to_show(zone) == shows_more)
                *ARRAY_ADD(&planner->targets) = (struct route_target){.zone = zone};
        }
    }
}

void route_planner_init(struct route_planner *planner, const struct zone_file *file,
                        const struct kernel *kernel, uint64_t seed)
{
    *planner =
        (struct route_planner){.file = file, .kernel = kernel, .random = seed << 16 | 0x330e};
    size_t cursor = 0;
    for (const char *name; (name = map_next(&file->named, &cursor));)
        if (strcmp(name, "*") != 0)
            *ARRAY_ADD(&planner->factions) = name;
    if (planner->factions.count > 0)
        qsort(planner->factions.items, planner->factions.count, sizeof(char *), compare_names);
    list_targets(planner);
}

void route_planner_free(struct route_planner *planner)
{
    free(planner->targets.items);
    free(planner->factions.items);
    free(planner->hits.found.items);
}
