/* Writing and reading the journal's rows. Every call here blocks. One thread may commit while
 * another reads pages. */
#ifndef DAEMON_STORE_JOURNAL_H
#define DAEMON_STORE_JOURNAL_H

#include "daemon/store/cursor.h"
#include "daemon/store/page.h"
#include "lib/base/problems.h"

/* What a journal holds when it is opened. The caller owns `state` and `cursors`. */
struct journal_contents {
    char name[33];
    uint64_t last_seq, pruned_seq;
    struct buffer state;
    struct cursor_set cursors;
};

/* One transaction. */
struct commit {
    struct link runs;
    struct buffer state;
    bool is_snapshot;          /* `state` replaces all that came before it */
    struct cursor_set cursors; /* replaces those stored, if it has changed */
    /* Older runs go while there are more bytes than this, or they ended before this time. */
    uint64_t keep_bytes, keep_from_ms;

    /* The outcome. */
    char failure[256]; /* empty on success */
    uint64_t pruned_seq;
    uint64_t oldest_ms; /* when the oldest run kept ended; UINT64_MAX if there is none */
    bool has_excess;    /* there is more to prune */
};

struct journal;

/* Makes the folder if need be, and locks it against other daemons. Returns NULL, with an error, on
 * failure. Release with journal_close(). */
struct journal *journal_open(const char *folder, struct journal_contents *contents,
                             struct problems *problems);
void journal_close(struct journal *journal);

/* All or nothing. One that failed may be tried again. */
void journal_commit(struct journal *journal, struct commit *commit);

/* Adds to the page, from `page->next` up to `last_seq`, until it is full or a few megabytes have
 * been examined. */
void journal_read(struct journal *journal, const struct query *query, uint64_t last_seq,
                  struct page *page);

#endif
