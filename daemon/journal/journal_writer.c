#include "daemon/journal/journal_writer.h"

#include "daemon/journal/scrub_vfs.h"

enum { STATE_ROW_BYTES = 16 << 20, FIXED_BYTES = 8 * SCRUB_PAGE_BYTES, CURSOR_BYTES = 512 };

static const struct text no_bytes;

static uint64_t bytes_of(const struct link *blocks)
{
    uint64_t bytes = 0;
    LIST_EACH(link, blocks)
        bytes += event_block_at(link)->bytes.size + JOURNAL_ROW_BYTES;
    return bytes;
}

/* A commit that was reported as failed may have got through, so each row can be written twice. */
static bool write_blocks(struct journal_db *db, const struct commit *commit, struct extent *extent,
                         struct problems *problems)
{
    LIST_EACH(link, &commit->blocks) {
        struct event_span span = event_block_at(link)->span;
        struct text events = buffer_text(&event_block_at(link)->bytes);
        const uint64_t numbers[] = {span.last_seq, span.first_seq, span.earliest_ms, span.latest_ms,
                                    sql_checksum(events)};
        if (!journal_db_run(db, "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)", numbers,
                            COUNT_OF(numbers), events, problems))
            return false;
        if (extent->oldest_ms == UINT64_MAX)
            extent->oldest_ms = span.latest_ms;
    }
    LIST_EACH(link, &commit->rewritten) {
        const struct event_block *block = event_block_at(link);
        struct text events = block->bytes.size ? buffer_text(&block->bytes) : TEXT("");
        const uint64_t numbers[] = {block->span.last_seq, events.size ? sql_checksum(events) : 0};
        if (!journal_db_run(db, "UPDATE runs SET checksum = ?2, events = ?3 WHERE last_seq = ?1",
                            numbers, COUNT_OF(numbers), events, problems))
            return false;
    }
    return true;
}

static bool write_state(struct journal_db *db, const struct commit *commit,
                        struct problems *problems)
{
    if (commit->is_snapshot && !journal_db_run_plain(db, "DELETE FROM state", problems))
        return false;
    struct text rest = commit->state.size ? buffer_text(&commit->state) : TEXT("");
    for (bool is_due = commit->is_snapshot || rest.size; is_due; is_due = rest.size > 0) {
        struct text part = {rest.data, rest.size < STATE_ROW_BYTES ? rest.size : STATE_ROW_BYTES};
        if (!journal_db_run(db, "INSERT INTO state (checksum, records) VALUES (?, ?)",
                            &(uint64_t){sql_checksum(part)}, 1, part, problems))
            return false;
        rest = (struct text){rest.data + part.size, rest.size - part.size};
    }
    return true;
}

static bool write_cursors(struct journal_db *db, const struct cursor_set *cursors,
                          struct problems *problems)
{
    size_t iter = 0;
    for (const struct named_cursor *cursor; (cursor = map_next(&cursors->by_name, &iter));) {
        const char *statement =
            cursor->seq == CURSOR_REMOVED
                ? "DELETE FROM cursors WHERE name = CAST(?2 AS TEXT)"
                : "INSERT OR REPLACE INTO cursors VALUES (CAST(?2 AS TEXT), ?1)";
        if (!journal_db_run(db, statement, &cursor->seq, 1, text_of(cursor->name), problems))
            return false;
    }
    return true;
}

static bool write_uptime(struct journal_db *db, const struct commit *commit,
                         struct problems *problems)
{
    const uint64_t alive[] = {commit->alive_ms, commit->is_last};
    const uint64_t outage[] = {commit->outage.from_ms, commit->outage.to_ms, commit->outage.reason};
    if (commit->alive_ms && !journal_db_run(db, "UPDATE journal SET alive_ms = ?, has_stopped = ?",
                                            alive, COUNT_OF(alive), no_bytes, problems))
        return false;
    return !commit->outage.from_ms ||
           (journal_db_run(db, "INSERT INTO outages VALUES (NULL, ?, ?, ?)", outage,
                           COUNT_OF(outage), no_bytes, problems) &&
            journal_db_run(db, "DELETE FROM outages WHERE id <= last_insert_rowid() - ?",
                           &(uint64_t){OUTAGES_MAX}, 1, no_bytes, problems));
}

