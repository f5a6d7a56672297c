/* The journal's SQLite file as a whole: its format, and making, checking, migrating and copying it.
 * See docs/journal.md. Every call blocks, and adds an error if it fails. */
#ifndef DAEMON_JOURNAL_JOURNAL_FILE_H
#define DAEMON_JOURNAL_JOURNAL_FILE_H

#include "daemon/journal/sql.h"

#define JOURNAL_FILE "journal.db"
#define JOURNAL_FORMAT 2

/* Makes an empty journal if there is none. Refuses what is left of one that has been lost. */
bool journal_file_make_if_new(const char *path, struct problems *problems);

/* Opens a journal of this format or an older one, without writing to it. `flags` are SQLite's.
 * Close with sqlite3_close(). */
sqlite3 *journal_file_open(const char *path, int flags, struct problems *problems);

/* Whether its tables are there and its pages add up. It reads the whole file. */
bool journal_file_is_sound(sqlite3 *database, struct problems *problems);

/* Whether it is a backup that no daemon has yet written to. */
bool journal_file_is_backup(sqlite3 *database, bool *is_backup, struct problems *problems);

/* Readies a sound journal for a daemon: migrates its tables and, if it is a backup, gives it a new
 * name, since it will use again the seqs that came after it. A kill at any point does no harm. */
bool journal_file_adopt(sqlite3 *database, struct problems *problems);

/* Writes all that the connection sees to a fresh file, and puts that at `path` in place of any file
 * and log there. Unless it fails before that, it closes `*database` and sets it to NULL. */
bool journal_file_rewrite(sqlite3 **database, const char *path, struct problems *problems);

/* Writes a compact copy, which may be taken while a daemon runs, to a file that must be new. */
bool journal_file_back_up(const char *path, const char *copy, struct problems *problems);

#endif
