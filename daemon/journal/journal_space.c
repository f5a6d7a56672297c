#include "daemon/journal/journal_space.h"

#include "daemon/journal/scrub_vfs.h"

enum {
    PRUNE_BYTES = 2 << 20, /* at most this much more than a commit adds, to keep it short */
    SLACK_BYTES = 256 << 10,
    FREE_BYTES_KEPT = 4 << 20,
    CHECKPOINT_PAGES = 1000,
    /* The file is this much longer than it need be, for the log to use if the disk fills. */
    SPARE_BYTES = 512 << 10,
    UNMEASURED_BYTES_MAX = 64 << 10,
    RECOVERY_STEP_BYTES = 32 << 10,
    RECOVERY_STEPS = 1024,
};

static bool read_pages(struct journal_db *db, const char *pragma, uint64_t *bytes,
                       struct problems *problems)
{
    sqlite3_stmt *row = journal_db_statement(db, pragma);
    if (row && sqlite3_step(row) == SQLITE_ROW)
        *bytes = sql_column_natural(row, 0) * SCRUB_PAGE_BYTES;
    return (row && sqlite3_reset(row) == SQLITE_OK) ||
           sql_fail(db->database, "cannot write the journal", problems);
}

bool journal_space_measure(struct journal_db *db, struct file_space *space,
                           struct problems *problems)
{
    if (!read_pages(db, "PRAGMA page_count", &space->used_bytes, problems) ||
        !read_pages(db, "PRAGMA freelist_count", &space->free_bytes, problems))
        return false;
    space->used_bytes -= space->free_bytes;
    return true;
}

/* Deletes the oldest blocks that are too old, or make up `excess`, to a limit of `bytes_max`. */
static bool delete_oldest(struct journal_db *db, uint64_t keep_from_ms, uint64_t excess,
                          uint64_t bytes_max, struct extent *extent, struct problems *problems)
{
    sqlite3_stmt *rows =
        journal_db_statement(db, "SELECT last_seq, latest_ms, length(events) FROM runs ORDER BY 1");
    uint64_t deleted = 0;
    extent->oldest_ms = UINT64_MAX;
    while (rows && sqlite3_step(rows) == SQLITE_ROW) {
        uint64_t ended_ms = sql_column_natural(rows, 1);
        if ((ended_ms >= keep_from_ms && deleted >= excess) || deleted >= bytes_max) {
            extent->oldest_ms = ended_ms;
            break;
        }
        extent->pruned_seq = sql_column_natural(rows, 0);
        deleted += sql_column_natural(rows, 2) + JOURNAL_ROW_BYTES;
    }
    if (!rows || sqlite3_reset(rows) != SQLITE_OK)
        return sql_fail(db->database, "cannot write the journal", problems);
    const struct text none = {0};
    return !deleted || (journal_db_run(db, "DELETE FROM runs WHERE last_seq <= ?",
                                       &extent->pruned_seq, 1, none, problems) &&
                        journal_db_run(db, "UPDATE journal SET pruned_seq = ?", &extent->pruned_seq,
                                       1, none, problems));
}

static bool must_prune(struct keep keep, uint64_t added, const struct extent *extent)
{
    return extent->oldest_ms != UINT64_MAX &&
           (extent->file_bytes + added > keep.bytes || extent->oldest_ms < keep.from_ms);
}

bool journal_space_is_ample(const struct journal_db *db, struct keep keep,
                            const struct extent *extent)
{
    /* Rows take up to twice their bytes of pages. */
    return extent->unmeasured.events + extent->unmeasured.other <= UNMEASURED_BYTES_MAX &&
           !extent->has_excess && !must_prune(keep, 2 * extent->unmeasured.events, extent) &&
           extent->measured.used_bytes + extent->measured.free_bytes + SPARE_BYTES <= db->file.size;
}

/* By size it goes a little below the limit, so that most commits need not prune. */
static bool prune(struct journal_db *db, struct keep keep, uint64_t added, uint64_t bytes_max,
                  struct extent *extent, struct file_space *space, struct problems *problems)
{
    uint64_t slack = keep.bytes / 32 < SLACK_BYTES ? keep.bytes / 32 : SLACK_BYTES;
    uint64_t wanted = extent->file_bytes + added;
    uint64_t excess = wanted > keep.bytes ? wanted - keep.bytes + slack : 0;
    /* Rows free up to twice their bytes of pages, so a large excess is approached by halves. */
    excess = excess > added + 4 * slack ? added + (excess - added) / 2 : excess;
    uint64_t used_before = space->used_bytes;
    if (!delete_oldest(db, keep.from_ms, excess, bytes_max, extent, problems) ||
        !journal_space_measure(db, space, problems))
        return false;
    uint64_t freed = used_before > space->used_bytes ? used_before - space->used_bytes : 0;
    bool is_empty = extent->oldest_ms == UINT64_MAX || freed > extent->file_bytes;
    extent->file_bytes = is_empty ? 0 : extent->file_bytes - freed;
    return true;
}

