/* The loop's side of the journal: events and state are gathered as steps make them, committed in
 * groups on a thread, and only then let out.
 *
 * While one commit is being written the next one fills. A commit that fails is tried again until it
 * succeeds, and nothing after it is revealed meanwhile. */
#ifndef DAEMON_STORE_STORE_H
#define DAEMON_STORE_STORE_H

#include "daemon/os/histogram.h"
#include "daemon/os/worker.h"
#include "daemon/store/journal.h"
#include "lib/engine/engine.h"

/* Waits for a commit. It lives inside its owner, which starts `link` with list_init(), and may give
 * up with list_remove(). */
struct waiter {
    struct link link;
    uint64_t ticket;
    void (*done)(struct waiter *waiter);
};

/* Other modules may read the first group of fields. */
struct store {
    char journal_name[33];
    uint64_t stored_seq; /* the newest event that is stored */
    uint64_t pruned_seq; /* the newest that is no longer kept */
    const char *failure; /* why the last commit failed; NULL if it did not */
    struct histogram commit_seconds;
    uint64_t commit_failures;
    struct link recent; /* the newest stored runs, oldest first */
    struct link feeds;
    struct cursor_set cursors; /* others may change it too: it is stored within a tick */

    struct journal *journal;
    struct engine *engine;
    struct worker *writer, *reader;
    struct commit commits[2], *filling, *writing;
    struct job job;
    double started;
    uint64_t stored_ticket; /* commits are numbered from 1 */
    struct link waiters;
    uv_prepare_t before_poll;
    uv_idle_t gathering;
    uint64_t gathering_since_ms;
    size_t gathered_bytes;
    uv_timer_t retry;
    char failure_text[256];
    size_t filling_bytes, recent_bytes;
    size_t snapshot_bytes, bytes_since_snapshot;
    struct run *spare_run;
    struct page feed_page; /* shared by the feeds that are served from memory */
    bool has_chores, is_stopping;
    uint64_t keep_bytes, keep_ms, oldest_ms;
};

/* Opens the journal in `folder`, and gives its stored state for restore_engine(). Returns false,
 * with an error, on failure; otherwise end with store_stop() and store_close(). */
bool store_open(struct store *store, uv_loop_t *loop, const char *folder, struct buffer *state,
                struct problems *problems);

/* Begins recording the restored engine. Nothing is written before this. */
void store_attach(struct store *store, struct engine *engine);

void store_set_retention(struct store *store, double days, double megabytes);

/* Commits what is left, with a last snapshot; no step may follow. Run the loop until it is idle,
 * then see `failure`. If that commit fails, its waiters are never called. */
void store_stop(struct store *store);

/* Requires an idle loop, which must then be run once more. */
void store_close(struct store *store);

void store_add(struct store *store, const struct event *event, uint64_t at_ms);

/* Prunes by age even when nothing is being written. Call it now and then. */
void store_tick(struct store *store);

/* The commit that will hold everything that has happened so far. */
uint64_t store_ticket(const struct store *store);

static inline bool store_has(const struct store *store, uint64_t ticket)
{
    return ticket <= store->stored_ticket;
}

/* Calls `waiter->done` once `waiter->ticket`, which must not be stored yet, is. */
void store_wait(struct store *store, struct waiter *waiter);

/* Whether so much waits to be written that senders should wait for it. */
bool store_is_backed_up(const struct store *store);

/* A named cursor, such as a webhook's. One that is new starts at `initial`. */
uint64_t store_cursor(struct store *store, const char *name, uint64_t initial);

/* Moves it. It is stored with the next commit, or within a tick. */
void store_set_cursor(struct store *store, const char *name, uint64_t seq);

#endif
