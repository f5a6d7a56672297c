/* Reloading: noticing that files have changed, reading them off the loop, and swapping them in. */
#ifndef DAEMON_APP_RELOADER_H
#define DAEMON_APP_RELOADER_H

#include "daemon/app/options.h"
#include "daemon/settings/live_config.h"
#include "daemon/util/worker.h"

/* What a reload needs of the rest of the daemon. */
struct reload_hooks {
    void *context;
    /* Whether these settings may be put in force; if not, it adds an error. */
    bool (*accepts)(void *context, const struct settings *settings, struct problems *problems);
    /* The live configuration has changed. Both may add warnings, and return whether every world has
     * its new zones. Until then, the second is called in each turn of the loop. */
    bool (*after_swap)(void *context, struct problems *problems);
    bool (*reload_worlds)(void *context);
    /* Gives a `config` event. */
    void (*announce)(void *context, const struct value *change);
};

struct reloader {
    struct live_config live;

    struct server_options *options;
    struct reload_hooks hooks;
    struct loaded_config *config;
    char *data_dir;
    struct arena arena;
    struct worker *worker;
    double next_poll;
    uv_idle_t next_slice; /* active while worlds are still to be reloaded */
    bool is_busy, is_stopped;
    struct link served; /* the requests that wait for this reload */

    /* The worker's, while it is busy. */
    struct job job;
    struct config_loader loader;
    bool has_changed;
    struct reload {
        struct loaded_config *config;
        struct problems problems;
        struct arena arena;
        struct value change;
        bool differs, has_failed;
    } reload;
};

/* Reads the files for a start, and chooses `data_dir`. Returns false, with errors, unless all can
 * be served. Errors in files that are served as they last were go in `live.problems`. The options
 * must last. Either way, end with reloader_free(). */
bool reloader_load(struct reloader *reloader, struct server_options *options,
                   struct problems *problems);

/* Once the data folder is locked and the engine restored. Tells of the start's problems. */
void reloader_start(struct reloader *reloader, uv_loop_t *loop, struct reload_hooks hooks);

/* Call it often. It reloads once a file has changed and is whole. */
void reloader_tick(struct reloader *reloader);

/* Finishes a reload that has begun to take effect; no other does after this. */
void reloader_stop(struct reloader *reloader);

/* Requires an idle loop, which must then be run once more. */
void reloader_free(struct reloader *reloader);

#endif
