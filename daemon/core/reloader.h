/* Reloading: noticing that files have changed, reading them off the loop, and swapping them in. */
#ifndef DAEMON_CORE_RELOADER_H
#define DAEMON_CORE_RELOADER_H

#include "daemon/core/catalog.h"
#include "daemon/os/worker.h"

/* Waits for a reload. It lives inside its owner, which starts `link` with list_init(), and may give
 * up with list_remove(). */
struct reload_request {
    struct link link;
    void (*done)(struct reload_request *request);
};

struct reloader {
    /* The last reload's outcome, which other modules may read. */
    struct problems problems;
    uint64_t succeeded, failed;

    struct server *server;
    struct worker *worker;
    struct watchlist watched;
    uint64_t last_seen; /* the signature at the poll before */
    double next_poll;
    bool is_busy, is_wanted;
    struct link asked, served; /* requests that wait for the next load, and for this one */

    /* The worker's, while it is busy. */
    struct job job;
    uint64_t seen;
    struct load {
        struct catalog *catalog;
        struct watchlist watched;
        struct problems problems;
        struct arena arena;
        struct value change;
        bool differs;
    } load;
};

/* Takes over the watchlist. */
void reloader_init(struct reloader *reloader, struct server *server, struct watchlist watched);

/* Requires an idle loop, which must then be run once more. */
void reloader_close(struct reloader *reloader);

/* Reloads files as they are from now on. `request` may be NULL. */
void reloader_ask(struct reloader *reloader, struct reload_request *request);

/* Call it often: it polls the files, and reloads once they have changed and then stood still. */
void reloader_tick(struct reloader *reloader);

/* The first 100 errors, or warnings, of the last reload as a list of text that borrows from it. */
struct value reloader_lines(const struct reloader *reloader, bool errors, struct arena *arena);

#endif
