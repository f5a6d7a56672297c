#include "daemon/store/page.h"

struct query query_for(const struct filter *filter)
{
    return (struct query){.filter = filter,
                          .until_ms = UINT64_MAX,
                          .count_max = SIZE_MAX,
                          .bytes_max = 2 * RUN_BYTES};
}

void page_begin(struct page *page, uint64_t after)
{
    *page = (struct page){.events = page->events, .next = after};
    page->events.size = 0;
}

void page_skip_to(struct page *page, uint64_t seq)
{
    page->has_gap = true;
    page->next = page->gap_end = seq;
}

bool page_wants(const struct query *query, const struct run *run)
{
    return run->latest_ms >= query->since_ms && run->earliest_ms <= query->until_ms;
}

static bool add(struct page *page, const struct query *query, struct text events, size_t count)
{
    size_t weight = query->weigh ? query->weigh(events) : events.size;
    if (count > query->count_max - page->count ||
        (page->count + count > 1 && page->weight + weight > query->bytes_max))
        return false;
    buffer_append_text(&page->events, events);
    page->count += count;
    page->weight += weight;
    return true;
}

/* The usual case, in which no event needs to be decoded. */
static bool is_wanted_whole(const struct page *page, const struct query *query,
                            const struct run *run)
{
    return page->next + 1 == run->first_seq && filter_passes_all(query->filter) && !query->weigh &&
           run->earliest_ms >= query->since_ms && run->latest_ms <= query->until_ms;
}

bool page_add_run(struct page *page, const struct query *query, struct run *run)
{
    if (page->next + 1 < run->first_seq) {
        if (page->count > 0)
            return false;
        page_skip_to(page, run->first_seq - 1);
    }
    if (!page_wants(query, run) || (is_wanted_whole(page, query, run) &&
                                    add(page, query, buffer_text(&run->bytes), run_count(run)))) {
        page->next = run->last_seq;
        return true;
    }
    /* A push ends at the edge of a run where it can, so that the next one is whole again. */
    if (page->count > 0 && query->count_max == SIZE_MAX && is_wanted_whole(page, query, run))
        return false;
    const struct event_head *heads = run_heads(run);
    for (; page->next < run->last_seq; page->next++) {
        const struct event_head *event = &heads[page->next + 1 - run->first_seq];
        if (event->at_ms >= query->since_ms && event->at_ms <= query->until_ms &&
            filter_passes_event(query->filter, event) && !add(page, query, event->bytes, 1))
            return false;
    }
    return true;
}
