/* Taking an entity's id and label out of the journal: its events, its state and SQLite's log.
 *
 * Blocks are searched on the reader's thread, and rewritten a few at a time by the ordinary
 * commits, so steps go on meanwhile. Seqs and cursors stay as they were. */
#ifndef DAEMON_JOURNAL_FORGET_H
#define DAEMON_JOURNAL_FORGET_H

#include "daemon/journal/journal.h"
#include "lib/recording/value_anonymise.h"

/* It lives inside its owner, which keeps it and its texts until `done` is called. */
struct forget_request {
    const char *world;
    struct id_renaming names;
    /* For `done`: NULL, or why copies may be left. Asking again then goes on with those. */
    const char *failure;
    bool has_matched; /* for `done`: some event had the id */
    void (*done)(struct forget_request *request);
    /* May be NULL. It is called once the events are renamed, and what it then takes out of the
     * engine is erased too. */
    void (*before_erasing)(struct forget_request *request);
};

/* Renames the entity in that world's events so far. Drop it from the engine first. `done` is always
 * called, and never before this returns. */
void journal_forget(struct journal *journal, struct forget_request *request);

/* Does to a copy of events, from `start` on, what the requests under way do to the journal. Returns
 * whether that changed it. Once a request is done, no reader is given what it replaced. */
bool journal_forget_in_copy(const struct journal *journal, struct buffer *events, size_t start);

#endif
