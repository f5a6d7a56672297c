#include "daemon/journal/time_index.h"

#include <stdlib.h>

enum { SPAN_EVENTS = 4096 };

void time_index_add(struct time_index *index, struct event_span span)
{
    struct event_span *spans = index->spans.items;
    size_t count = index->spans.count;
    if (count > 0 && spans[count - 1].last_seq - spans[count - 1].first_seq < SPAN_EVENTS)
        event_span_extend(&spans[count - 1], span);
    else
        *ARRAY_ADD(&index->spans) = span;
}

/* The first span that ends after `seq`. */
static size_t find_after(const struct time_index *index, uint64_t seq)
{
    size_t low = 0, high = index->spans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (index->spans.items[middle].last_seq <= seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void time_index_prune(struct time_index *index, uint64_t seq)
{
    size_t gone = find_after(index, seq);
    index->spans.count -= gone;
    if (gone)
        memmove(index->spans.items, index->spans.items + gone,
                index->spans.count * sizeof *index->spans.items);
}

static uint64_t narrow_backward(const struct time_index *index, const struct query *query,
                                struct event_page *page)
{
    const struct event_span *spans = index->spans.items;
    size_t end = find_after(index, page->next - 1);
    end += end < index->spans.count && spans[end].first_seq < page->next;
    for (; end > 0 && !query_wants(query, spans[end - 1]); end--)
        page->next = spans[end - 1].first_seq;
    uint64_t furthest = page->next;
    for (; end > 0 && query_wants(query, spans[end - 1]); end--)
        furthest = spans[end - 1].first_seq;
    return furthest;
}

uint64_t time_index_narrow(const struct time_index *index, const struct query *query,
                           struct event_page *page)
{
    if (query->is_backward)
        return narrow_backward(index, query, page);
    const struct event_span *spans = index->spans.items;
    size_t i = find_after(index, page->next);
    for (; i < index->spans.count && !query_wants(query, spans[i]); i++)
        page->next = spans[i].last_seq;
    uint64_t furthest = page->next;
    for (; i < index->spans.count && query_wants(query, spans[i]); i++)
        furthest = spans[i].last_seq;
    return furthest;
}

void time_index_free(struct time_index *index)
{
    free(index->spans.items);
    *index = (struct time_index){0};
}
