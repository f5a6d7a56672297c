#include "daemon/store/journal.h"

#include <stdlib.h>
#include <unistd.h>

#include "daemon/os/log.h"
#include "daemon/store/database.h"
#include "daemon/store/folder.h"

enum {
    ROW_OVERHEAD_BYTES = 64,
    STATE_ROW_BYTES = 16 << 20,
    PRUNE_BYTES = 8 << 20, /* at most this much more than a commit adds, to keep it short */
    READ_BYTES = 8 << 20,
};

enum statement {
    BEGIN,
    COMMIT,
    ADD_RUN,
    ADD_STATE,
    DROP_STATE,
    DROP_CURSORS,
    ADD_CURSOR,
    OLDEST_RUNS,
    DROP_RUNS,
    SET_PRUNED,
    STATEMENT_COUNT,
};

/* A commit that was reported as failed may have got through, so each can be done twice. */
static const char *const statements[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [ADD_RUN] = "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)",
    [ADD_STATE] = "INSERT INTO state (checksum, records) VALUES (?, ?)",
    [DROP_STATE] = "DELETE FROM state",
    [DROP_CURSORS] = "DELETE FROM cursors",
    [ADD_CURSOR] = "INSERT INTO cursors (seq, name) VALUES (?, CAST(? AS TEXT))",
    [OLDEST_RUNS] = "SELECT last_seq, latest_ms, length(events) FROM runs ORDER BY last_seq",
    [DROP_RUNS] = "DELETE FROM runs WHERE last_seq <= ?",
    [SET_PRUNED] = "UPDATE journal SET pruned_seq = ?",
};

/* What is known of the runs without asking. */
struct extent {
    uint64_t bytes, pruned_seq;
    uint64_t oldest_ms; /* 0 where not known */
};

struct journal {
    int lock;
    char *path;
    sqlite3 *writer, *reader;
    sqlite3_stmt *prepared[STATEMENT_COUNT];
    sqlite3_stmt *read_runs, *read_events;
    struct extent extent;
};

static struct text column_bytes(sqlite3_stmt *row, int column)
{
    const char *data = sqlite3_column_blob(row, column);
    return (struct text){data, (size_t)sqlite3_column_bytes(row, column)};
}

/* Rows are numbered from 1 without holes, and every commit leaves at least one. */
static bool load_state(sqlite3 *database, bool has_commits, struct buffer *state)
{
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(database, "SELECT id, checksum, records FROM state ORDER BY id", -1, &rows,
                       NULL);
    int64_t count = 0;
    int status = sqlite3_step(rows);
    for (; status == SQLITE_ROW; status = sqlite3_step(rows)) {
        struct text records = column_bytes(rows, 2);
        if (sqlite3_column_int64(rows, 0) != ++count ||
            sqlite3_column_int64(rows, 1) != database_checksum(records))
            break;
        buffer_append_text(state, records);
    }
    sqlite3_finalize(rows);
    return status == SQLITE_DONE && (count > 0 || !has_commits);
}

static int load_cursor(void *context, int count, char **values, char **names)
{
    (void)count;
    (void)names;
    struct journal_contents *contents = context;
    cursor_put(&contents->cursors, values[0], strtoull(values[1], NULL, 10));
    return 0;
}

static int load_heading(void *context, int count, char **values, char **names)
{
    (void)count;
    (void)names;
    struct journal_contents *contents = context;
    snprintf(contents->name, sizeof contents->name, "%s", values[0]);
    contents->pruned_seq = strtoull(values[1], NULL, 10);
    return 0;
}

static bool load(struct journal *journal, struct journal_contents *contents)
{
    sqlite3 *database = journal->writer;
    for (enum statement i = 0; i < STATEMENT_COUNT; i++)
        if (sqlite3_prepare_v2(database, statements[i], -1, &journal->prepared[i], NULL))
            return false;
    if (sqlite3_exec(database, "SELECT name, pruned_seq FROM journal", load_heading, contents,
                     NULL) ||
        sqlite3_exec(database, "SELECT name, seq FROM cursors", load_cursor, contents, NULL))
        return false;
    int64_t kept = database_number(database, "SELECT sum(last_seq - first_seq + 1) FROM runs");
    contents->last_seq = contents->pruned_seq + (uint64_t)kept;
    journal->extent.pruned_seq = contents->pruned_seq;
    journal->extent.bytes =
        (uint64_t)(database_number(database, "SELECT sum(length(events)) FROM runs") +
                   ROW_OVERHEAD_BYTES * database_number(database, "SELECT count(*) FROM runs"));
    uint64_t newest = (uint64_t)database_number(database, "SELECT max(last_seq) FROM runs");
    return contents->name[0] && (kept == 0 || newest == contents->last_seq) &&
           load_state(database, contents->last_seq > 0, &contents->state);
}

