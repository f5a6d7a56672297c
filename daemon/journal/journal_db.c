#include "daemon/journal/journal_db.h"

#include <assert.h>
#include <stdlib.h>

#include "daemon/journal/data_dir.h"
#include "daemon/journal/journal_file.h"
#include "daemon/util/file_ops.h"
#include "daemon/util/log.h"

static const struct place nowhere;

/* This takes the place of SQLite's own checkpoints, which would write to the file unannounced. */
static int note_log_size(void *context, sqlite3 *database, const char *name, int pages)
{
    (void)database;
    (void)name;
    ((struct journal_db *)context)->log_pages = pages;
    return SQLITE_OK;
}

static void finalize_statements(struct journal_db *db)
{
    for (size_t i = 0; i < JOURNAL_STATEMENTS_MAX; i++)
        sqlite3_finalize(db->statements[i].prepared);
    memset(db->statements, 0, sizeof db->statements);
}

static bool begin_writing(struct journal_db *db, struct problems *problems)
{
    if (!db->database)
        db->database = journal_file_open(db->path, SQLITE_OPEN_READWRITE, problems);
    int64_t vacuum_mode = 0;
    if (!db->database ||
        !sql_execute(db->database, "PRAGMA journal_size_limit = 16777216", problems) ||
        !sql_number(db->database, "PRAGMA auto_vacuum", &vacuum_mode, problems))
        return false;
    sqlite3_wal_hook(db->database, note_log_size, db);
    db->has_leftovers = vacuum_mode == 0;
    db->file = file_stamp_of(db->path);
    db->log = file_stamp_of(db->log_path);
    return true;
}

/* Format 1 left pruned events in its free pages, and could not shrink. A fresh copy mends both. It
 * takes room, so a start without it is better than none. */
static void rewrite_old_file(struct journal_db *db)
{
    struct problems problems = {0};
    if (sqlite3_wal_checkpoint_v2(db->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL))
        sql_fail(db->database, "cannot empty its log", &problems);
    else
        journal_file_rewrite(&db->database, db->path, &problems);
    if (problems.errors)
        log_warn("the journal will be compacted at a later start: %s",
                 problems_first_error(&problems));
    problems_free(&problems);
}

static bool lock_folder(struct journal_db *db, struct problems *problems)
{
    struct folder_lock *lock = data_dir_lock(db->folder, problems);
    if (!lock)
        return false;
    folder_lock_release(db->lock);
    db->lock = lock;
    db->folder_stamp = file_stamp_of(db->folder);
    return true;
}

bool journal_db_open(struct journal_db *db, const char *folder, struct journal_contents *contents,
                     struct problems *problems)
{
    *db = (struct journal_db){.folder = memory_copy_string(folder),
                              .path = memory_format("%s/%s", folder, JOURNAL_FILE),
                              .log_path = memory_format("%s/%s-wal", folder, JOURNAL_FILE)};
    if (lock_folder(db, problems) && journal_file_make_if_new(db->path, problems))
        db->database = journal_file_open(db->path, SQLITE_OPEN_READWRITE, problems);
    bool is_open = db->database && journal_contents_check(db->database, contents, problems);
    db->last_seq = contents->last_seq;
    problems->file = folder;
    return is_open;
}

bool journal_db_adopt(struct journal_db *db, struct journal_contents *contents,
                      struct problems *problems)
{
    bool is_backup = false;
    if (!journal_file_is_backup(db->database, &is_backup, problems) ||
        !journal_file_adopt(db->database, problems) ||
        !journal_contents_finish(db->database, contents, problems) || !begin_writing(db, problems))
        return false;
    if (is_backup)
        contents->last_outage.reason = OUTAGE_RESTORED;
    if (!db->has_leftovers)
        return true;
    rewrite_old_file(db);
    return begin_writing(db, problems);
}

