/* The loop's side of the journal: events and state are gathered as steps make them, committed in
 * groups on a thread, and only then let out.
 *
 * An alarm is committed at once, and so is whatever a waiter cannot wait for. The rest waits a few
 * milliseconds for company. While one commit is being written the next one fills. A commit that
 * fails is tried again until it succeeds, and nothing after it is revealed meanwhile. */
#ifndef DAEMON_JOURNAL_JOURNAL_H
#define DAEMON_JOURNAL_JOURNAL_H

#include "daemon/journal/event_filter_index.h"
#include "daemon/journal/journal_reader.h"
#include "daemon/journal/journal_writer.h"
#include "daemon/journal/prune_schedule.h"
#include "daemon/util/histogram.h"
#include "daemon/util/worker.h"
#include "lib/engine/engine.h"

/* Waits for a commit. It lives inside its owner, which starts `link` with list_init(), and may give
 * up with list_remove(). */
struct commit_waiter {
    struct link link;
    uint64_t commit_id;
    bool can_wait;         /* for some milliseconds more, so that later steps share its commit */
    bool hears_of_failure; /* `done` is called too if a commit fails meanwhile */
    void (*done)(struct commit_waiter *waiter);
};

/* Other modules may read the first group of fields. */
struct journal {
    char journal_name[JOURNAL_NAME_BYTES];
    uint64_t stored_seq; /* the newest event that is stored */
    uint64_t pruned_seq; /* the newest that is no longer kept */
    const char *failure; /* why the last commit failed; NULL if it did not */
    struct histogram commit_seconds;
    uint64_t commit_failures;
    uint64_t event_counts[EVENT_TYPE_COUNT]; /* since the daemon started */

    uv_loop_t *loop;
    struct engine *engine;
    bool is_stopping;

    /* Gathering the next commit: journal_gather.c. */
    struct commit commits[2], *filling, *writing;
    uint64_t added_seq;
    size_t filling_bytes, gathered_bytes;
    bool needs_commit, is_urgent;
    uint64_t gathering_since_ms;
    uv_prepare_t before_poll;
    uv_idle_t gathering;
    uv_timer_t deadline;
    struct event_block *spare_block;
    size_t snapshot_bytes, bytes_since_snapshot;
    uint64_t snapshot_seq;
    struct cursor_set cursors, changed_cursors;
    struct retention retention;
    double next_heartbeat;

    /* Writing it: journal_commit.c. */
    struct journal_writer writer;
    struct worker *write_worker;
    struct job job, checkpoint;
    bool is_checkpointing;
    size_t writing_bytes;
    double started;
    uint64_t stored_commit_id; /* commits are numbered from 1 */
    struct link waiters;
    uv_timer_t retry;
    char failure_text[COMMIT_FAILURE_BYTES];
    uint64_t failed_ms;

    /* As of the last commit; see struct journal_db and struct extent. */
    unsigned file_generation;
    bool has_leftovers;
    uint64_t oldest_ms, erasures;

    /* Reading. */
    struct journal_reader reader;
    struct worker *read_worker;
    struct link recent; /* the newest stored blocks, oldest first */
    size_t recent_bytes;
    struct time_index times;
    ARRAY(struct event_span) gaps; /* damage that readers have come upon */
    outage_list outages;
    struct link forgets;

    /* For feed.c, which is called with the first block of each commit that has any. */
    void (*serve_feeds)(struct journal *journal, struct link *first);
    struct filter_index filtered_feeds;
    struct link unfiltered_feeds, woken_feeds;
    struct event_page feed_page; /* shared by the feeds that are served from memory */
};

/* Opens the journal in `folder`, and gives its stored state for state_read_engine(). Returns false,
 * with an error, on failure; otherwise end with journal_close(). */
bool journal_open(struct journal *journal, uv_loop_t *loop, const char *folder,
                  struct buffer *state, struct problems *problems);

/* Begins recording the restored engine; follow it with journal_stop(). Nothing is written before
 * this, nor is `journal_name` known. Returns false with an error. */
bool journal_attach(struct journal *journal, struct engine *engine, struct problems *problems);

void journal_set_retention(struct journal *journal, double days, double megabytes);

/* Commits what is left, with a last snapshot; no step may follow. Run the loop until it is idle,
 * then see `failure`. If that commit fails, its waiters are never called. */
void journal_stop(struct journal *journal);

/* Requires an idle loop, which must then be run once more. */
void journal_close(struct journal *journal);

void journal_add(struct journal *journal, const struct event *event, uint64_t at_ms);

/* Prunes by age, and looks to the files, even when nothing is being written. Call it now and then.
 */
void journal_tick(struct journal *journal);

/* The commit that will hold everything that has happened so far. */
uint64_t journal_commit_id(const struct journal *journal);

static inline bool journal_has(const struct journal *journal, uint64_t commit_id)
{
    return commit_id <= journal->stored_commit_id;
}

/* Calls `waiter->done` once `waiter->commit_id`, which must not be stored yet, is. */
void journal_wait(struct journal *journal, struct commit_waiter *waiter);

/* Whether so much waits to be written that senders should wait for it. */
bool journal_is_backed_up(const struct journal *journal);

/* Whether so much more waits that even worlds which have no part in it should. */
bool journal_is_full(const struct journal *journal);

/* Whether a commit that is asked for now would take long, for all that has to be written first. */
bool journal_is_slow(const struct journal *journal);

/* Whether every change to the world's state is stored. That says nothing of its events. */
bool journal_has_state_of(const struct journal *journal, const char *world);

/* For a health check: `failure`, or that a commit has hung; NULL if all is well. */
const char *journal_trouble(const struct journal *journal);

/* The cursor to go on from in place of `after`, if the events that follow it are pruned or known to
 * be damaged; else `after`. */
uint64_t journal_skip_gap(const struct journal *journal, uint64_t after);

/* A reader has found that the events after `after`, up to `last_seq`, cannot be read. */
void journal_note_gap(struct journal *journal, uint64_t after, uint64_t last_seq);

/* How long the commit under way has taken; 0 if there is none. */
double journal_commit_age(const struct journal *journal, double now);

/* Appends a list of {from, to, reason}: when, in that time, the daemon could hear no game. */
void journal_pack_outages(const struct journal *journal, uint64_t since_ms, uint64_t until_ms,
                          struct buffer *out);

/* Each of these makes the next commit do more: replace the stored state by a snapshot; replace the
 * bytes of stored blocks by these, which it takes over; or erase the traces of deleted rows, and
 * add one to `erasures` if it could. */
void journal_take_snapshot(struct journal *journal);
void journal_rewrite(struct journal *journal, struct link *blocks);
void journal_erase(struct journal *journal);

/* A named cursor, such as a webhook's. One that is new starts at `initial`. */
uint64_t journal_cursor(struct journal *journal, const char *name, uint64_t initial);

/* Moves it. It is stored with the next commit, or within a tick. */
void journal_set_cursor(struct journal *journal, const char *name, uint64_t seq);

/* Returns false if there is none of that name. */
bool journal_find_cursor(const struct journal *journal, const char *name, uint64_t *seq);
void journal_remove_cursor(struct journal *journal, const char *name);

/* Each cursor in turn, in no order, from `*iter` = 0, then NULL. None may be added or removed
 * meanwhile. */
const struct named_cursor *journal_next_cursor(const struct journal *journal, size_t *iter);

/* Frees the cursors alone, for a journal that was never opened. */
void journal_free_cursors(struct journal *journal);

#endif
