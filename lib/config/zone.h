/* One zone, as a file or a request describes it. A zone never changes once built. */
#ifndef LIB_CONFIG_ZONE_H
#define LIB_CONFIG_ZONE_H

#include "lib/config/name_set.h"
#include "lib/config/schedule.h"
#include "lib/config/zone_shape.h"

/* Keys and values together. Every alarm event carries them. */
#define ZONE_META_BYTES_MAX 16384
/* In each list of a file's `defaults`: every zone gets its own copy. */
#define ZONE_DEFAULT_NAMES_MAX 256
#define ZONE_DEFAULT_REPEAT_SECONDS 60

struct capture {
    double seconds;
    int32_t min;           /* at least 1 */
    struct name_set by;    /* empty for the zone's enemies */
    struct name_set kinds; /* empty for every kind */
    bool lasting;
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
    size_t point_count;            /* in all of outline_rings(); 0 for a circle */

    const char *id;
    const char *name, *owner; /* NULL where there is none */
    double dwell, hold, repeat;
    double warn; /* 0 for no `inbound` */
    int32_t priority;
    bool enabled;
    bool armed;                      /* true for a zone with a schedule, which then decides */
    bool rotates;                    /* with the heading of the entity that it follows */
    const struct schedule *schedule; /* NULL for none; it belongs to the zone file */
    const char *schedule_name;
    const char *follow;      /* the anchor's id, or NULL. The shape is then about (0, 0) */
    struct capture *capture; /* NULL for none */
    struct name_set kinds;   /* empty for every kind */
    struct name_set ignore_kinds, allow, deny;
    struct meta_pair *meta;
    size_t meta_count;
    struct shape shape;
    struct place place;
    _Atomic size_t sharers;        /* see zone_share() */
    _Atomic size_t *outline_users; /* how many zones share `outline` */
    struct arena arena;            /* holds the strings and arrays */
};

/* What a file gives to all of its zones, and to those set at run time over it. */
struct zone_context {
    enum up up;
    struct zone_fields defaults;
    const struct schedules *schedules; /* may be NULL */
};

/* Reads a file's `defaults`, which may be NULL, into a context that has its schedules. Those in
 * error are reported and left out. */
void zone_defaults_read(struct zone_context *context, const struct value *map,
                        struct problems *problems);

/* The value that a zone built from `given` takes for a field: its own, the default, or NULL. */
const struct value *zone_fields_field(const struct zone_fields *given,
                                      const struct zone_context *context, enum zone_field field);

/* Returns NULL, with every error, if the fields make no valid zone. Values may be YAML text or the
 * typed values of a request. A field that is NULL or nil takes the default;
 * `owner: ""`, `kinds: []`, `height: {}` and `capture: false` set a default aside. */
struct zone *zone_build(const struct zone_fields *given, const struct zone_context *context,
                        struct problems *problems);

/* The same with the shape of `shaped`, if that is not NULL, whatever shape is given. The two zones
 * share one outline, and may be freed in any order and on any threads. */
struct zone *zone_build_with_shape(const struct zone_fields *given,
                                   const struct zone_context *context, const struct zone *shaped,
                                   struct problems *problems);

/* Reads a value for a field that is neither the id nor geometry, and writes it as zone_to_value()
 * would, but in full and in `arena`. Gives nil, with errors, if no zone could have it. */
struct value zone_field_normalise(enum zone_field field, const struct value *value,
                                  const struct zone_context *context, struct arena *arena,
                                  struct problems *problems);

/* Accepts NULL. */
void zone_free(struct zone *zone);

/* Makes the zone outlast one more zone_free(), which any thread may call. Accepts NULL. */
struct zone *zone_share(const struct zone *zone);

/* The zone in the zone file's form, with the file's `defaults` filled in, and without fields that
 * have their built-in value. The tree borrows the zone's strings. Built with the same schedules and
 * no defaults, it gives an equal zone. */
struct value zone_to_value(const struct zone *zone, struct arena *arena);

/* One field of that; nil if it is left out. */
struct value zone_field_to_value(const struct zone *zone, enum zone_field field,
                                 struct arena *arena);

/* The same, but never nil for a field that is neither the id nor geometry: it gives the 0, "" or
 * the like that would set a default aside. */
struct value zone_field_in_full(const struct zone *zone, enum zone_field field,
                                struct arena *arena);

/* A list of pairs, as `polygon` has them. */
struct value zone_ring_to_value(struct ring ring, struct arena *arena);

/* Whether every field is the same; `order` and `place` do not count, nor the order of names, nor a
 * ring's winding or first point. */
bool zone_equal(const struct zone *a, const struct zone *b);
bool zone_shape_equal(const struct zone *a, const struct zone *b);
bool zone_field_equal(const struct zone *a, const struct zone *b, enum zone_field field);

/* The box outside which nobody has a level: the outline's, grown by ring and margin. */
struct box zone_reach(const struct zone *zone);

/* A map_key_fn. */
struct text zone_key(const void *zone);

#endif
