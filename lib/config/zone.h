/* One zone, as a file or a request describes it. A zone never changes once built. */
#ifndef LIB_CONFIG_ZONE_H
#define LIB_CONFIG_ZONE_H

#include "lib/base/map.h"
#include "lib/base/problems.h"
#include "lib/geom/outline.h"

#define ZONE_POINTS_MAX 100000
/* Keys and values together. Every alarm event carries them. */
#define ZONE_META_BYTES_MAX 16384
/* Every zone gets its own copy of them. */
#define ZONE_DEFAULT_KINDS_MAX 256

/* The game's vertical axis. The ground is x,z for UP_Y and x,y for UP_Z. */
enum up { UP_Y, UP_Z };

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
    ZONE_KINDS,
    ZONE_ALLOW,
    ZONE_ENABLED,
    ZONE_META,
    ZONE_FIELD_COUNT,
};

/* A zone's fields before they are understood, borrowed from a tree; NULL where not given. */
struct zone_draft {
    const struct value *fields[ZONE_FIELD_COUNT];
    struct place place;
};

/* The shape as it was written. A polygon's points are outline_rings(). */
struct shape {
    enum zone_field form; /* ZONE_POLYGON to ZONE_ELLIPSE */
    struct point center;
    struct point size; /* a circle's radius twice over, a rectangle's size, an ellipse's radii */
    double angle;
};

/* Distinct names in the order written, and a map of the same strings. */
struct name_set {
    const char **names;
    size_t count;
    struct map lookup;
};

struct meta_pair {
    const char *key, *value;
};

struct zone {
    /* What every position needs comes first. */
    struct outline *outline;
    double ring, margin;
    double height_min, height_max; /* infinite where not given */
    uint64_t order;                /* its place among the zones in force, set by whoever holds it */

    const char *id;
    const char *name, *owner; /* NULL where there is none */
    double dwell, hold;
    struct name_set kinds; /* empty for every kind */
    struct name_set allow;
    bool enabled;
    struct meta_pair *meta;
    size_t meta_count;
    struct shape shape;
    struct place place;
    struct arena arena; /* holds the strings and arrays */
};

/* What a file gives to all of its zones, and to those set at run time over it. */
struct zone_context {
    enum up up;
    struct zone_draft defaults;
};

/* The key of a field in the zone file. */
const char *zone_field_name(enum zone_field field);

/* The key of a circle's, rectangle's or ellipse's size. */
const char *zone_size_name(enum zone_field form);

/* The valid id in a zone's map, or absent text. An integer's digits go in `arena`. */
struct text zone_map_id(const struct value *map, struct arena *arena);

/* Reads a file's `defaults`, which may be NULL. Those in error are reported and left out. */
void zone_defaults_read(struct zone_draft *defaults, const struct value *map,
                        struct problems *problems);

/* The value that a zone built from the draft takes for a field: its own, the default, or NULL. */
const struct value *zone_draft_field(const struct zone_draft *draft,
                                     const struct zone_context *context, enum zone_field field);

/* Sorts a map's pairs into fields, keeping nil values. Returns false, with errors, for anything
 * but a map and for an unknown or repeated key. */
bool zone_draft_read(struct zone_draft *draft, const struct value *map, struct problems *problems);

/* The draft's id as the zone will have it, or absent text, with an error, if it has no valid one.
 */
struct text zone_draft_id(const struct zone_draft *draft, struct arena *arena,
                          struct problems *problems);

/* Returns NULL, with every error, if the draft is no valid zone. Values may be YAML text or the
 * typed values of a request. A field that is NULL or nil takes the default;
 * `owner: ""`, `kinds: []` and `height: {}` set a default aside. */
struct zone *zone_build(const struct zone_draft *draft, const struct zone_context *context,
                        struct problems *problems);

/* Accepts NULL. */
void zone_free(struct zone *zone);

/* The zone in the zone file's form, defaults filled in, without the fields that are unset or 0.
 * The tree borrows the zone's strings. Built with no defaults, it gives an equal zone. */
struct value zone_to_value(const struct zone *zone, struct arena *arena);

/* A list of pairs, as `polygon` has them. */
struct value zone_ring_to_value(struct ring ring, struct arena *arena);

/* Whether every field is the same; `order` and `place` do not count, nor the order of names, nor a
 * ring's winding or first point. */
bool zone_equal(const struct zone *a, const struct zone *b);
bool zone_shape_equal(const struct zone *a, const struct zone *b);

/* The box outside which nobody has a level: the outline's, grown by ring and margin. */
struct box zone_reach(const struct zone *zone);

/* A map_key_fn. */
struct text zone_key(const void *zone);

#endif
