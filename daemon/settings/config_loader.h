/* Reading the daemon file and the zone files. Each takes effect or fails by itself: one that is
 * broken, or is being written, stays as it was.
 *
 * Every call blocks and touches nothing shared, so a reload makes them off the loop. */
#ifndef DAEMON_SETTINGS_CONFIG_LOADER_H
#define DAEMON_SETTINGS_CONFIG_LOADER_H

#include "daemon/settings/loaded_config.h"
#include "daemon/util/file_watch.h"

/* Either may be NULL. The zone file serves the names that the daemon file's `worlds` do not. */
struct sources {
    const char *daemon_file, *zone_file;
};

struct config_loader {
    struct sources sources;
    struct file_watch *watch;
    const char *data_dir;            /* for copies of zone files; set it before they are read */
    const struct loaded_config *old; /* in force; NULL at a start */
    bool is_asked_for;               /* read even the files that have not changed or settled */
};

/* Begins a new configuration with the daemon file. If that cannot be used, its `settings` are the
 * old ones, or NULL at a start. Release with loaded_config_free(). */
struct loaded_config *config_loader_read_settings(const struct config_loader *loader);

/* Reads the zone files that its settings name. Returns whether every one of them has been valid at
 * some time, which at a start means that it has a copy. */
bool config_loader_read_zones(const struct config_loader *loader, struct loaded_config *config);

/* Brings the copies up to date, in a data folder that this daemon has locked. */
void config_loader_copy_zones(const struct config_loader *loader, struct loaded_config *config,
                              struct problems *problems);

/* Adds the errors and warnings of each file, and those of names that the files do not share. */
void config_loader_report(const struct config_loader *loader, const struct loaded_config *config,
                          struct problems *problems);

#endif
