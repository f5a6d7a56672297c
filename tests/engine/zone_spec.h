/* Zones and relations as plain data, with geometry that shares nothing with lib/geom. */
#ifndef TESTS_ENGINE_ZONE_SPEC_H
#define TESTS_ENGINE_ZONE_SPEC_H

#include "lib/base/buffer.h"
#include "lib/config/zone_file.h"

enum { SPEC_ZONES = 10, SPEC_POINTS_MAX = 512, SPEC_FACTIONS = 4, SPEC_ANY = SPEC_FACTIONS };

/* The factions, then "*". */
extern const char *const spec_factions[SPEC_FACTIONS + 1];

struct figure {
    struct shape shape;
    struct point points[SPEC_POINTS_MAX]; /* the outline, then the hole; none for a circle */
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
    PART_REPEAT,
    PART_WARN,
    PART_PRIORITY,
    PART_OUTLAW,
    PART_IGNORED,
    PART_ARMED,
    PART_FOLLOW,
    PART_CAPTURE,
    PART_COUNT
};

enum { PARTS_ALL = (1 << PART_COUNT) - 1 };

/* The values of PART_ARMED. */
enum spec_armed { SPEC_ARMED, SPEC_DISARMED, SPEC_EVEN_MINUTES, SPEC_LATE_MINUTES };

/* SPEC_EVEN_MINUTES holds in every other minute of the first hour of each day, by UTC.
 * SPEC_LATE_MINUTES holds from the spec's `late_minute` of that hour to its end. */
enum { SPEC_SCHEDULE_MINUTES = 60 };

/* Added to PART_FOLLOW for a zone that turns with its anchor. */
enum { SPEC_ROTATES = 100 };

/* By the value of PART_CAPTURE; the first stands for none. */
extern const struct spec_capture {
    double seconds;
    int min;
    bool is_by_red_or_green, is_by_helis, lasting;
} spec_captures[5];

struct spec_zone {
    const struct figure *figure; /* NULL where there is no such zone */
    /* By part; 0 is none. An owner counts from 1, PART_KIND admits only "heli", PART_GUEST is the
     * number of an entity, as are PART_OUTLAW and PART_FOLLOW; PART_IGNORED leaves out "tank", and
     * PART_HEIGHT stands for `min` and `max`. */
    double parts[PART_COUNT];
    double min, max;
};

struct spec {
    enum up up;
    double max_speed; /* negative for none */
    double timeout;
    int late_minute;
    enum relation lists[SPEC_FACTIONS + 1][SPEC_FACTIONS], others[SPEC_FACTIONS + 1];
    struct spec_zone zones[SPEC_ZONES]; /* "z0" and so on */
};

/* PART_REPEAT counts from 1, so that 0 is the default. */
static inline double spec_repeat(const struct spec_zone *zone)
{
    return zone->parts[PART_REPEAT] ? zone->parts[PART_REPEAT] - 1 : 60;
}

double figure_distance(const struct figure *figure, struct point p);

/* The least distance on the way, or 0 if it touches the inside. */
double figure_approach(const struct figure *figure, struct point from, struct point to);

/* Appends a zone's map with the parts in the mask `given`, and nil for those in `taken`. */
void spec_write_zone(struct buffer *out, size_t index, const struct spec_zone *zone, unsigned given,
                     unsigned taken);

void spec_write(struct buffer *out, const struct spec *spec);

#endif
