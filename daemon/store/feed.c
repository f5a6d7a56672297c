#include "daemon/store/feed.h"

#include <stdlib.h>

#include "daemon/store/reading.h"

struct feed {
    struct link link;
    struct store *store;
    struct filter *filter;
    uint64_t cursor;
    feed_fn *deliver; /* NULL once the feed has been let go of */
    void *context;
    bool is_paused;
    bool is_busy; /* serving, or waiting for the journal: whichever it is goes on afterwards */
    struct reading reading;
};

static void serve(struct feed *feed);

static void hand_over(struct feed *feed, const struct page *page)
{
    feed->cursor = page->next;
    if (feed->deliver && (page->count || page->has_gap || page->is_broken))
        feed->is_paused = !feed->deliver(feed->context, page) || page->is_broken;
}

static void on_read(struct reading *reading)
{
    struct feed *feed = OWNER_OF(reading, struct feed, reading);
    hand_over(feed, &reading->page);
    buffer_free(&reading->page.events);
    feed->is_busy = false;
    serve(feed);
}

static void serve(struct feed *feed)
{
    struct store *store = feed->store;
    if (feed->is_busy)
        return;
    feed->is_busy = true;
    while (feed->deliver && !feed->is_paused && feed->cursor < store->stored_seq) {
        /* The shared page is taken away meanwhile, in case a consumer resumes another feed. */
        struct page page = store->feed_page;
        store->feed_page = (struct page){0};
        page_begin(&page, feed->cursor);
        bool was_in_memory = reading_from_memory(store, &feed->reading.query, &page);
        if (was_in_memory)
            hand_over(feed, &page);
        buffer_free(&store->feed_page.events);
        store->feed_page = page;
        if (!was_in_memory) {
            page_begin(&feed->reading.page, feed->cursor);
            reading_start(&feed->reading, store);
            return;
        }
    }
    feed->is_busy = false;
    if (!feed->deliver) {
        filter_free(feed->filter);
        free(feed);
    }
}

struct feed *feed_new(struct store *store, struct filter *filter, uint64_t after, feed_fn *deliver,
                      void *context)
{
    struct feed *feed = memory_new(1, sizeof *feed);
    *feed = (struct feed){
        .store = store,
        .filter = filter,
        .cursor = after,
        .deliver = deliver,
        .context = context,
        .is_paused = true,
        .reading = {.query = query_for(filter), .done = on_read},
    };
    list_insert(&store->feeds, &feed->link);
    return feed;
}

void feed_free(struct feed *feed)
{
    if (!feed)
        return;
    list_remove(&feed->link);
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
    return feed->cursor;
}

bool feed_is_overtaken(const struct feed *feed)
{
    return feed->is_paused && feed->cursor < feed->store->pruned_seq;
}

void feed_serve_all(struct store *store)
{
    /* Serving one feed may free others, so a marker keeps the place in the list. */
    struct link marker;
    list_insert(store->feeds.next, &marker);
    while (marker.next != &store->feeds) {
        struct feed *feed = OWNER_OF(marker.next, struct feed, link);
        list_move(feed->link.next, &marker);
        serve(feed);
    }
    list_remove(&marker);
}
