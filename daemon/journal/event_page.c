#include "daemon/journal/event_page.h"

struct query query_for(const struct filter *filter)
{
    return (struct query){.filter = filter,
                          .until_ms = UINT64_MAX,
                          .count_max = SIZE_MAX,
                          .bytes_max = 2 * EVENT_BLOCK_BYTES};
}

void event_page_begin(struct event_page *page, uint64_t after)
{
    *page = (struct event_page){.events = page->events, .start = after, .next = after};
    page->events.size = 0;
}

bool event_page_skip_to(struct event_page *page, uint64_t seq)
{
    page->ends_at_gap = page->next != (page->has_gap ? page->gap_end : page->start);
    if (page->ends_at_gap)
        return false;
    page->has_gap = true;
    page->next = page->gap_end = seq;
    return true;
}

/* Counts the events that have been appended from `start` on, or takes them off if they do not fit.
 */
static bool keep(struct event_page *page, const struct query *query, size_t start, size_t count)
{
    struct text events = {page->events.data + start, page->events.size - start};
    size_t weight = query->weigh ? query->weigh(events) : events.size;
    if (count > query->count_max - page->count ||
        (page->count + count > 1 && page->weight + weight > query->bytes_max)) {
        page->events.size = start;
        return false;
    }
    page->count += count;
    page->weight += weight;
    return true;
}

/* Returns false if the event is wanted and does not fit. */
static bool add_event(struct event_page *page, const struct query *query,
                      const struct event_head *event)
{
    size_t start = page->events.size;
    if (event->at_ms < query->since_ms || event->at_ms > query->until_ms ||
        !filter_append_event(query->filter, event, &page->events))
        return true;
    struct text shown = {page->events.data + start, page->events.size - start};
    if (!query->accepts || query->accepts(query->context, shown))
        return keep(page, query, start, 1);
    page->events.size = start;
    return true;
}

/* The usual case, in which no event needs to be decoded. */
static bool is_wanted_whole(const struct event_page *page, const struct query *query,
                            const struct event_block *block)
{
    return page->next + 1 == block->span.first_seq && filter_passes_all(query->filter) &&
           !query->weigh && !query->accepts && block->span.earliest_ms >= query->since_ms &&
           block->span.latest_ms <= query->until_ms;
}

static bool add_backward(struct event_page *page, const struct query *query,
                         struct event_block *block)
{
    if (page->next > block->span.last_seq + 1)
        page->next = block->span.last_seq + 1;
    if (!query_wants(query, block->span))
        page->next = block->span.first_seq;
    for (; page->next > block->span.first_seq; page->next--)
        if (!add_event(page, query,
                       &event_block_heads(block)[page->next - 1 - block->span.first_seq]))
            return false;
    return true;
}

bool event_page_add_block(struct event_page *page, const struct query *query,
                          struct event_block *block)
{
    if (query->is_backward)
        return add_backward(page, query, block);
    if (page->next + 1 < block->span.first_seq &&
        !event_page_skip_to(page, block->span.first_seq - 1))
        return false;
    if (!query_wants(query, block->span)) {
        page->next = block->span.last_seq;
    } else if (is_wanted_whole(page, query, block)) {
        size_t start = page->events.size;
        buffer_append_text(&page->events, buffer_text(&block->bytes));
        if (keep(page, query, start, event_block_count(block)))
            page->next = block->span.last_seq;
        else if (page->count > 0 && query->count_max == SIZE_MAX)
            return false; /* a push ends at the edge of a block, so that the next is whole again */
    }
    for (; page->next < block->span.last_seq; page->next++)
        if (!add_event(page, query,
                       &event_block_heads(block)[page->next + 1 - block->span.first_seq]))
            return false;
    return true;
}
