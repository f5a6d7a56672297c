/* One visit of a simulated player to a zone: it spawns outside, goes in, stays long enough to count
 * or to capture, leaves, and waits. */
#ifndef DAEMON_CLI_SIM_ROUTE_H
#define DAEMON_CLI_SIM_ROUTE_H

#include "lib/config/zone_file.h"

/* A route passes these places at these times, in straight lines. */
enum route_stop {
    ROUTE_SPAWN,
    ROUTE_ARRIVAL,
    ROUTE_DEPARTURE,
    ROUTE_SAFETY,
    ROUTE_END,
    ROUTE_STOPS
};

/* The most who go along with a player, to make up a capture's `min`. */
enum { ROUTE_COMPANIONS_MAX = 99 };

/* For a zone that follows an anchor, places and height are about that anchor. */
struct sim_route {
    const struct zone *zone;
    const char *faction, *kind;
    size_t companions;
    double height;
    struct point places[ROUTE_STOPS];
    double times[ROUTE_STOPS];
};

struct route_target {
    const struct zone *zone;
    size_t visits;
    double free_at; /* rival parties would contest a capture for ever, so they come one by one */
};

struct route_planner {
    const struct zone_file *file;
    const struct kernel *kernel;
    uint64_t random;
    ARRAY(struct route_target) targets; /* the enabled zones, in the order of their turns */
    ARRAY(const char *) factions;
    size_t turns;
    struct index_hits hits;
};

/* Borrows the file. */
void route_planner_init(struct route_planner *planner, const struct zone_file *file,
                        const struct kernel *kernel, uint64_t seed);
void route_planner_free(struct route_planner *planner);

/* Plans a visit to the next zone, from `time` on. Requires a target. */
void route_plan(struct route_planner *planner, double time, struct sim_route *route);

struct point route_place_at(const struct sim_route *route, double time);

#endif
