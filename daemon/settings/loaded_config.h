/* Everything that the daemon has read from files: its settings, and the zone file of each world.
 * It never changes once it is in force. config_loader.h makes one. */
#ifndef DAEMON_SETTINGS_LOADED_CONFIG_H
#define DAEMON_SETTINGS_LOADED_CONFIG_H

#include "daemon/settings/settings.h"
#include "lib/config/zone_file.h"

struct loaded_zone_file {
    char *path;
    struct zone_file *file;   /* the last that was valid; NULL if none has been */
    struct problems problems; /* of the last time that it was read */
    bool is_copied;           /* see last_good_zones.h */
};

/* Which zone file serves the worlds whose names match a pattern. Routes are the entries of
 * `worlds`, except that an entry whose file has never loaded leaves its worlds on their old
 * routes. */
struct world_route {
    char *match; /* "*" for the command line's file */
    const struct zone_file *file;
    const char *path;
};

struct loaded_config {
    struct settings *settings;
    struct problems settings_problems; /* of the last time that the daemon file was read */
    ARRAY(struct loaded_zone_file *) files;
    struct map files_by_path;
    ARRAY(struct world_route) routes; /* the first that matches wins */
};

struct loaded_config *loaded_config_new(void);

/* Frees all but the settings and zone files that it shares with `kept`. Either may be NULL. */
void loaded_config_free(struct loaded_config *config, const struct loaded_config *kept);

/* NULL for a name that is not served. */
const struct zone_file *loaded_config_zones_for(const struct loaded_config *config,
                                                const char *world);

/* NULL if `config` is, or has nothing from `path`. */
struct loaded_zone_file *loaded_config_find_file(const struct loaded_config *config,
                                                 const char *path);

/* For the loader. The new entry has no file yet. */
struct loaded_zone_file *loaded_config_add_file(struct loaded_config *config, const char *path);

/* For the loader, once the entry for `path` is filled in. If it has no file, the names are routed
 * as in `old`, which may be NULL. */
void loaded_config_add_route(struct loaded_config *config, const char *match, const char *path,
                             const struct loaded_config *old);

#endif