static bool has_room_to_give(const struct journal_db *db, uint64_t added, struct file_space space)
{
    return !db->has_leftovers && space.free_bytes > added + FREE_BYTES_KEPT + space.used_bytes / 16;
}

bool journal_space_prune(struct journal_db *db, struct keep keep, uint64_t added,
                         struct extent *extent, struct file_space *space, struct problems *problems)
{
    if (must_prune(keep, added, extent) &&
        !prune(db, keep, added, added + PRUNE_BYTES, extent, space, problems))
        return false;
    if (has_room_to_give(db, added, *space) &&
        !(journal_db_run_plain(db, "PRAGMA incremental_vacuum(512)", problems) &&
          journal_space_measure(db, space, problems)))
        return false;
    extent->has_excess = must_prune(keep, added, extent) || has_room_to_give(db, added, *space);
    return true;
}

bool journal_space_reserve(struct journal_db *db, struct file_space space,
                           struct problems *problems)
{
    uint64_t needed = space.used_bytes + space.free_bytes + SPARE_BYTES;
    if (needed <= db->file.size || !file_stamp_is_unwritten(file_stamp_of(db->path), db->file))
        return true; /* a file that has been tampered with is dealt with after the commit */
    int chunk = SCRUB_PAGE_BYTES;
    sqlite3_int64 size = (sqlite3_int64)needed + SPARE_BYTES;
    sqlite3_file_control(db->database, "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk);
    sqlite3_file_control(db->database, "main", SQLITE_FCNTL_SIZE_HINT, &size);
    journal_db_note_write(db);
    return needed <= db->file.size ||
           problems_error(problems, (struct place){0},
                          "cannot write the journal: its file cannot grow; is the disk full?");
}

/* It never waits for a reader, since an alarm may be waiting for the writer. */
static bool checkpoint(struct journal_db *db, int mode)
{
    sqlite3_busy_timeout(db->database, 0);
    int status = sqlite3_wal_checkpoint_v2(db->database, NULL, mode, NULL, NULL);
    sqlite3_busy_timeout(db->database, SQL_BUSY_WAIT_MS);
    journal_db_note_write(db);
    if (status == SQLITE_OK)
        db->log_pages = 0;
    return status == SQLITE_OK;
}

bool journal_space_wants_checkpoint(const struct journal_db *db)
{
    return db->log_pages >= CHECKPOINT_PAGES;
}

/* The next commit tells of files that are out of place. */
void journal_space_checkpoint(struct journal_db *db)
{
    struct problems unshown = {0};
    if (!db->is_displaced && journal_db_is_in_place(db, &unshown))
        checkpoint(db, SQLITE_CHECKPOINT_PASSIVE);
    problems_free(&unshown);
}

bool journal_space_erase(struct journal_db *db)
{
    bool is_erased = checkpoint(db, SQLITE_CHECKPOINT_TRUNCATE);
    /* Cached pages have not been scrubbed, and would be written to the log again. */
    sqlite3_db_release_memory(db->database);
    return is_erased;
}

/* Empties the log, so that its room can be used again, and lets it have the file's spare room. */
static bool make_room_for_log(struct journal_db *db, struct problems *problems)
{
    struct file_space space = {0};
    sqlite3_file *file = NULL;
    if (!journal_db_is_in_place(db, problems) || !checkpoint(db, SQLITE_CHECKPOINT_RESTART) ||
        !journal_space_measure(db, &space, problems) ||
        sqlite3_file_control(db->database, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK)
        return false;
    uint64_t needed = space.used_bytes + space.free_bytes;
    if (db->file.size > needed) {
        file->pMethods->xTruncate(file, (sqlite3_int64)needed);
        journal_db_note_write(db);
    }
    return true;
}

static bool prune_a_little(struct journal_db *db, struct keep keep, uint64_t added,
                           struct extent *extent, struct problems *problems)
{
    struct extent after = *extent;
    struct file_space space = {0};
    bool is_done = journal_db_run_plain(db, "BEGIN IMMEDIATE", problems) &&
                   journal_space_measure(db, &space, problems) &&
                   prune(db, keep, added, RECOVERY_STEP_BYTES, &after, &space, problems) &&
                   journal_db_run_plain(db, "PRAGMA incremental_vacuum(48)", problems) &&
                   journal_db_run_plain(db, "COMMIT", problems);
    if (is_done)
        *extent = after;
    else
        sqlite3_exec(db->database, "ROLLBACK", NULL, NULL, NULL);
    return is_done;
}

void journal_space_recover(struct journal_db *db, struct keep keep, uint64_t added,
                           struct extent *extent)
{
    struct problems unshown = {0};
    for (int step = 0; make_room_for_log(db, &unshown) && step < RECOVERY_STEPS; step++)
        if (!must_prune(keep, added, extent) || !prune_a_little(db, keep, added, extent, &unshown))
            break;
    problems_free(&unshown);
}
