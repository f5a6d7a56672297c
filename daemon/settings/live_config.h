/* The configuration in force, and how its last reload went. The daemon has one, at a fixed address.
 * A reload replaces what it points to, so keep none of that past the present turn of the loop. */
#ifndef DAEMON_SETTINGS_LIVE_CONFIG_H
#define DAEMON_SETTINGS_LIVE_CONFIG_H

#include "daemon/settings/loaded_config.h"
#include "lib/base/list.h"

/* Waits for a reload. It lives inside its owner, which starts `link` with list_init(), and may give
 * up with list_remove(). */
struct reload_request {
    struct link link;
    void (*done)(struct reload_request *request);
};

/* Other modules may read the first group of fields. */
struct live_config {
    const struct loaded_config *loaded;
    const struct settings *settings; /* those of `loaded` */
    struct problems problems;        /* of each file, as it was last read */
    uint64_t reloads_succeeded, reloads_failed;
    bool is_reload_wanted, is_reloading;

    /* For whoever does the reloading. */
    struct link requests;
    void (*on_reload_wanted)(struct live_config *config);
};

/* Reloads the files as they are from now on, and then calls `request->done`, never before this
 * returns. `request` may be NULL. */
void live_config_reload(struct live_config *config, struct reload_request *request);

/* The first 100 errors, or warnings, of the last reload as a list of text that borrows from it. */
struct value live_config_problems(const struct live_config *config, bool errors,
                                  struct arena *arena);

#endif
