/* A page of events: what one reply or one push carries. */
#ifndef DAEMON_JOURNAL_EVENT_PAGE_H
#define DAEMON_JOURNAL_EVENT_PAGE_H

#include "daemon/journal/event_block.h"
#include "daemon/journal/event_filter.h"

/* What to put on a page. */
struct query {
    const struct filter *filter;
    uint64_t since_ms, until_ms; /* both inclusive */
    size_t count_max;
    /* A page holds at least one event, and past that no more than this many bytes, as `weigh`
     * counts them or, without it, as msgpack. `weigh` may be called on any thread. */
    size_t bytes_max;
    size_t (*weigh)(struct text event);
    /* If not NULL, a further test of each event as the filter shows it, on any thread. */
    bool (*accepts)(const void *context, struct text event);
    const void *context;
    bool is_backward; /* newest first, from the event before the page's cursor */
};

struct event_page {
    struct buffer events; /* msgpack maps, one after another */
    size_t count, weight;
    uint64_t start, next; /* the cursor that it began at, and the last seq examined */
    /* Events up to `gap_end` are pruned or damaged, and were skipped before the first one here. */
    bool has_gap;
    uint64_t gap_end;
    bool ends_at_gap; /* the next page will have one */
    bool is_broken;   /* the journal could not be read past `next` */
};

/* A query for every event that passes the filter, a block's worth at a time. */
struct query query_for(const struct filter *filter);

/* Empties the page, to go on after `after`. */
void event_page_begin(struct event_page *page, uint64_t after);

/* Notes that the events after `page->next`, up to `seq`, are lost. A gap comes only at the start of
 * a page, so that a reader's cursor shows where it is: if the page has got further, it ends
 * instead, and this returns false. */
bool event_page_skip_to(struct event_page *page, uint64_t seq);

/* Whether the query could want any of these events, going by their times alone. */
static inline bool query_wants(const struct query *query, struct event_span span)
{
    return span.latest_ms >= query->since_ms && span.earliest_ms <= query->until_ms;
}

/* Adds the block's events past `page->next`. Returns false if the page is full before their end.
 * The block needs its bytes only if query_wants() it. */
bool event_page_add_block(struct event_page *page, const struct query *query,
                          struct event_block *block);

#endif
