#include "daemon/journal/forget.h"

#include <stdlib.h>

#include "daemon/journal/event_anonymise.h"
#include "daemon/util/clock.h"

enum { REWRITE_BYTES = 256 << 10, ERASE_RETRY_MS = 100 };

/* A backup keeps the log from being emptied for as long as it reads. */
static const double erase_seconds = 60;

enum stage { STAGE_QUEUED, STAGE_STORING, STAGE_REWRITING, STAGE_ERASING };

struct forget {
    struct link link; /* they go one at a time, or two could rewrite the same block */
    struct journal *journal;
    struct forget_request *request;
    struct event_renaming renaming;
    enum stage stage;
    uv_timer_t timer;
    struct commit_waiter waiter;
    uint64_t erasures;
    double erase_deadline;

    /* The reader's, during a search. */
    struct job job;
    unsigned generation;
    uint64_t searched_seq;
    struct link rewritten;
    size_t rewritten_bytes;
    enum scan_result result;
};

static void proceed(struct forget *forget);

static void on_timer(uv_timer_t *timer)
{
    proceed(CONTAINER_OF(timer, struct forget, timer));
}

static void on_closed(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct forget, timer));
}

static void finish(struct forget *forget, const char *failure)
{
    struct link *queue = &forget->journal->forgets;
    list_remove(&forget->link);
    if (!list_is_empty(queue))
        uv_timer_start(&CONTAINER_OF(queue->next, struct forget, link)->timer, on_timer, 0, 0);
    event_block_free_all(&forget->rewritten);
    uv_close((uv_handle_t *)&forget->timer, on_closed);
    forget->request->failure = failure;
    forget->request->done(forget->request);
}

static bool take_block(void *context, struct event_block *block, bool is_damaged)
{
    struct forget *forget = context;
    forget->searched_seq = block->span.last_seq;
    if (is_damaged ? event_anonymise_may_apply(&forget->renaming, buffer_text(&block->bytes))
                   : event_anonymise_in_block(&forget->renaming, block)) {
        struct event_block *copy = memory_new(1, sizeof *copy);
        copy->span = block->span;
        if (!is_damaged)
            buffer_append_text(&copy->bytes, buffer_text(&block->bytes));
        list_insert(&forget->rewritten, &copy->link);
        forget->rewritten_bytes += block->bytes.size + 1024;
    }
    return forget->rewritten_bytes < REWRITE_BYTES;
}

static void search(struct job *job)
{
    struct forget *forget = CONTAINER_OF(job, struct forget, job);
    struct query every_block = query_for(NULL);
    forget->rewritten_bytes = 0;
    forget->result = journal_reader_scan(
        &forget->journal->reader,
        &(struct block_scan){forget->generation, forget->searched_seq + 1,
                             forget->renaming.last_seq, &every_block, take_block, forget});
}

static void wait_for_commit(struct forget *forget)
{
    forget->waiter.commit_id = journal_commit_id(forget->journal);
    if (journal_has(forget->journal, forget->waiter.commit_id))
        uv_timer_start(&forget->timer, on_timer, 0, 0);
    else
        journal_wait(forget->journal, &forget->waiter);
}

static void on_searched(struct job *job)
{
    struct forget *forget = CONTAINER_OF(job, struct forget, job);
    if (forget->result == SCAN_FAILED) {
        finish(forget, "the journal cannot be read");
    } else if (forget->journal->is_stopping || forget->journal->failure ||
               list_is_empty(&forget->rewritten)) {
        proceed(forget);
    } else {
        forget->request->has_matched = true;
        /* One more search follows, and so waits for every read that began before the commit. */
        forget->result = SCAN_STOPPED;
        journal_rewrite(forget->journal, &forget->rewritten);
        wait_for_commit(forget);
    }
}

static void on_stored(struct commit_waiter *waiter)
{
    struct forget *forget = CONTAINER_OF(waiter, struct forget, waiter);
    bool must_retry =
        forget->stage == STAGE_ERASING && forget->journal->erasures == forget->erasures;
    uv_timer_start(&forget->timer, on_timer, must_retry ? ERASE_RETRY_MS : 0, 0);
}

static void rename_recent(struct forget *forget)
{
    struct journal *journal = forget->journal;
    LIST_EACH(link, &journal->recent) {
        journal->recent_bytes -= event_block_footprint(event_block_at(link));
        forget->request->has_matched |=
            event_anonymise_in_block(&forget->renaming, event_block_at(link));
        journal->recent_bytes += event_block_footprint(event_block_at(link));
    }
}

static void erase(struct forget *forget)
{
    struct journal *journal = forget->journal;
    if (forget->stage != STAGE_ERASING) {
        forget->stage = STAGE_ERASING;
        forget->erase_deadline = clock_seconds() + erase_seconds;
        if (forget->request->before_erasing) {
            forget->request->before_erasing(forget->request);
            journal_take_snapshot(journal);
        }
    } else if (journal->erasures > forget->erasures) {
        finish(forget, journal->has_leftovers ? "the journal has yet to be compacted; restart the "
                                                "daemon with room for a copy of it"
                                              : NULL);
        return;
    } else if (clock_seconds() > forget->erase_deadline) {
        finish(forget, "another program is reading the journal, so its log cannot be emptied");
        return;
    }
    forget->erasures = journal->erasures;
    journal_erase(journal);
    wait_for_commit(forget);
}

static void proceed(struct forget *forget)
{
    struct journal *journal = forget->journal;
    if (journal->is_stopping || journal->failure) {
        finish(forget, journal->failure ? journal->failure : "the daemon is stopping");
    } else if (forget->stage == STAGE_QUEUED) {
        forget->stage = STAGE_STORING;
        journal_take_snapshot(journal);
        wait_for_commit(forget);
    } else if (forget->stage == STAGE_STORING || forget->result == SCAN_STOPPED) {
        if (forget->stage == STAGE_STORING)
            rename_recent(forget);
        forget->stage = STAGE_REWRITING;
        forget->generation = journal->file_generation;
        worker_submit(journal->read_worker, &forget->job);
    } else {
        erase(forget);
    }
}

void journal_forget(struct journal *journal, struct forget_request *request)
{
    struct forget *forget = memory_new(1, sizeof *forget);
    *forget = (struct forget){
        .journal = journal,
        .request = request,
        .renaming = {text_of(request->world), request->names, journal->added_seq},
        .waiter = {.done = on_stored, .hears_of_failure = true},
        .job = {.run = search, .done = on_searched},
    };
    list_init(&forget->waiter.link);
    list_init(&forget->rewritten);
    uv_timer_init(journal->loop, &forget->timer);
    if (list_is_empty(&journal->forgets))
        uv_timer_start(&forget->timer, on_timer, 0, 0);
    list_insert(&journal->forgets, &forget->link);
}

bool journal_forget_in_copy(const struct journal *journal, struct buffer *events, size_t start)
{
    bool is_changed = false;
    LIST_EACH(link, &journal->forgets)
        is_changed |= event_anonymise_in_buffer(&CONTAINER_OF(link, struct forget, link)->renaming,
                                                events, start);
    return is_changed;
}
