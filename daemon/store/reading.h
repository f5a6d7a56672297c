/* Reading stored events: the newest from memory, and older ones from the journal, off the loop. */
#ifndef DAEMON_STORE_READING_H
#define DAEMON_STORE_READING_H

#include "daemon/store/store.h"

/* Fills the page from `page->next` on, if all that follows is in memory. Returns whether it was. */
bool reading_from_memory(struct store *store, const struct query *query, struct page *page);

/* A read of the journal. It lives inside its owner, which keeps it and the query's filter until
 * `done` is called, and frees the page's events. */
struct reading {
    struct job job;
    struct store *store;
    struct query query;
    uint64_t last_seq;
    struct page page;
    void (*done)(struct reading *reading);
};

/* Set `query` and `done`, and begin the page, first. */
void reading_start(struct reading *reading, struct store *store);

#endif
