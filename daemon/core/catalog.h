/* Everything that the daemon reads from files: its settings, and the zone file of each entry of
 * `worlds`. Loading blocks, and touches nothing shared, so a reload does it off the loop. */
#ifndef DAEMON_CORE_CATALOG_H
#define DAEMON_CORE_CATALOG_H

#include "daemon/settings/settings.h"
#include "lib/config/zone_file.h"

/* Either may be NULL. The zone file serves the names that the daemon file's `worlds` do not. */
struct sources {
    const char *daemon_file, *zone_file;
};

/* Files, and a digest of their sizes, times and inodes. */
struct watchlist {
    ARRAY(char *) paths;
    uint64_t signature;
};

struct shelf {
    const char *path;
    struct zone_file *file;
};

struct catalog {
    struct settings *settings;
    ARRAY(struct shelf) shelves; /* one for each distinct path */
    const char *fallback;
};

/* Returns NULL, with every error, unless all the files are valid. Either way `watched`, which must
 * be empty, gets the files whose change calls for another load, as they were before being read. */
struct catalog *catalog_load(struct sources sources, struct watchlist *watched,
                             struct problems *problems);

/* Accepts NULL. */
void catalog_free(struct catalog *catalog);

/* NULL for a name that is not served. */
const struct zone_file *catalog_zones_for(const struct catalog *catalog, const char *world);

/* The file read from `path`; NULL if there is none. */
struct shelf *catalog_shelf(const struct catalog *catalog, const char *path);

/* The signature that the files have now. Follows symbolic links. */
uint64_t watchlist_signature(const struct watchlist *watchlist);

/* Leaves it empty. */
void watchlist_free(struct watchlist *watchlist);

#endif
