#include "daemon/store/store.h"

#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "daemon/store/feed.h"
#include "lib/engine/persist.h"
#include "proto/event.h"

enum {
    RECENT_BYTES_MAX = 4 << 20,
    BACKED_UP_BYTES = 4 << 20,
    KEPT_STATE_ROOM_BYTES = 1 << 20,
    SNAPSHOT_AFTER_BYTES = 2 << 20,
    RETRY_MS = 250,
    GATHER_MS = 2,
};

static struct run *run_at(struct link *link)
{
    return OWNER_OF(link, struct run, link);
}

static struct run *start_run(struct store *store, uint64_t seq, uint64_t at_ms)
{
    struct run *run = store->spare_run ? store->spare_run : memory_new(1, sizeof *run);
    store->spare_run = NULL;
    run->first_seq = seq;
    run->earliest_ms = run->latest_ms = at_ms;
    list_insert(&store->filling->runs, &run->link);
    return run;
}

void store_add(struct store *store, const struct event *event, uint64_t at_ms)
{
    struct link *runs = &store->filling->runs;
    bool has_room = !list_is_empty(runs) && run_at(runs->previous)->bytes.size < RUN_BYTES - 1024;
    struct run *run = has_room ? run_at(runs->previous) : start_run(store, event->seq, at_ms);
    run->last_seq = event->seq;
    run->earliest_ms = at_ms < run->earliest_ms ? at_ms : run->earliest_ms;
    run->latest_ms = at_ms > run->latest_ms ? at_ms : run->latest_ms;
    size_t before = run->bytes.size;
    event_pack(&run->bytes, event, at_ms);
    store->filling_bytes += run->bytes.size - before;
}

static bool has_news(const struct store *store)
{
    const struct commit *commit = store->filling;
    return !list_is_empty(&commit->runs) || commit->state.size > 0 || commit->is_snapshot;
}

uint64_t store_ticket(const struct store *store)
{
    return store->stored_ticket + (store->writing != NULL) + has_news(store);
}

void store_wait(struct store *store, struct waiter *waiter)
{
    list_move(&store->waiters, &waiter->link);
}

bool store_is_backed_up(const struct store *store)
{
    return store->filling_bytes + store->filling->state.size > BACKED_UP_BYTES;
}

static size_t footprint(const struct run *run)
{
    return sizeof *run + run->bytes.capacity + run_count(run) * sizeof *run->heads;
}

static void forget_old_runs(struct store *store)
{
    LIST_EACH(link, &store->recent) {
        struct run *run = run_at(link);
        if (store->recent_bytes <= RECENT_BYTES_MAX && run->last_seq > store->pruned_seq)
            return;
        /* Room is used again only where runs of that size are being made. */
        bool is_useful =
            run->bytes.capacity <= 4 * run_at(store->recent.previous)->bytes.size + 512;
        store->recent_bytes -= footprint(run);
        list_remove(link);
        run_clear(run);
        if (store->spare_run || !is_useful)
            run_free(run);
        else
            store->spare_run = run;
    }
}

/* A waiter may add or remove others, so each is taken from the front of a list of its own. */
static void wake_waiters(struct store *store)
{
    struct link ready;
    list_init(&ready);
    LIST_EACH(link, &store->waiters)
        if (store_has(store, OWNER_OF(link, struct waiter, link)->ticket))
            list_move(&ready, link);
    while (!list_is_empty(&ready)) {
        struct waiter *waiter = OWNER_OF(ready.next, struct waiter, link);
        list_remove(&waiter->link);
        waiter->done(waiter);
    }
}

static void start_writing(struct store *store)
{
    store->started = clock_seconds();
    worker_submit(store->writer, &store->job);
}

static void on_retry(uv_timer_t *timer)
{
    start_writing(OWNER_OF(timer, struct store, retry));
}

static void note_failure(struct store *store)
{
    if (!store->failure)
        log_error("%s; refusing steps until it can be", store->writing->failure);
    memcpy(store->failure_text, store->writing->failure, sizeof store->failure_text);
    store->failure = store->failure_text;
    store->commit_failures++;
    if (!store->is_stopping)
        uv_timer_start(&store->retry, on_retry, RETRY_MS, 0);
}

/* Recorded changes are replaced by a snapshot once they outweigh it, which keeps both the cost of
 * snapshots and the time to start in proportion. */
static void snapshot_if_due(struct store *store, struct commit *commit)
{
    store->bytes_since_snapshot += commit->state.size;
    commit->is_snapshot |=
        store->bytes_since_snapshot > SNAPSHOT_AFTER_BYTES + 2 * store->snapshot_bytes;
    if (!commit->is_snapshot)
        return;
    commit->state.size = 0;
    persist_snapshot(store->engine, store->is_stopping, &commit->state);
    store->snapshot_bytes = commit->state.size;
    store->bytes_since_snapshot = 0;
}

static void flush(struct store *store)
{
    if (store->writing || !store->engine || !(has_news(store) || store->has_chores))
        return;
    struct commit *commit = store->writing = store->filling;
    snapshot_if_due(store, commit);
    commit->cursors.has_changed = store->cursors.has_changed;
    for (size_t i = 0; store->cursors.has_changed && i < store->cursors.list.count; i++)
        cursor_put(&commit->cursors, store->cursors.list.items[i].name,
                   store->cursors.list.items[i].seq);
    uint64_t now_ms = clock_unix_ms();
    commit->keep_bytes = store->keep_bytes;
    commit->keep_from_ms = now_ms > store->keep_ms ? now_ms - store->keep_ms : 0;
    store->cursors.has_changed = store->has_chores = false;
    store->filling = &store->commits[commit == store->commits];
    store->filling_bytes = 0;
    persist_into(store->engine, &store->filling->state);
    start_writing(store);
}

