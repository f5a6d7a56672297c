/* The keys that a zone may have, and a zone's map sorted by them. */
#ifndef LIB_CONFIG_ZONE_FIELDS_H
#define LIB_CONFIG_ZONE_FIELDS_H

#include "lib/base/problems.h"

enum zone_field {
    ZONE_ID,
    ZONE_NAME,
    ZONE_OWNER,
    ZONE_POLYGON,
    ZONE_CIRCLE,
    ZONE_RECTANGLE,
    ZONE_ELLIPSE,
    ZONE_HOLES,
    ZONE_RING,
    ZONE_HEIGHT,
    ZONE_MARGIN,
    ZONE_DWELL,
    ZONE_HOLD,
    ZONE_REPEAT,
    ZONE_WARN,
    ZONE_PRIORITY,
    ZONE_KINDS,
    ZONE_IGNORE_KINDS,
    ZONE_ALLOW,
    ZONE_DENY,
    ZONE_ENABLED,
    ZONE_ARMED,
    ZONE_FOLLOW,
    ZONE_CAPTURE,
    ZONE_META,
    ZONE_FIELD_COUNT,
    /* Only a run-time edit has these. They change the list beneath them. */
    ZONE_ALLOW_ADD = ZONE_FIELD_COUNT,
    ZONE_ALLOW_REMOVE,
    ZONE_DENY_ADD,
    ZONE_DENY_REMOVE,
    ZONE_EDIT_FIELD_COUNT,
};

static inline bool zone_field_is_geometry(enum zone_field field)
{
    return field >= ZONE_POLYGON && field <= ZONE_HOLES;
}

/* A zone's fields before they are understood, borrowed from a tree; NULL where not given. */
struct zone_fields {
    const struct value *fields[ZONE_EDIT_FIELD_COUNT];
    struct place place;
};

/* The key of a field in the zone file. */
const char *zone_field_name(enum zone_field field);

/* The key of a circle's, rectangle's or ellipse's size. */
const char *zone_size_name(enum zone_field form);

/* The valid id in a zone's map, or absent text. An integer's digits go in `arena`. */
struct text zone_map_id(const struct value *map, struct arena *arena);

/* Sorts a map's pairs into fields, keeping nil values. Returns false, with errors, for anything
 * but a map and for an unknown or repeated key. The second also takes `allow_add` and the like. */
bool zone_fields_read(struct zone_fields *given, const struct value *map,
                      struct problems *problems);
bool zone_fields_read_edit(struct zone_fields *given, const struct value *map,
                           struct problems *problems);

/* The id as the zone will have it, or absent text, with an error, if there is no valid one. */
struct text zone_fields_id(const struct zone_fields *given, struct arena *arena,
                           struct problems *problems);

#endif
