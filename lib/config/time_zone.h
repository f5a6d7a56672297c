/* Time zones by their IANA names, from the time zone database. */
#ifndef LIB_CONFIG_TIME_ZONE_H
#define LIB_CONFIG_TIME_ZONE_H

#include "lib/base/problems.h"

/* It never changes, so threads may share it. */
struct time_zone;

/* Reads the name in `value`, and looks it up in the folder that the environment's TZDIR names, or
 * else in /usr/share/zoneinfo. Returns NULL, with an error, if it is not there. */
struct time_zone *time_zone_read(const struct value *value, struct problems *problems);

/* From the bytes of one of the database's files. Returns NULL if they are not that. */
struct time_zone *time_zone_parse(struct text tzif);

/* Accepts NULL. */
void time_zone_free(struct time_zone *zone);

/* The seconds to add to a Unix time to get what the wall clock reads then. */
int32_t time_zone_offset(const struct time_zone *zone, int64_t date);

/* The first second after `from` at which the clocks may change, or `to` if none comes sooner. */
int64_t time_zone_next_change(const struct time_zone *zone, int64_t from, int64_t to);

#endif