static bool connect(struct journal *journal, struct journal_contents *contents,
                    struct problems *problems)
{
    journal->writer = database_open(journal->path, problems);
    if (!journal->writer)
        return false;
    if (!load(journal, contents))
        return problems_error(problems, (struct place){0},
                              "the journal is damaged: rows are missing or altered");
    journal->reader = database_open_reader(journal->path, problems);
    if (!journal->reader)
        return false;
    sqlite3_prepare_v2(journal->reader,
                       "SELECT last_seq, first_seq, earliest_ms, latest_ms FROM runs"
                       " WHERE last_seq > ? AND last_seq <= ? ORDER BY last_seq",
                       -1, &journal->read_runs, NULL);
    sqlite3_prepare_v2(journal->reader, "SELECT checksum, events FROM runs WHERE last_seq = ?", -1,
                       &journal->read_events, NULL);
    return (journal->read_runs && journal->read_events) ||
           database_fail(journal->reader, "cannot read the journal", problems);
}

static void disconnect(struct journal *journal)
{
    sqlite3_finalize(journal->read_runs);
    sqlite3_finalize(journal->read_events);
    sqlite3_close(journal->reader);
    for (enum statement i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(journal->prepared[i]);
    sqlite3_close(journal->writer);
    close(journal->lock);
    free(journal->path);
    free(journal);
}

struct journal *journal_open(const char *folder, struct journal_contents *contents,
                             struct problems *problems)
{
    int lock = folder_lock(folder, problems);
    if (lock < 0)
        return NULL;
    struct journal *journal = memory_new(1, sizeof *journal);
    journal->lock = lock;
    journal->path = memory_format("%s/%s", folder, JOURNAL_FILE);
    bool is_open = connect(journal, contents, problems);
    problems->file = folder;
    if (is_open)
        return journal;
    disconnect(journal);
    return NULL;
}

void journal_close(struct journal *journal)
{
    /* Once it has been written to, it was found sound, and may be left as one file. */
    if (sqlite3_total_changes(journal->writer) > 0)
        sqlite3_db_config(journal->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    disconnect(journal);
}

/* Runs a statement whose parameters are the numbers and then, if it has one more, the bytes. */
static bool execute(struct journal *journal, enum statement which, const uint64_t *numbers,
                    int count, struct text bytes)
{
    sqlite3_stmt *statement = journal->prepared[which];
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(statement, i + 1, (int64_t)numbers[i]);
    if (bytes.data)
        sqlite3_bind_blob64(statement, count + 1, bytes.data, bytes.size, SQLITE_STATIC);
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK;
}

static bool execute_plain(struct journal *journal, enum statement which)
{
    return execute(journal, which, NULL, 0, (struct text){0});
}

static uint64_t weight_of(const struct commit *commit)
{
    uint64_t bytes = 0;
    LIST_EACH(link, &commit->runs)
        bytes += OWNER_OF(link, struct run, link)->bytes.size + ROW_OVERHEAD_BYTES;
    return bytes;
}

/* Goes a little below the limit, so that most commits need not prune. */
static bool prune(struct journal *journal, struct commit *commit, uint64_t added,
                  struct extent *extent)
{
    commit->has_excess = false;
    if (extent->bytes + added <= commit->keep_bytes && extent->oldest_ms > commit->keep_from_ms)
        return true;
    uint64_t slack =
        commit->keep_bytes / 16 < PRUNE_BYTES / 8 ? commit->keep_bytes / 16 : PRUNE_BYTES / 8;
    uint64_t freed = 0;
    extent->oldest_ms = UINT64_MAX;
    sqlite3_stmt *rows = journal->prepared[OLDEST_RUNS];
    while (sqlite3_step(rows) == SQLITE_ROW) {
        uint64_t ended_ms = (uint64_t)sqlite3_column_int64(rows, 1);
        bool must_go = ended_ms < commit->keep_from_ms ||
                       extent->bytes - freed + added + (freed ? slack : 0) > commit->keep_bytes;
        if (!must_go || freed > added + PRUNE_BYTES) {
            commit->has_excess = must_go;
            extent->oldest_ms = commit->has_excess ? 0 : ended_ms;
            break;
        }
        extent->pruned_seq = (uint64_t)sqlite3_column_int64(rows, 0);
        freed += (uint64_t)sqlite3_column_int64(rows, 2) + ROW_OVERHEAD_BYTES;
    }
    extent->bytes -= freed;
    return sqlite3_reset(rows) == SQLITE_OK &&
           (!freed || (execute(journal, DROP_RUNS, &extent->pruned_seq, 1, (struct text){0}) &&
                       execute(journal, SET_PRUNED, &extent->pruned_seq, 1, (struct text){0})));
}

static bool add_runs(struct journal *journal, const struct commit *commit, struct extent *extent)
{
    LIST_EACH(link, &commit->runs) {
        const struct run *run = OWNER_OF(link, struct run, link);
        struct text events = buffer_text(&run->bytes);
        const uint64_t numbers[] = {run->last_seq, run->first_seq, run->earliest_ms, run->latest_ms,
                                    (uint64_t)database_checksum(events)};
        if (!execute(journal, ADD_RUN, numbers, COUNT_OF(numbers), events))
            return false;
        if (extent->oldest_ms == UINT64_MAX)
            extent->oldest_ms = run->latest_ms;
    }
    return true;
}

static bool add_state(struct journal *journal, const struct commit *commit)
{
    if (commit->is_snapshot && !execute_plain(journal, DROP_STATE))
        return false;
    struct text rest = commit->state.size ? buffer_text(&commit->state) : TEXT("");
    for (bool is_due = commit->is_snapshot || rest.size; is_due; is_due = rest.size > 0) {
        struct text part = {rest.data, rest.size < STATE_ROW_BYTES ? rest.size : STATE_ROW_BYTES};
        if (!execute(journal, ADD_STATE, &(uint64_t){(uint64_t)database_checksum(part)}, 1, part))
            return false;
        rest = (struct text){rest.data + part.size, rest.size - part.size};
    }
    return true;
}

static bool replace_cursors(struct journal *journal, const struct cursor_set *cursors)
{
    if (cursors->has_changed && !execute_plain(journal, DROP_CURSORS))
        return false;
    for (size_t i = 0; i < cursors->list.count; i++) {
        const struct cursor *cursor = &cursors->list.items[i];
        if (!execute(journal, ADD_CURSOR, &cursor->seq, 1, text_of(cursor->name)))
            return false;
    }
    return true;
}

void journal_commit(struct journal *journal, struct commit *commit)
{
    struct extent extent = journal->extent;
    uint64_t added = weight_of(commit);
    commit->failure[0] = '\0';
    if (execute_plain(journal, BEGIN) && prune(journal, commit, added, &extent) &&
        add_runs(journal, commit, &extent) && add_state(journal, commit) &&
        replace_cursors(journal, &commit->cursors) && execute_plain(journal, COMMIT)) {
        extent.bytes += added;
        journal->extent = extent;
        commit->pruned_seq = extent.pruned_seq;
        commit->oldest_ms = extent.oldest_ms;
        return;
    }
    struct problems problems = {0};
    database_fail(journal->writer, "cannot write the journal", &problems);
    snprintf(commit->failure, sizeof commit->failure, "%s", problems_first_error(&problems));
    problems_free(&problems);
    sqlite3_exec(journal->writer, "ROLLBACK", NULL, NULL, NULL);
    /* If the log can be folded into the file, its room is free for the next try. */
    sqlite3_wal_checkpoint_v2(journal->writer, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
}

static bool read_events(struct journal *journal, struct run *run)
{
    sqlite3_stmt *row = journal->read_events;
    sqlite3_bind_int64(row, 1, (int64_t)run->last_seq);
    bool is_sound = sqlite3_step(row) == SQLITE_ROW &&
                    database_checksum(column_bytes(row, 1)) == sqlite3_column_int64(row, 0);
    if (is_sound)
        buffer_append_text(&run->bytes, column_bytes(row, 1));
    sqlite3_reset(row);
    return is_sound;
}

void journal_read(struct journal *journal, const struct query *query, uint64_t last_seq,
                  struct page *page)
{
    sqlite3_stmt *rows = journal->read_runs;
    sqlite3_bind_int64(rows, 1, (int64_t)page->next);
    sqlite3_bind_int64(rows, 2, (int64_t)last_seq);
    struct run *run = memory_new(1, sizeof *run);
    int status = SQLITE_ROW;
    for (size_t read = 0; read < READ_BYTES && (status = sqlite3_step(rows)) == SQLITE_ROW;) {
        run_clear(run);
        run->last_seq = (uint64_t)sqlite3_column_int64(rows, 0);
        run->first_seq = (uint64_t)sqlite3_column_int64(rows, 1);
        run->earliest_ms = (uint64_t)sqlite3_column_int64(rows, 2);
        run->latest_ms = (uint64_t)sqlite3_column_int64(rows, 3);
        if (page_wants(query, run) && !read_events(journal, run)) {
            /* A gap is told of, and lets the reader get on to the events after the damage. */
            log_error("the journal is damaged: events %ju to %ju cannot be read",
                      (uintmax_t)run->first_seq, (uintmax_t)run->last_seq);
            continue;
        }
        if (!page_add_run(page, query, run))
            break;
        read += run->bytes.size + ROW_OVERHEAD_BYTES;
    }
    page->is_broken = sqlite3_reset(rows) != SQLITE_OK;
    if (page->is_broken)
        log_error("cannot read the journal: %s", sqlite3_errmsg(journal->reader));
    if (status == SQLITE_DONE && page->next < last_seq && page->count == 0)
        page_skip_to(page, last_seq);
    run_free(run);
}
