/* What a daemon reads from the journal when it starts. */
#ifndef DAEMON_JOURNAL_JOURNAL_LOAD_H
#define DAEMON_JOURNAL_JOURNAL_LOAD_H

#include "daemon/journal/named_cursor.h"
#include "daemon/journal/outage.h"
#include "daemon/journal/sql.h"
#include "daemon/journal/time_index.h"

#define JOURNAL_NAME_BYTES 33

/* Empty when zeroed. */
struct journal_contents {
    uint64_t last_seq, pruned_seq;
    uint64_t event_bytes;
    struct time_index times;
    struct buffer state;
    struct cursor_set cursors;

    char name[JOURNAL_NAME_BYTES];
    bool is_restored; /* it has CURSOR_OF_RESTORE, perhaps only since `cursors` were read */
    outage_list outages;
    struct outage last_outage; /* the one that this start ends; `from_ms` is 0 if none is known */
};

/* Reads the first group of fields from a journal of any format, and checks all of the file but the
 * bytes of its events. Returns false with an error. */
bool journal_contents_check(sqlite3 *database, struct journal_contents *contents,
                            struct problems *problems);

/* Then reads the rest, from a journal of the present format. */
bool journal_contents_finish(sqlite3 *database, struct journal_contents *contents,
                             struct problems *problems);

void journal_contents_free(struct journal_contents *contents);

#endif
