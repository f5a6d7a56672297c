/* Joins SQLite's writes to its log, which are two for each page, into one for each commit.
 *
 * What is held goes to the file before any other use of it. That is safe only with
 * `synchronous = FULL`, where the log is synced before readers are told of a commit. */
#ifndef DAEMON_JOURNAL_WAL_BUFFER_H
#define DAEMON_JOURNAL_WAL_BUFFER_H

#include <sqlite3.h>

#include "lib/base/buffer.h"

struct wal_buffer {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *system;
    struct buffer held;
    sqlite3_int64 offset; /* of what is held */
};

/* For a log that has just been opened. `room` must last until it is closed. */
void wal_buffer_attach(sqlite3_file *log, struct wal_buffer *room);

#endif
