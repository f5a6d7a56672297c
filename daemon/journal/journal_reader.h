/* Reading stored blocks of events, beside the writer. It blocks, so it has a thread of its own. */
#ifndef DAEMON_JOURNAL_JOURNAL_READER_H
#define DAEMON_JOURNAL_JOURNAL_READER_H

#include "daemon/journal/event_page.h"
#include "daemon/journal/sql.h"

/* Start one as `{.path = ...}`. It connects when it is first used. */
struct journal_reader {
    const char *path;
    sqlite3 *database;
    unsigned generation; /* of the file that it has open; see struct journal_db */
};

/* The events between two seqs. A scan stops after a few megabytes, to let others have a turn. */
struct block_scan {
    unsigned generation;
    uint64_t first_seq, last_seq;
    const struct query
        *query; /* for its direction and times; blocks at other times have no bytes */
    /* Returns whether to go on. A damaged block has the bytes that were found. */
    bool (*take)(void *context, struct event_block *block, bool is_damaged);
    void *context;
};

enum scan_result { SCAN_STOPPED, SCAN_FINISHED, SCAN_FAILED /* and logged */ };

enum scan_result journal_reader_scan(struct journal_reader *reader, const struct block_scan *scan);

void journal_reader_close(struct journal_reader *reader);

#endif
