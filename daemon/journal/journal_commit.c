#include "daemon/journal/journal_commit.h"

#include "daemon/util/clock.h"
#include "daemon/util/log.h"
#include "lib/engine/state/state_write.h"

enum {
    RECENT_BYTES_MAX = 4 << 20,
    KEPT_STATE_ROOM_BYTES = 1 << 20,
    SNAPSHOT_AFTER_BYTES = 2 << 20,
    RETRY_MS = 250,
};

static const double hung_seconds = 2;
/* How well the time of a crash is known, if no event came later. */
static const double heartbeat_seconds = 30;

double journal_commit_age(const struct journal *journal, double now)
{
    return journal->writing ? now - journal->started : 0;
}

const char *journal_trouble(const struct journal *journal)
{
    if (!journal->failure && journal_commit_age(journal, clock_seconds()) > hung_seconds)
        return "cannot write the journal: its disk does not answer";
    return journal->failure;
}

void journal_add_outage(struct journal *journal, struct outage outage)
{
    outage.to_ms = clock_unix_ms();
    if (!outage.from_ms || outage.from_ms > outage.to_ms)
        return;
    outages_add(&journal->outages, outage);
    journal->filling->outage = outage;
    journal->needs_commit = true;
}

static void drop_old_blocks(struct journal *journal)
{
    LIST_EACH(link, &journal->recent) {
        struct event_block *block = event_block_at(link);
        if (journal->recent_bytes <= RECENT_BYTES_MAX && block->span.last_seq > journal->pruned_seq)
            return;
        /* Room is used again only where blocks of that size are being made. */
        bool is_useful =
            block->bytes.capacity <= 4 * event_block_at(journal->recent.previous)->bytes.size + 512;
        journal->recent_bytes -= event_block_footprint(block);
        list_remove(link);
        event_block_clear(block);
        if (journal->spare_block || !is_useful)
            event_block_free(block);
        else
            journal->spare_block = block;
    }
}

/* A waiter may add or remove others, so each is taken from the front of a list of its own. */
static void wake_waiters(struct journal *journal)
{
    struct link ready;
    list_init(&ready);
    LIST_EACH(link, &journal->waiters) {
        const struct commit_waiter *waiter = CONTAINER_OF(link, struct commit_waiter, link);
        if (journal->failure ? waiter->hears_of_failure : journal_has(journal, waiter->commit_id))
            list_move(&ready, link);
    }
    while (!list_is_empty(&ready)) {
        struct commit_waiter *waiter = CONTAINER_OF(ready.next, struct commit_waiter, link);
        list_remove(&waiter->link);
        waiter->done(waiter);
    }
}

static void start_writing(struct journal *journal)
{
    journal->writing->keep = journal->retention.keep;
    journal->started = clock_seconds();
    worker_submit(journal->write_worker, &journal->job);
}

static void on_retry(uv_timer_t *timer)
{
    start_writing(CONTAINER_OF(timer, struct journal, retry));
}

/* Even the last commit is tried twice, for the first try may have made room or found the files
 * gone. */
static void note_failure(struct journal *journal)
{
    bool is_first = !journal->failure;
    if (is_first)
        journal->failed_ms = clock_unix_ms();
    if (is_first || strcmp(journal->failure, journal->writing->failure) != 0)
        log_error("%s; refusing steps meanwhile", journal->writing->failure);
    memcpy(journal->failure_text, journal->writing->failure, sizeof journal->failure_text);
    journal->failure = journal->failure_text;
    journal->commit_failures++;
    if (is_first || !journal->is_stopping)
        uv_timer_start(&journal->retry, on_retry, RETRY_MS, 0);
}

/* Recorded changes are replaced by a snapshot once they outweigh it, which keeps both the cost of
 * snapshots and the time to start in proportion. */
static void snapshot_if_due(struct journal *journal, struct commit *commit)
{
    journal->bytes_since_snapshot += commit->state.size;
    commit->is_snapshot |=
        journal->bytes_since_snapshot > SNAPSHOT_AFTER_BYTES + 2 * journal->snapshot_bytes;
    if (!commit->is_snapshot)
        return;
    commit->state.size = 0;
    state_write_snapshot(journal->engine, journal->is_stopping, &commit->state);
    journal->snapshot_bytes = commit->state.size;
    journal->snapshot_seq = journal->added_seq;
    journal->bytes_since_snapshot = 0;
}

static bool has_work(const struct journal *journal)
{
    return !journal->writing && journal->engine &&
           (commit_has_news(journal->filling) || journal->needs_commit);
}

void journal_commit_begin(struct journal *journal)
{
    if (!has_work(journal))
        return;
    struct commit *commit = journal->writing = journal->filling;
    snapshot_if_due(journal, commit);
    commit->cursors = journal->changed_cursors;
    journal->changed_cursors = (struct cursor_set){0};
    commit->is_last = journal->is_stopping;
    if (commit->is_last || clock_seconds() >= journal->next_heartbeat) {
        commit->alive_ms = clock_unix_ms();
        journal->next_heartbeat = clock_seconds() + heartbeat_seconds;
    }
    uv_timer_stop(&journal->deadline);
    journal->needs_commit = journal->is_urgent = false;
    journal->filling = &journal->commits[commit == journal->commits];
    journal->writing_bytes = journal->filling_bytes + commit->state.size;
    journal->filling_bytes = 0;
    state_write_into(journal->engine, &journal->filling->state);
    start_writing(journal);
}

