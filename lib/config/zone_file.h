/* A whole zone file, checked and indexed. It never changes once read, so worlds share it. */
#ifndef LIB_CONFIG_ZONE_FILE_H
#define LIB_CONFIG_ZONE_FILE_H

#include "lib/config/factions.h"
#include "lib/config/zone.h"
#include "lib/geom/index.h"

#define ZONE_FILE_BYTES_MAX (32 << 20)
#define ZONE_FILE_ZONES_MAX 100000

struct zone_file {
    struct zone_context context;
    double max_speed, timeout;
    struct factions *factions;
    struct zone **zones; /* in the order written, which is each one's `order` */
    size_t zone_count;
    struct map by_id;
    struct index *index; /* the enabled zones, by zone_reach() */
    struct map named;    /* every faction that it names, as an owner or in `factions` */
    uint64_t digest;     /* of its bytes; the same in every process */
    struct arena arena;
};

/* Returns NULL, with every error, unless the whole file is valid. Adds warnings either way.
 * Release with zone_file_free(). */
struct zone_file *zone_file_parse(struct text source, struct problems *problems);
struct zone_file *zone_file_read(const char *path, struct problems *problems);

/* Accepts NULL. */
void zone_file_free(struct zone_file *file);

/* One zone as it was written, for tools that mend it. */
struct zone_sketch {
    struct zone_context context;
    struct zone_draft draft;
    struct ring *rings; /* a polygon's outline and holes, which may cross; NULL for other shapes */
    size_t ring_count;
};

/* Finds a zone in a file, without checking the other zones or whether its own rings cross. The
 * sketch lives in `arena`. Returns false, with errors, if it is not there or cannot be read. */
bool zone_file_sketch(const char *path, struct text id, struct arena *arena,
                      struct zone_sketch *sketch, struct problems *problems);

#endif
