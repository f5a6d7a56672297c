#include "daemon/journal/journal.h"

#include <stdlib.h>

#include "daemon/journal/journal_commit.h"
#include "daemon/journal/journal_gather.h"
#include "daemon/util/clock.h"
#include "lib/engine/state/state_write.h"

/* After this long without a commit, an empty one finds out whether the files are still there. */
static const double idle_seconds = 2;

bool journal_open(struct journal *journal, uv_loop_t *loop, const char *folder,
                  struct buffer *state, struct problems *problems)
{
    struct journal_contents contents = {0};
    *journal = (struct journal){.filling = journal->commits, .oldest_ms = UINT64_MAX};
    if (!journal_db_open(&journal->writer.db, folder, &contents, problems)) {
        journal_db_close(&journal->writer.db);
        journal_contents_free(&contents);
        return false;
    }
    *state = contents.state;
    journal->stored_seq = journal->added_seq = contents.last_seq;
    journal->pruned_seq = journal->writer.extent.pruned_seq = contents.pruned_seq;
    journal->writer.extent.file_bytes = contents.event_bytes; /* at least */
    journal->cursors = contents.cursors;
    journal->times = contents.times;
    journal->reader.path = journal->writer.db.path;
    journal->retention.has_traces = contents.last_seq > 0;
    journal->loop = loop;
    journal_commit_open(journal);
    journal_gather_open(journal);
    journal->read_worker = worker_new(loop);
    list_init(&journal->forgets);
    list_init(&journal->unfiltered_feeds);
    list_init(&journal->woken_feeds);
    return true;
}

bool journal_attach(struct journal *journal, struct engine *engine, struct problems *problems)
{
    struct journal_contents contents = {0};
    bool is_adopted = journal_db_adopt(&journal->writer.db, &contents, problems);
    journal->outages = contents.outages;
    if (!is_adopted)
        return false;
    memcpy(journal->journal_name, contents.name, sizeof contents.name);
    journal_add_outage(journal, contents.last_outage);
    if (contents.is_restored)
        journal_set_cursor(journal, CURSOR_OF_RESTORE, 0);
    journal->engine = engine;
    journal->started = clock_seconds();
    journal->is_urgent = true;
    journal_take_snapshot(journal);
    state_write_into(engine, &journal->filling->state);
    return true;
}

void journal_tick(struct journal *journal)
{
    double now = clock_seconds();
    bool is_idle = !journal->writing && now - journal->started > idle_seconds;
    bool has_expired =
        retention_expires(&journal->retention, journal->oldest_ms, now, clock_unix_ms());
    journal->needs_commit |= is_idle || has_expired || journal->changed_cursors.by_name.count > 0;
    if (!journal->failure && retention_erases(&journal->retention, is_idle, now)) {
        journal_erase(journal);
        if (journal->pruned_seq > journal->snapshot_seq)
            journal_take_snapshot(journal);
    }
}

void journal_set_retention(struct journal *journal, double days, double megabytes)
{
    retention_set(&journal->retention, days, megabytes, clock_unix_ms());
    journal->needs_commit = true;
}

void journal_stop(struct journal *journal)
{
    journal->is_stopping = true;
    journal_take_snapshot(journal);
    journal_commit_begin(journal);
}

void journal_close(struct journal *journal)
{
    journal_gather_close(journal);
    journal_commit_close(journal);
    worker_free(journal->read_worker);
    journal_reader_close(&journal->reader);
    journal_db_close(&journal->writer.db);
    buffer_free(&journal->feed_page.events);
    journal_free_cursors(journal);
    time_index_free(&journal->times);
    free(journal->gaps.items);
    free(journal->outages.items);
}
