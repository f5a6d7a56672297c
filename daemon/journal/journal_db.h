/* The writer's connection to the journal, and its watch on the files beneath it. SQLite would go on
 * writing to a file that has been removed or replaced, and all of that would be lost.
 *
 * Every call blocks. Those that return false have added an error. */
#ifndef DAEMON_JOURNAL_JOURNAL_DB_H
#define DAEMON_JOURNAL_JOURNAL_DB_H

#include "daemon/journal/journal_load.h"
#include "daemon/util/file_stamp.h"
#include "daemon/util/folder_lock.h"

#define JOURNAL_STATEMENTS_MAX 24

struct journal_db {
    sqlite3 *database;
    char *folder, *path, *log_path;
    struct folder_lock *lock;
    struct file_stamp folder_stamp, file, log; /* as this daemon left them */
    int log_pages;
    unsigned generation; /* how many times another file has been put in its place */
    uint64_t last_seq;   /* the writer keeps this up */
    bool is_displaced;   /* the files at those paths are not this connection's */
    bool is_overwritten; /* nor does the connection still have the journal */
    bool has_leftovers;  /* an old format's deleted rows may still be in the file */
    struct {
        const char *text;
        sqlite3_stmt *prepared;
    } statements[JOURNAL_STATEMENTS_MAX];
};

/* Makes the folder if need be, locks it against other daemons, and checks its journal without
 * writing to it. Either way, end with
 * journal_db_close() and journal_contents_free(). */
bool journal_db_open(struct journal_db *db, const char *folder, struct journal_contents *contents,
                     struct problems *problems);

/* Readies it for commits, which may migrate it, and reads the rest of its contents. */
bool journal_db_adopt(struct journal_db *db, struct journal_contents *contents,
                      struct problems *problems);

void journal_db_close(struct journal_db *db);

/* The statement for a literal, prepared once; NULL on failure, for which see sql_fail(). */
sqlite3_stmt *journal_db_statement(struct journal_db *db, const char *text);

/* As sql_run(), for a literal. */
bool journal_db_run(struct journal_db *db, const char *text, const uint64_t *numbers, size_t count,
                    struct text bytes, struct problems *problems);

static inline bool journal_db_run_plain(struct journal_db *db, const char *text,
                                        struct problems *problems)
{
    return journal_db_run(db, text, NULL, 0, (struct text){0}, problems);
}

/* Whether a daemon that started now would find what has been committed. Call it after each commit,
 * and before writing to the database file itself; and journal_db_note_write() after that. */
bool journal_db_is_in_place(struct journal_db *db, struct problems *problems);
void journal_db_note_write(struct journal_db *db);

/* If the journal is displaced, writes it back, unless another file has taken its place. */
bool journal_db_put_back(struct journal_db *db, struct problems *problems);

#endif