/* Gives events their part of what the file has grown by since it was last measured. */
static void count_unmeasured(struct extent *extent, struct file_space space)
{
    struct row_bytes rows = extent->unmeasured;
    if (rows.events && space.used_bytes > extent->measured.used_bytes)
        extent->file_bytes += (space.used_bytes - extent->measured.used_bytes) * rows.events /
                              (rows.events + rows.other);
    extent->unmeasured = (struct row_bytes){0};
}

/* SQLite does not say how many pages a table has, so those of events are followed by what each
 * commit changes. A snapshot fills its pages, so just after one all the others are events'. */
static bool write_and_measure(struct journal_writer *writer, const struct commit *commit,
                              struct extent *extent, struct problems *problems)
{
    struct journal_db *db = &writer->db;
    struct file_space space = {0};
    if (!journal_space_measure(db, &space, problems))
        return false;
    count_unmeasured(extent, space);
    uint64_t other_bytes = commit->state.size + FIXED_BYTES;
    if (commit->is_snapshot)
        writer->extent.file_bytes = extent->file_bytes =
            space.used_bytes > other_bytes ? space.used_bytes - other_bytes : 0;
    if (!journal_space_prune(db, commit->keep, bytes_of(&commit->blocks), extent, &space, problems))
        return false;
    uint64_t used_before = space.used_bytes;
    if (!write_blocks(db, commit, extent, problems) || !journal_space_measure(db, &space, problems))
        return false;
    uint64_t with_blocks = extent->file_bytes + space.used_bytes;
    extent->file_bytes = with_blocks > used_before ? with_blocks - used_before : 0;
    extent->measured = space;
    return journal_space_reserve(db, space, problems);
}

/* The commit's other rows have been written. */
static bool write_events(struct journal_writer *writer, const struct commit *commit,
                         struct extent *extent, struct problems *problems)
{
    extent->unmeasured.other +=
        commit->state.size + JOURNAL_ROW_BYTES + commit->cursors.by_name.count * CURSOR_BYTES;
    struct extent after = *extent;
    after.unmeasured.events += bytes_of(&commit->blocks);
    if (commit->is_snapshot || !list_is_empty(&commit->rewritten) ||
        !journal_space_is_ample(&writer->db, commit->keep, &after))
        return write_and_measure(writer, commit, extent, problems);
    *extent = after;
    return write_blocks(&writer->db, commit, extent, problems);
}

static bool write_rows(struct journal_writer *writer, struct commit *commit,
                       struct problems *problems)
{
    struct journal_db *db = &writer->db;
    struct extent extent = writer->extent;
    commit->is_written =
        journal_db_run_plain(db, "BEGIN IMMEDIATE", problems) &&
        write_state(db, commit, problems) && write_cursors(db, &commit->cursors, problems) &&
        write_uptime(db, commit, problems) && write_events(writer, commit, &extent, problems) &&
        journal_db_run_plain(db, "COMMIT", problems);
    if (!commit->is_written) {
        sqlite3_exec(db->database, "ROLLBACK", NULL, NULL, NULL);
        journal_space_recover(db, commit->keep, bytes_of(&commit->blocks), &writer->extent);
        return false;
    }
    writer->extent = extent;
    if (!list_is_empty(&commit->blocks))
        db->last_seq = event_block_at(commit->blocks.previous)->span.last_seq;
    return true;
}

void journal_writer_commit(struct journal_writer *writer, struct commit *commit)
{
    struct journal_db *db = &writer->db;
    struct problems problems = {0};
    bool is_stored = journal_db_put_back(db, &problems) &&
                     (commit->is_written || write_rows(writer, commit, &problems)) &&
                     journal_db_is_in_place(db, &problems);
    snprintf(commit->failure, sizeof commit->failure, "%s",
             is_stored ? "" : problems_first_error(&problems));
    problems_free(&problems);
    commit->is_erased = is_stored && commit->wants_erase && journal_space_erase(db);
}
