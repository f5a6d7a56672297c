#include "daemon/store/reading.h"

bool reading_from_memory(struct store *store, const struct query *query, struct page *page)
{
    if (page->next >= store->stored_seq)
        return true;
    struct link *link = store->recent.previous;
    while (link != &store->recent && OWNER_OF(link, struct run, link)->first_seq > page->next + 1)
        link = link->previous;
    if (link == &store->recent)
        return false;
    while (link != &store->recent && page_add_run(page, query, OWNER_OF(link, struct run, link)))
        link = link->next;
    return true;
}

static void read_journal(struct job *job)
{
    struct reading *reading = OWNER_OF(job, struct reading, job);
    journal_read(reading->store->journal, &reading->query, reading->last_seq, &reading->page);
}

static void on_read(struct job *job)
{
    struct reading *reading = OWNER_OF(job, struct reading, job);
    /* So that a subscriber that was stopped by damage is given a gap when it comes back. */
    if (reading->page.gap_end > reading->store->pruned_seq)
        reading->store->pruned_seq = reading->page.gap_end;
    reading->done(reading);
}

void reading_start(struct reading *reading, struct store *store)
{
    reading->store = store;
    reading->last_seq = store->stored_seq;
    reading->job = (struct job){.run = read_journal, .done = on_read};
    worker_submit(store->reader, &reading->job);
}
