#include "daemon/journal/journal_load.h"

#include <stdlib.h>

#include "daemon/journal/journal_file.h"

struct contents_reader {
    struct journal_contents *contents;
    size_t headings, state_rows;
    const char *damage;
};

static void take_pruned_seq(void *context, sqlite3_stmt *row)
{
    struct contents_reader *reader = context;
    reader->headings++;
    reader->contents->last_seq = reader->contents->pruned_seq = sql_column_natural(row, 0);
}

static void take_block(void *context, sqlite3_stmt *row)
{
    struct contents_reader *reader = context;
    struct event_span span = {sql_column_natural(row, 0), sql_column_natural(row, 1),
                              sql_column_natural(row, 2), sql_column_natural(row, 3)};
    if (span.first_seq != reader->contents->last_seq + 1 || span.last_seq < span.first_seq)
        reader->damage = "rows of events are missing or altered";
    reader->contents->last_seq = span.last_seq;
    reader->contents->event_bytes += sql_column_natural(row, 4);
    time_index_add(&reader->contents->times, span);
}

/* Rows are numbered from 1 without holes. */
static void take_state(void *context, sqlite3_stmt *row)
{
    struct contents_reader *reader = context;
    struct text records = sql_column_bytes(row, 2);
    if (sql_column_natural(row, 0) != ++reader->state_rows ||
        sql_column_natural(row, 1) != sql_checksum(records))
        reader->damage = "rows of its state are missing or altered";
    buffer_append_text(&reader->contents->state, records);
}

static void take_cursor(void *context, sqlite3_stmt *row)
{
    struct text name = sql_column_bytes(row, 0);
    if (name.size && !memchr(name.data, 0, name.size))
        cursor_set_put(context, name, sql_column_natural(row, 1));
}

bool journal_contents_check(sqlite3 *database, struct journal_contents *contents,
                            struct problems *problems)
{
    struct contents_reader reader = {.contents = contents};
    if (!journal_file_is_sound(database, problems) ||
        !sql_each_row(database, "SELECT pruned_seq FROM journal", take_pruned_seq, &reader,
                      problems) ||
        !sql_each_row(database,
                      "SELECT first_seq, last_seq, earliest_ms, latest_ms, length(events) FROM runs"
                      " ORDER BY last_seq",
                      take_block, &reader, problems) ||
        !sql_each_row(database, "SELECT id, checksum, records FROM state ORDER BY id", take_state,
                      &reader, problems) ||
        !sql_each_row(database, "SELECT name, seq FROM cursors", take_cursor, &contents->cursors,
                      problems))
        return false;
    if (reader.headings != 1)
        reader.damage = "its name is missing";
    if (reader.state_rows == 0 && contents->last_seq > 0)
        reader.damage = "its state is missing";
    return !reader.damage ||
           problems_error(problems, (struct place){0}, "the journal is damaged: %s", reader.damage);
}

static void take_heading(void *context, sqlite3_stmt *row)
{
    struct journal_contents *contents = context;
    struct text name = sql_column_bytes(row, 0);
    snprintf(contents->name, sizeof contents->name, "%.*s", TEXT_ARGS(name));
    contents->is_restored = sql_column_natural(row, 4) != 0;
    struct outage *outage = &contents->last_outage;
    outage->from_ms = sql_column_natural(row, 1);
    outage->reason = sql_column_natural(row, 2) ? OUTAGE_STOPPED : OUTAGE_CRASHED;
    if (outage->from_ms && outage->reason == OUTAGE_CRASHED &&
        sql_column_natural(row, 3) > outage->from_ms)
        outage->from_ms = sql_column_natural(row, 3);
}

static void take_outage(void *outages, sqlite3_stmt *row)
{
    if (sql_column_natural(row, 2) <= OUTAGE_STORAGE)
        outages_add(outages, (struct outage){sql_column_natural(row, 0), sql_column_natural(row, 1),
                                             (enum outage_reason)sql_column_natural(row, 2)});
}

bool journal_contents_finish(sqlite3 *database, struct journal_contents *contents,
                             struct problems *problems)
{
    return sql_each_row(database,
                        "SELECT name, alive_ms, has_stopped,"
                        " (SELECT latest_ms FROM runs ORDER BY last_seq DESC LIMIT 1),"
                        " EXISTS (SELECT * FROM cursors WHERE name = '" CURSOR_OF_RESTORE "')"
                        " FROM journal",
                        take_heading, contents, problems) &&
           sql_each_row(database, "SELECT from_ms, to_ms, reason FROM outages ORDER BY id",
                        take_outage, &contents->outages, problems);
}

void journal_contents_free(struct journal_contents *contents)
{
    time_index_free(&contents->times);
    buffer_free(&contents->state);
    cursor_set_free(&contents->cursors);
    free(contents->outages.items);
    *contents = (struct journal_contents){0};
}
