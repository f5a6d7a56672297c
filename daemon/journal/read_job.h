/* Reading stored events: the newest from memory, and older ones from the journal, off the loop. */
#ifndef DAEMON_JOURNAL_READ_JOB_H
#define DAEMON_JOURNAL_READ_JOB_H

#include "daemon/journal/journal.h"

/* Fills the page from `page->next` on, if what comes next is in memory. Returns whether it was. */
bool read_job_from_memory(struct journal *journal, const struct query *query,
                          struct event_page *page);

/* A read of the journal. It lives inside its owner, which keeps it and the query's filter until
 * `done` is called, and frees the page's events. */
struct read_job {
    struct job job;
    struct journal *journal;
    struct query query;
    struct block_scan scan;
    struct event_page page;
    void (*done)(struct read_job *read_job);
};

/* Set `query` and `done`, begin the page, and try read_job_from_memory(), first. */
void read_job_start(struct read_job *read_job, struct journal *journal);

#endif