void journal_db_close(struct journal_db *db)
{
    /* Once it has been written to, it was found sound, and may be left as one file. */
    if (db->database && !db->is_displaced && sqlite3_total_changes(db->database) > 0)
        sqlite3_db_config(db->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    finalize_statements(db);
    sqlite3_close(db->database);
    folder_lock_release(db->lock);
    free(db->folder);
    free(db->path);
    free(db->log_path);
}

sqlite3_stmt *journal_db_statement(struct journal_db *db, const char *text)
{
    size_t i = 0;
    while (db->statements[i].text && db->statements[i].text != text) {
        i++;
        assert(i < JOURNAL_STATEMENTS_MAX);
    }
    db->statements[i].text = text;
    if (!db->statements[i].prepared)
        sqlite3_prepare_v2(db->database, text, -1, &db->statements[i].prepared, NULL);
    return db->statements[i].prepared;
}

bool journal_db_run(struct journal_db *db, const char *text, const uint64_t *numbers, size_t count,
                    struct text bytes, struct problems *problems)
{
    sqlite3_stmt *statement = journal_db_statement(db, text);
    return (statement && sql_run(statement, numbers, count, bytes)) ||
           sql_fail(db->database, "cannot write the journal", problems);
}

/* Someone else has written to the file. That may have been no more than a checkpoint or `touch`. */
static bool is_still_whole(const struct journal_db *db)
{
    struct problems unshown = {0};
    struct journal_contents contents = {0};
    /* SQLite would remove the log of an empty file. */
    sqlite3 *database = file_stamp_of(db->path).size > 0
                            ? journal_file_open(db->path, SQLITE_OPEN_READONLY, &unshown)
                            : NULL;
    bool is_whole = database && journal_contents_check(database, &contents, &unshown) &&
                    contents.last_seq == db->last_seq;
    sqlite3_close(database);
    journal_contents_free(&contents);
    problems_free(&unshown);
    return is_whole;
}

static bool refuse_other_file(struct journal_db *db, struct problems *problems)
{
    /* At the next start this log would be applied to a file that is not its own. */
    if (file_stamp_is_same_file(file_stamp_of(db->log_path), db->log)) {
        char *aside = memory_format("%s/displaced.db-wal", db->folder);
        file_rename(db->log_path, aside);
        free(aside);
    }
    return problems_error(problems, nowhere,
                          "cannot write the journal: %s has been %s while the daemon runs; %s",
                          JOURNAL_FILE, db->is_overwritten ? "overwritten" : "replaced",
                          db->is_overwritten ? "restart the daemon to use what is there"
                                             : "restart the daemon to use that file, or remove it");
}

bool journal_db_is_in_place(struct journal_db *db, struct problems *problems)
{
    struct file_stamp file = file_stamp_of(db->path);
    bool is_same_file = file_stamp_is_same_file(file, db->file);
    bool has_log = file_stamp_is_same_file(file_stamp_of(db->log_path), db->log);
    if (is_same_file && has_log &&
        (file_stamp_is_unwritten(file, db->file) || is_still_whole(db))) {
        db->file = file;
        return true;
    }
    db->is_displaced = true;
    db->is_overwritten = is_same_file && !file_stamp_is_unwritten(file, db->file);
    if (db->is_overwritten || (file.exists && !is_same_file))
        return refuse_other_file(db, problems);
    return problems_error(problems, nowhere,
                          "cannot write the journal: its files have been removed or moved");
}

void journal_db_note_write(struct journal_db *db)
{
    struct file_stamp file = file_stamp_of(db->path);
    if (file_stamp_is_same_file(file, db->file))
        db->file = file;
}

bool journal_db_put_back(struct journal_db *db, struct problems *problems)
{
    if (!db->is_displaced)
        return true;
    /* Without a connection, an earlier try has already written the copy. */
    if (db->database) {
        struct file_stamp file = file_stamp_of(db->path);
        if (db->is_overwritten || (file.exists && !file_stamp_is_same_file(file, db->file)))
            return refuse_other_file(db, problems);
        finalize_statements(db);
        if ((!file_stamp_is_same_file(file_stamp_of(db->folder), db->folder_stamp) &&
             !lock_folder(db, problems)) ||
            !journal_file_rewrite(&db->database, db->path, problems))
            return false;
    }
    if (!begin_writing(db, problems))
        return false;
    db->is_displaced = false;
    db->generation++;
    log_warn("the journal has been written back to %s, with nothing lost", db->path);
    return true;
}
