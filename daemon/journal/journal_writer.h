/* Writing a commit's rows. It blocks, so it has a thread of its own. */
#ifndef DAEMON_JOURNAL_JOURNAL_WRITER_H
#define DAEMON_JOURNAL_JOURNAL_WRITER_H

#include "daemon/journal/journal_space.h"

#define COMMIT_FAILURE_BYTES 256

/* One transaction. */
struct commit {
    struct link blocks;
    struct link rewritten; /* blocks whose bytes replace those stored; none mark one as damaged */
    struct buffer state;
    bool is_snapshot;          /* `state` replaces all that came before it */
    struct cursor_set cursors; /* those that have changed */
    struct outage outage;      /* one to add, unless its `from_ms` is 0 */
    uint64_t alive_ms;         /* a time at which the daemon was up, unless it is 0 */
    bool is_last;              /* before a clean stop */
    struct keep keep;
    bool wants_erase; /* see journal_space_erase() */

    /* The outcome. */
    char failure[COMMIT_FAILURE_BYTES]; /* empty on success */
    bool is_written; /* it is in the database, which may not be where a restart would look */
    bool is_erased;
};

static inline bool commit_has_news(const struct commit *commit)
{
    return !list_is_empty(&commit->blocks) || commit->state.size > 0 || commit->is_snapshot ||
           !list_is_empty(&commit->rewritten) || commit->wants_erase;
}

/* The loop may read it while no commit is being written; a checkpoint changes only what `db` knows
 * of its files. */
struct journal_writer {
    struct journal_db db;
    struct extent extent;
};

/* All or nothing, but for pruning. One that failed may be tried again. The first must be a
 * snapshot. */
void journal_writer_commit(struct journal_writer *writer, struct commit *commit);

#endif
