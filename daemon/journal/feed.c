#include "daemon/journal/feed.h"

#include <stdlib.h>

#include "daemon/journal/read_job.h"

struct feed {
    struct link
        link; /* among the journal's `unfiltered_feeds` while it is idle, or `woken_feeds` */
    struct filter_entry entry;
    struct journal *journal;
    struct filter *filter;
    uint64_t cursor;
    feed_fn *deliver; /* NULL once the feed has been let go of */
    void *context;
    bool is_paused;
    bool is_idle; /* it has had every stored event that it wants, so `cursor` may be behind */
    bool is_busy; /* serving, or waiting for the journal: whichever it is goes on afterwards */
    struct read_job read_job;
};

static void serve(struct feed *feed);

static void deliver_page(struct feed *feed, const struct event_page *page)
{
    feed->cursor = page->next;
    if (feed->deliver && (page->count || page->has_gap || page->ends_at_gap || page->is_broken))
        feed->is_paused = !feed->deliver(feed->context, page) || page->is_broken;
}

static void on_read(struct read_job *read_job)
{
    struct feed *feed = CONTAINER_OF(read_job, struct feed, read_job);
    deliver_page(feed, &read_job->page);
    buffer_free(&read_job->page.events);
    feed->is_busy = false;
    serve(feed);
}

static void serve(struct feed *feed)
{
    struct journal *journal = feed->journal;
    if (feed->is_busy)
        return;
    feed->cursor = feed_cursor(feed);
    feed->is_idle = false;
    feed->is_busy = true;
    list_remove(&feed->link);
    while (feed->deliver && !feed->is_paused && feed->cursor < journal->stored_seq) {
        /* The shared page is taken away meanwhile, in case a consumer resumes another feed. */
        struct event_page page = journal->feed_page;
        journal->feed_page = (struct event_page){0};
        event_page_begin(&page, feed->cursor);
        bool was_in_memory = read_job_from_memory(journal, &feed->read_job.query, &page);
        if (was_in_memory)
            deliver_page(feed, &page);
        buffer_free(&journal->feed_page.events);
        journal->feed_page = page;
        if (!was_in_memory) {
            event_page_begin(&feed->read_job.page, feed->cursor);
            read_job_start(&feed->read_job, journal);
            return;
        }
    }
    feed->is_busy = false;
    if (!feed->deliver) {
        filter_free(feed->filter);
        free(feed);
    } else if (!feed->is_paused) {
        feed->is_idle = true;
        if (filter_passes_all(feed->filter))
            list_insert(&journal->unfiltered_feeds, &feed->link);
    }
}

/* `seq` is the first new event that the feed wants. */
static void wake(struct feed *feed, uint64_t seq)
{
    if (!feed->is_idle)
        return;
    feed->is_idle = false;
    feed->cursor = feed->cursor < seq ? seq - 1 : feed->cursor;
    list_move(&feed->journal->woken_feeds, &feed->link);
}

static void on_match(void *seq, struct filter_entry *entry)
{
    wake(CONTAINER_OF(entry, struct feed, entry), *(uint64_t *)seq);
}

static void serve_new_blocks(struct journal *journal, struct link *first)
{
    LIST_EACH(link, &journal->unfiltered_feeds)
        wake(CONTAINER_OF(link, struct feed, link), event_block_at(first)->span.first_seq);
    for (struct link *link = first;
         link != &journal->recent && !filter_index_is_empty(&journal->filtered_feeds);
         link = link->next) {
        struct event_block *block = event_block_at(link);
        const struct event_head *head = event_block_heads(block);
        for (uint64_t seq = block->span.first_seq; seq <= block->span.last_seq; seq++)
            filter_index_find(&journal->filtered_feeds, head++, on_match, &seq);
    }
    /* Serving one feed may free others, so each is taken from the front. */
    while (!list_is_empty(&journal->woken_feeds))
        serve(CONTAINER_OF(journal->woken_feeds.next, struct feed, link));
}

struct feed *feed_new(struct journal *journal, struct filter *filter, uint64_t after,
                      feed_fn *deliver, void *context)
{
    struct feed *feed = memory_new(1, sizeof *feed);
    *feed = (struct feed){
        .journal = journal,
        .filter = filter,
        .cursor = after,
        .deliver = deliver,
        .context = context,
        .is_paused = true,
        .read_job = {.query = query_for(filter), .done = on_read},
    };
    list_init(&feed->link);
    if (!filter_passes_all(filter))
        filter_index_add(&journal->filtered_feeds, &feed->entry, filter);
    journal->serve_feeds = serve_new_blocks;
    return feed;
}

void feed_free(struct feed *feed)
{
    if (!feed)
        return;
    filter_index_remove(&feed->journal->filtered_feeds, &feed->entry);
    feed->deliver = NULL;
    serve(feed);
}

void feed_resume(struct feed *feed)
{
    feed->is_paused = false;
    serve(feed);
}

uint64_t feed_cursor(const struct feed *feed)
{
    uint64_t stored_seq = feed->journal->stored_seq;
    return feed->is_idle && feed->cursor < stored_seq ? stored_seq : feed->cursor;
}

bool feed_is_overtaken(const struct feed *feed)
{
    return feed->is_paused && feed->cursor < feed->journal->pruned_seq;
}
