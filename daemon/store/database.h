/* The journal's SQLite file: its format, and opening it safely. See docs/journal.md. */
#ifndef DAEMON_STORE_DATABASE_H
#define DAEMON_STORE_DATABASE_H

#include <sqlite3.h>

#include "lib/base/problems.h"

#define JOURNAL_FILE "journal.db"
#define JOURNAL_FORMAT 1

/* Opens the file for writing, making it if it is new. A file that is damaged, newer or not a
 * journal is left exactly as it is, and gives NULL with an error. Close with sqlite3_close(). */
sqlite3 *database_open(const char *path, struct problems *problems);

/* Opens a journal that exists, for reading alongside its writer. NULL, with an error, on failure.
 */
sqlite3 *database_open_reader(const char *path, struct problems *problems);

/* Writes a compact copy, which may be taken while a daemon runs, to a file that must be new. The
 * copy has a new journal name: once restored it will use again the seqs that came after it. */
bool database_back_up(const char *path, const char *copy, struct problems *problems);

/* Adds the connection's last failure as an error, and returns false. */
bool database_fail(sqlite3 *database, const char *doing, struct problems *problems);

/* The first column of a query's first row; 0 if there is none. */
int64_t database_number(sqlite3 *database, const char *query);

/* SQLite checks its own structure but not what is in a row, so each row carries this. */
int64_t database_checksum(struct text bytes);

#endif
