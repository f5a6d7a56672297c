/* A whole zone file, checked and indexed. It never changes once read, so worlds share it. */
#ifndef LIB_CONFIG_ZONE_FILE_H
#define LIB_CONFIG_ZONE_FILE_H

#include "lib/config/caseless_names.h"
#include "lib/config/factions.h"
#include "lib/config/zone.h"
#include "lib/geom/index.h"

#define ZONE_FILE_BYTES_MAX (32 << 20)
#define ZONE_FILE_ZONES_MAX 100000

/* How many enabled zones use each costly rule, so that a world without any can skip it. */
struct zone_usage {
    size_t warn, priority, schedule, follow, capture;
    double warn_max; /* no zone's `warn` is longer; taking a zone away may not lower it */
};

/* Counts the zone in (`change` 1) or out (-1). Does nothing for NULL or a disabled zone. */
void zone_usage_count(struct zone_usage *usage, const struct zone *zone, int change);

/* Whether the zone belongs in a spatial index: it is enabled and stays where it is. */
static inline bool zone_is_indexed(const struct zone *zone)
{
    return zone->enabled && !zone->follow;
}

struct zone_file {
    struct zone_context context;
    bool has_max_speed;
    double max_speed; /* 0 where it has none */
    double timeout;
    struct schedules schedules;
    struct factions *factions;
    struct name_set distinct_factions; /* may differ from each other only in case */
    struct zone **zones;               /* in the order written, which is each one's `order` */
    size_t zone_count;
    struct map by_id;
    struct index *index;                  /* the zones of zone_is_indexed(), by zone_reach() */
    ARRAY(const struct zone *) following; /* the other enabled zones, in order */
    struct zone_usage usage;
    struct map named; /* every faction that it names, as an owner or in `factions` */
    struct caseless_names named_caseless;
    bool uses_others;
    struct text source; /* a copy of its bytes */
    uint64_t digest;    /* of its bytes; the same in every process */
    _Atomic size_t sharers;
    struct arena arena;
};

/* Returns NULL, with every error, unless the whole file is valid. Adds warnings either way.
 * Release with zone_file_free(). */
struct zone_file *zone_file_parse(struct text source, struct problems *problems);
struct zone_file *zone_file_read(const char *path, struct problems *problems);

/* Accepts NULL. */
void zone_file_free(struct zone_file *file);

/* Makes the file outlast one more zone_file_free(), which any thread may call. */
struct zone_file *zone_file_share(const struct zone_file *file);

/* Whether it names the faction, or provides for it by an `others`. One that differs only in case
 * from a name in the file is taken for a slip, and is not provided for. */
bool zone_file_covers_faction(const struct zone_file *file, struct text faction);

/* Puts the file's `up` and `timeout`, and its `max_speed`, `timezone`, `schedules` and
 * `distinct_factions` where it has them, in a map from value_new_map(). Borrows the file's strings.
 */
void zone_file_put_settings(const struct zone_file *file, struct value *map, struct arena *arena);

/* A file whose zones are as they were written, for tools that mend them. It must not be moved. */
struct unchecked_file {
    struct zone_context context;
    struct schedules schedules;
    const struct value *zones; /* a list */
    struct arena arena;
};

/* Returns false, with errors, if what the zones share cannot be read. Either way, release it with
 * unchecked_file_free(). */
bool unchecked_file_read(struct unchecked_file *file, const char *path, struct problems *problems);
void unchecked_file_free(struct unchecked_file *file);

#endif
