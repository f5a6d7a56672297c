/* A page of events: what one reply or one push carries. */
#ifndef DAEMON_STORE_PAGE_H
#define DAEMON_STORE_PAGE_H

#include "daemon/store/filter.h"

/* What to put on a page. */
struct query {
    const struct filter *filter;
    uint64_t since_ms, until_ms; /* both inclusive */
    size_t count_max;
    /* A page holds at least one event, and past that no more than this many bytes, as `weigh`
     * counts them or, without it, as msgpack. `weigh` may be called on any thread. */
    size_t bytes_max;
    size_t (*weigh)(struct text event);
};

struct page {
    struct buffer events; /* msgpack maps, one after another */
    size_t count, weight;
    uint64_t next;    /* the last seq examined */
    bool has_gap;     /* events before the first one examined are no longer kept */
    uint64_t gap_end; /* the last of those */
    bool is_broken;   /* the journal could not be read past `next` */
};

/* A query for every event that passes the filter, a run's worth at a time. */
struct query query_for(const struct filter *filter);

/* Empties the page, to go on after `after`. */
void page_begin(struct page *page, uint64_t after);

/* Notes that the events up to `seq` are lost. */
void page_skip_to(struct page *page, uint64_t seq);

/* Whether the query could want anything of a run, going by its times alone. */
bool page_wants(const struct query *query, const struct run *run);

/* Adds the run's events past `page->next`. Returns false if the page is full before their end. The
 * run needs its bytes only if page_wants() it. */
bool page_add_run(struct page *page, const struct query *query, struct run *run);

#endif
