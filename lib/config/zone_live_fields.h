/* Reading a zone's `priority`, `armed`, `follow` and `capture`. Each value may be NULL. */
#ifndef LIB_CONFIG_ZONE_LIVE_FIELDS_H
#define LIB_CONFIG_ZONE_LIVE_FIELDS_H

#include "lib/config/zone.h"

void zone_read_priority(struct zone *zone, const struct value *value, struct problems *problems);
void zone_read_armed(struct zone *zone, const struct value *value,
                     const struct schedules *schedules, struct problems *problems);
void zone_read_follow(struct zone *zone, const struct value *value, struct problems *problems);
void zone_read_capture(struct zone *zone, const struct value *value, struct problems *problems);

#endif