static void write_commit(struct job *job)
{
    struct store *store = OWNER_OF(job, struct store, job);
    journal_commit(store->journal, store->writing);
}

static void on_written(struct job *job)
{
    struct store *store = OWNER_OF(job, struct store, job);
    struct commit *commit = store->writing;
    if (commit->failure[0]) {
        note_failure(store);
        return;
    }
    if (store->failure)
        log_info("the journal can be written again");
    histogram_add(&store->commit_seconds, clock_seconds() - store->started);
    store->failure = NULL;
    store->writing = NULL;
    store->stored_ticket++;
    if (commit->pruned_seq > store->pruned_seq)
        store->pruned_seq = commit->pruned_seq;
    store->oldest_ms = commit->oldest_ms;
    store->has_chores |= commit->has_excess && !store->is_stopping;
    LIST_EACH(link, &commit->runs) {
        list_move(&store->recent, link);
        store->recent_bytes += footprint(run_at(link));
        store->stored_seq = run_at(link)->last_seq;
    }
    if (commit->state.capacity > KEPT_STATE_ROOM_BYTES)
        buffer_free(&commit->state);
    commit->state.size = 0;
    cursor_set_free(&commit->cursors);
    commit->is_snapshot = false;

    flush(store);
    feed_serve_all(store);
    wake_waiters(store);
    forget_old_runs(store);
}

static void keep_polling(uv_idle_t *handle)
{
    (void)handle;
}

/* A commit costs as much as thousands of positions. So while each turn of the loop brings more to
 * store, it takes another turn first, without sleeping, for a millisecond or two at most. */
static void before_poll(uv_prepare_t *handle)
{
    struct store *store = OWNER_OF(handle, struct store, before_poll);
    if (store->gathered_bytes == 0)
        store->gathering_since_ms = uv_now(handle->loop);
    if (!store->writing && store->filling_bytes > store->gathered_bytes &&
        uv_now(handle->loop) - store->gathering_since_ms < GATHER_MS) {
        store->gathered_bytes = store->filling_bytes;
        uv_idle_start(&store->gathering, keep_polling);
        return;
    }
    uv_idle_stop(&store->gathering);
    store->gathered_bytes = 0;
    flush(store);
}

void store_tick(struct store *store)
{
    store->has_chores |=
        store->cursors.has_changed ||
        (store->oldest_ms != UINT64_MAX && store->oldest_ms + store->keep_ms < clock_unix_ms());
}

void store_set_retention(struct store *store, double days, double megabytes)
{
    store->keep_ms = (uint64_t)(days * 86400e3);
    store->keep_bytes = (uint64_t)(megabytes * (1 << 20));
    store->has_chores = true;
}

uint64_t store_cursor(struct store *store, const char *name, uint64_t initial)
{
    const struct cursor *cursor = cursor_find(&store->cursors, name);
    if (!cursor)
        cursor_put(&store->cursors, name, initial);
    return cursor ? cursor->seq : initial;
}

void store_set_cursor(struct store *store, const char *name, uint64_t seq)
{
    cursor_put(&store->cursors, name, seq);
}

bool store_open(struct store *store, uv_loop_t *loop, const char *folder, struct buffer *state,
                struct problems *problems)
{
    struct journal_contents contents = {0};
    *store = (struct store){.journal = journal_open(folder, &contents, problems)};
    *state = contents.state;
    store->cursors = contents.cursors;
    if (!store->journal) {
        cursor_set_free(&store->cursors);
        return false;
    }
    memcpy(store->journal_name, contents.name, sizeof contents.name);
    store->stored_seq = contents.last_seq;
    store->pruned_seq = contents.pruned_seq;
    store->oldest_ms = UINT64_MAX;
    store->writer = worker_new(loop);
    store->reader = worker_new(loop);
    store->job = (struct job){.run = write_commit, .done = on_written};
    store->filling = store->commits;
    list_init(&store->commits[0].runs);
    list_init(&store->commits[1].runs);
    list_init(&store->recent);
    list_init(&store->feeds);
    list_init(&store->waiters);
    uv_timer_init(loop, &store->retry);
    uv_idle_init(loop, &store->gathering);
    uv_prepare_init(loop, &store->before_poll);
    uv_prepare_start(&store->before_poll, before_poll);
    uv_unref((uv_handle_t *)&store->before_poll);
    return true;
}

void store_attach(struct store *store, struct engine *engine)
{
    store->engine = engine;
    store->filling->is_snapshot = true;
    persist_into(engine, &store->filling->state);
}

void store_stop(struct store *store)
{
    store->is_stopping = true;
    store->filling->is_snapshot = true;
    flush(store);
}

static void free_runs(struct link *runs)
{
    LIST_EACH(link, runs)
        run_free(run_at(link));
}

void store_close(struct store *store)
{
    uv_close((uv_handle_t *)&store->retry, NULL);
    uv_close((uv_handle_t *)&store->gathering, NULL);
    uv_close((uv_handle_t *)&store->before_poll, NULL);
    worker_free(store->writer);
    worker_free(store->reader);
    journal_close(store->journal);
    for (size_t i = 0; i < COUNT_OF(store->commits); i++) {
        free_runs(&store->commits[i].runs);
        buffer_free(&store->commits[i].state);
        cursor_set_free(&store->commits[i].cursors);
    }
    free_runs(&store->recent);
    run_free(store->spare_run);
    buffer_free(&store->feed_page.events);
    cursor_set_free(&store->cursors);
}
