/* Finds the filters that an event passes, at a cost that hardly depends on how many others there
 * are. Filters are filed by world, and then by owner or zone. */
#ifndef DAEMON_JOURNAL_EVENT_FILTER_INDEX_H
#define DAEMON_JOURNAL_EVENT_FILTER_INDEX_H

#include "daemon/journal/event_filter.h"

/* A filter's place in an index. It lives inside its owner. */
struct filter_entry {
    const struct filter *filter;
    struct filter_slot *slots;
    size_t slot_count;
    uint64_t last_search;
};

/* Empty when zeroed, and holds no memory while it is empty. */
struct filter_index {
    struct map buckets;
    uint64_t searches;
};

/* The filter must last until the entry is removed. */
void filter_index_add(struct filter_index *index, struct filter_entry *entry,
                      const struct filter *filter);

/* Harmless for a zeroed entry, or one that has been removed. */
void filter_index_remove(struct filter_index *index, struct filter_entry *entry);

static inline bool filter_index_is_empty(const struct filter_index *index)
{
    return index->buckets.count == 0;
}

/* Calls `found` once for each entry that the event passes. It must not change the index. */
void filter_index_find(struct filter_index *index, const struct event_head *event,
                       void (*found)(void *context, struct filter_entry *entry), void *context);

#endif
