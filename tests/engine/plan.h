/* Zones and relations as plain data, with geometry that shares nothing with lib/geom. */
#ifndef TESTS_ENGINE_PLAN_H
#define TESTS_ENGINE_PLAN_H

#include "lib/base/buffer.h"
#include "lib/config/zone_file.h"

enum { PLAN_ZONES = 10, PLAN_POINTS_MAX = 512, PLAN_FACTIONS = 4, PLAN_ANY = PLAN_FACTIONS };

/* The factions, then "*". */
extern const char *const plan_factions[PLAN_FACTIONS + 1];

struct figure {
    struct shape shape;
    struct point points[PLAN_POINTS_MAX]; /* the outline, then the hole; none for a circle */
    size_t outline_count, hole_count;
};

/* The parts of a zone that an edit can set one by one. */
enum part {
    PART_SHAPE,
    PART_OWNER,
    PART_RING,
    PART_MARGIN,
    PART_HEIGHT,
    PART_DWELL,
    PART_HOLD,
    PART_KIND,
    PART_GUEST,
    PART_DISABLED,
    PART_NAME,
    PART_COUNT
};

enum { PARTS_ALL = (1 << PART_COUNT) - 1 };

struct plan_zone {
    const struct figure *figure; /* NULL where there is no such zone */
    /* By part; 0 is none. An owner counts from 1, PART_KIND admits only "heli", PART_GUEST is the
     * number of an entity, and PART_HEIGHT stands for `min` and `max`. */
    double parts[PART_COUNT];
    double min, max;
};

struct plan {
    enum up up;
    double max_speed, timeout;
    enum relation lists[PLAN_FACTIONS + 1][PLAN_FACTIONS], others[PLAN_FACTIONS + 1];
    struct plan_zone zones[PLAN_ZONES]; /* "z0" and so on */
};

double figure_distance(const struct figure *figure, struct point p);

/* The least distance on the way, or 0 if it touches the inside. */
double figure_approach(const struct figure *figure, struct point from, struct point to);

/* Appends a zone's map with the parts in the mask `given`, and nil for those in `taken`. */
void plan_write_zone(struct buffer *out, size_t index, const struct plan_zone *zone, unsigned given,
                     unsigned taken);

void plan_write(struct buffer *out, const struct plan *plan);

#endif
