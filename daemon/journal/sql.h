/* Running SQL on the journal. Every call blocks. A failure is always reported in SQLite's own
 * words, and is called damage only if SQLite says so. */
#ifndef DAEMON_JOURNAL_SQL_H
#define DAEMON_JOURNAL_SQL_H

#include <sqlite3.h>

#include "lib/base/problems.h"

#define SQL_BUSY_WAIT_MS 2000

/* Makes `path` the file of `problems`. NULL, with an error, on failure. sqlite3_close() will not
 * write to the file. */
sqlite3 *sql_connect(const char *path, int flags, struct problems *problems);

/* Adds the connection's last failure as an error, and returns false. */
bool sql_fail(sqlite3 *database, const char *doing, struct problems *problems);

/* These return false, with an error, on failure. */
bool sql_execute(sqlite3 *database, const char *script, struct problems *problems);
bool sql_each_row(sqlite3 *database, const char *query,
                  void (*take)(void *context, sqlite3_stmt *row), void *context,
                  struct problems *problems);
/* The first column of a query that must give a row. */
bool sql_number(sqlite3 *database, const char *query, int64_t *number, struct problems *problems);

/* Runs a statement whose parameters are the numbers and then, if they are not absent, the bytes.
 * On failure, see sql_fail(). */
bool sql_run(sqlite3_stmt *statement, const uint64_t *numbers, size_t count, struct text bytes);

/* It lasts until the statement moves on. */
struct text sql_column_bytes(sqlite3_stmt *row, int column);

static inline uint64_t sql_column_natural(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

/* SQLite checks its own structure but not what is in a row, so each row carries this. */
uint64_t sql_checksum(struct text bytes);

#endif
