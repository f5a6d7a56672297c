#include "daemon/journal/journal_reader.h"

#include "daemon/journal/journal_file.h"
#include "daemon/util/log.h"

enum { SCAN_BYTES = 8 << 20, ROW_COST_BYTES = 256 };

#define BLOCKS                                                                                     \
    "SELECT first_seq, last_seq, earliest_ms, latest_ms, checksum, events FROM runs"               \
    " WHERE last_seq >= ?1"                                                                        \
    " AND last_seq <= ifnull((SELECT min(last_seq) FROM runs WHERE last_seq >= ?2), ?2)"           \
    " ORDER BY last_seq"

void journal_reader_close(struct journal_reader *reader)
{
    sqlite3_close(reader->database);
    reader->database = NULL;
}

static enum scan_result scan_rows(sqlite3_stmt *rows, const struct block_scan *scan)
{
    struct event_block *block = memory_new(1, sizeof *block);
    int status = SQLITE_ROW;
    for (size_t read = 0; read < SCAN_BYTES && (status = sqlite3_step(rows)) == SQLITE_ROW;) {
        event_block_clear(block);
        block->span = (struct event_span){sql_column_natural(rows, 0), sql_column_natural(rows, 1),
                                          sql_column_natural(rows, 2), sql_column_natural(rows, 3)};
        if (block->span.first_seq > scan->last_seq)
            continue;
        struct text events = sql_column_bytes(rows, 5);
        read += events.size + ROW_COST_BYTES;
        bool is_wanted = query_wants(scan->query, block->span);
        if (is_wanted)
            buffer_append_text(&block->bytes, events);
        if (!scan->take(scan->context, block,
                        is_wanted && sql_checksum(events) != sql_column_natural(rows, 4)))
            break;
    }
    event_block_free(block);
    return status == SQLITE_ROW    ? SCAN_STOPPED
           : status == SQLITE_DONE ? SCAN_FINISHED
                                   : SCAN_FAILED;
}

enum scan_result journal_reader_scan(struct journal_reader *reader, const struct block_scan *scan)
{
    struct problems problems = {0};
    if (reader->generation != scan->generation)
        journal_reader_close(reader);
    reader->generation = scan->generation;
    if (!reader->database)
        reader->database = journal_file_open(reader->path, SQLITE_OPEN_READONLY, &problems);
    enum scan_result result = SCAN_FAILED;
    sqlite3_stmt *rows = NULL;
    if (reader->database &&
        sqlite3_prepare_v2(reader->database, scan->query->is_backward ? BLOCKS " DESC" : BLOCKS, -1,
                           &rows, NULL) == SQLITE_OK) {
        sqlite3_bind_int64(rows, 1, (int64_t)scan->first_seq);
        sqlite3_bind_int64(rows, 2, (int64_t)scan->last_seq);
        result = scan_rows(rows, scan);
    }
    if (result == SCAN_FAILED && reader->database)
        sql_fail(reader->database, "cannot read the journal", &problems);
    log_problems(&problems);
    problems_free(&problems);
    sqlite3_finalize(rows);
    return result;
}