static void write_commit(struct job *job)
{
    struct journal *journal = CONTAINER_OF(job, struct journal, job);
    journal_writer_commit(&journal->writer, journal->writing);
}

/* A commit that failed may still have pruned. */
static void note_extent(struct journal *journal)
{
    const struct journal_writer *writer = &journal->writer;
    if (writer->extent.pruned_seq > journal->pruned_seq) {
        journal->pruned_seq = writer->extent.pruned_seq;
        journal->retention.has_traces = true;
        time_index_prune(&journal->times, journal->pruned_seq);
    }
    journal->oldest_ms = writer->extent.oldest_ms;
    journal->needs_commit |= writer->extent.has_excess && !journal->is_stopping;
    journal->file_generation = writer->db.generation;
    journal->has_leftovers = writer->db.has_leftovers;
}

static void clear_commit(struct commit *commit)
{
    event_block_free_all(&commit->blocks);
    event_block_free_all(&commit->rewritten);
    cursor_set_free(&commit->cursors);
    if (commit->state.capacity > KEPT_STATE_ROOM_BYTES)
        buffer_free(&commit->state);
    *commit = (struct commit){.state = {commit->state.data, 0, commit->state.capacity}};
    list_init(&commit->blocks);
    list_init(&commit->rewritten);
}

static void note_success(struct journal *journal, struct commit *commit)
{
    if (journal->failure) {
        log_info("the journal can be written again");
        journal_add_outage(
            journal, (struct outage){.from_ms = journal->failed_ms, .reason = OUTAGE_STORAGE});
    }
    if (commit_has_news(commit))
        histogram_add(&journal->commit_seconds, clock_seconds() - journal->started);
    journal->failure = NULL;
    journal->writing = NULL;
    journal->writing_bytes = 0;
    journal->stored_commit_id++;
    journal->erasures += commit->is_erased;
    /* Changes of state that are as old as a pruned event name the same people. */
    if (commit->is_erased && journal->pruned_seq <= journal->snapshot_seq)
        journal->retention.has_traces = false;
    LIST_EACH(link, &commit->blocks) {
        list_move(&journal->recent, link);
        journal->recent_bytes += event_block_footprint(event_block_at(link));
        journal->stored_seq = event_block_at(link)->span.last_seq;
        time_index_add(&journal->times, event_block_at(link)->span);
    }
    clear_commit(commit);
}

static void write_checkpoint(struct job *job)
{
    journal_space_checkpoint(&CONTAINER_OF(job, struct journal, checkpoint)->writer.db);
}

static void on_checkpoint_written(struct job *job)
{
    CONTAINER_OF(job, struct journal, checkpoint)->is_checkpointing = false;
}

/* A checkpoint is a job of its own, behind any urgent commit, so that neither waits for it. */
static void begin_next_jobs(struct journal *journal)
{
    bool wants_checkpoint = !journal->failure && !journal->is_checkpointing &&
                            journal_space_wants_checkpoint(&journal->writer.db);
    if (journal->is_urgent || journal->is_stopping)
        journal_commit_begin(journal);
    if (wants_checkpoint) {
        journal->is_checkpointing = true;
        worker_submit(journal->write_worker, &journal->checkpoint);
    }
}

static void on_written(struct job *job)
{
    struct journal *journal = CONTAINER_OF(job, struct journal, job);
    struct link *newest = journal->recent.previous;
    note_extent(journal);
    if (journal->writing->failure[0])
        note_failure(journal);
    else
        note_success(journal, journal->writing);
    begin_next_jobs(journal);
    if (journal->serve_feeds && newest->next != &journal->recent)
        journal->serve_feeds(journal, newest->next);
    wake_waiters(journal);
    drop_old_blocks(journal);
}

void journal_commit_open(struct journal *journal)
{
    journal->write_worker = worker_new(journal->loop);
    journal->job = (struct job){.run = write_commit, .done = on_written};
    journal->checkpoint = (struct job){.run = write_checkpoint, .done = on_checkpoint_written};
    uv_timer_init(journal->loop, &journal->retry);
    for (size_t i = 0; i < COUNT_OF(journal->commits); i++) {
        list_init(&journal->commits[i].blocks);
        list_init(&journal->commits[i].rewritten);
    }
    list_init(&journal->recent);
    list_init(&journal->waiters);
}

void journal_commit_close(struct journal *journal)
{
    uv_close((uv_handle_t *)&journal->retry, NULL);
    worker_free(journal->write_worker);
    for (size_t i = 0; i < COUNT_OF(journal->commits); i++) {
        clear_commit(&journal->commits[i]);
        buffer_free(&journal->commits[i].state);
    }
    event_block_free_all(&journal->recent);
}
