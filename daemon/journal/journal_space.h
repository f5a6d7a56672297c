/* The room that the journal takes: pruning events, and giving room back to the disk.
 *
 * Every call blocks. Those that return false have added an error. */
#ifndef DAEMON_JOURNAL_JOURNAL_SPACE_H
#define DAEMON_JOURNAL_JOURNAL_SPACE_H

#include "daemon/journal/journal_db.h"

/* Roughly what a row takes besides its bytes. */
#define JOURNAL_ROW_BYTES 48

/* Older blocks go while events take more of the file than this, or they ended before this time. */
struct keep {
    uint64_t bytes, from_ms;
};

/* The sizes of the database, as of the transaction under way. */
struct file_space {
    uint64_t used_bytes, free_bytes;
};

/* The bytes of some rows. */
struct row_bytes {
    uint64_t events, other;
};

/* What is known of the stored events without asking. */
struct extent {
    uint64_t file_bytes; /* of the pages that they are in, which are seldom full */
    uint64_t pruned_seq;
    uint64_t
        oldest_ms;   /* when the oldest block ended; 0 if not known, UINT64_MAX if there is none */
    bool has_excess; /* there is more to prune or to give back than one commit should take on */
    struct file_space measured;  /* by the last commit that measured */
    struct row_bytes unmeasured; /* written since then, and not yet in `file_bytes` */
};

/* Measuring costs as much as the rest of a small commit's SQL. Returns whether, with `unmeasured`
 * written, there is surely nothing to prune or reserve, so that it can be put off. */
bool journal_space_is_ample(const struct journal_db *db, struct keep keep,
                            const struct extent *extent);

bool journal_space_measure(struct journal_db *db, struct file_space *space,
                           struct problems *problems);

/* In a transaction: prunes to make room for `added` bytes of events, but little more than that.
 * Keeps both `extent` and `space` up. */
bool journal_space_prune(struct journal_db *db, struct keep keep, uint64_t added,
                         struct extent *extent, struct file_space *space,
                         struct problems *problems);

/* Before a commit: takes from the disk the room that the file will need once the log is written to
 * it. Otherwise a full disk would leave a log that can be neither emptied nor added to. */
bool journal_space_reserve(struct journal_db *db, struct file_space space,
                           struct problems *problems);

/* Whether the log has grown long, and should be written to the file by the next. */
bool journal_space_wants_checkpoint(const struct journal_db *db);
void journal_space_checkpoint(struct journal_db *db);

/* Leaves no trace of deleted rows in the file or its log. Returns false, with no error, if a reader
 * is in the way or the disk fails. */
bool journal_space_erase(struct journal_db *db);

/* After a failed commit: prunes whatever is due, in transactions small enough for a full disk, and
 * gives the room back. */
void journal_space_recover(struct journal_db *db, struct keep keep, uint64_t added,
                           struct extent *extent);

#endif
