#include "daemon/journal/read_job.h"

#include "daemon/util/log.h"

/* The block in memory that has this event, or NULL. */
static struct link *find_recent(struct journal *journal, uint64_t seq)
{
    for (struct link *link = journal->recent.previous; link != &journal->recent;
         link = link->previous)
        if (event_block_at(link)->span.first_seq <= seq)
            return link;
    return NULL;
}

bool read_job_from_memory(struct journal *journal, const struct query *query,
                          struct event_page *page)
{
    bool is_backward = query->is_backward;
    if (is_backward && page->next > journal->stored_seq)
        page->next = journal->stored_seq + 1;
    if (is_backward ? page->next <= journal->pruned_seq + 1 : page->next >= journal->stored_seq)
        return true;
    struct link *link = find_recent(journal, is_backward ? page->next - 1 : page->next + 1);
    if (!link)
        return false;
    while (link != &journal->recent && event_page_add_block(page, query, event_block_at(link)))
        link = is_backward ? link->previous : link->next;
    return true;
}

static bool take_block(void *context, struct event_block *block, bool is_damaged)
{
    struct read_job *read_job = context;
    struct event_page *page = &read_job->page;
    if (!is_damaged)
        return event_page_add_block(page, &read_job->query, block);
    log_error("the journal is damaged: events %ju to %ju cannot be read",
              (uintmax_t)block->span.first_seq, (uintmax_t)block->span.last_seq);
    if (!read_job->query.is_backward)
        return event_page_skip_to(page, block->span.last_seq);
    page->has_gap = true;
    page->next = block->span.first_seq;
    return true;
}

static void read_journal(struct job *job)
{
    struct read_job *read_job = CONTAINER_OF(job, struct read_job, job);
    struct event_page *page = &read_job->page;
    const struct block_scan *scan = &read_job->scan;
    if (scan->first_seq > scan->last_seq)
        return;
    enum scan_result result = journal_reader_scan(&read_job->journal->reader, scan);
    page->is_broken = result == SCAN_FAILED;
    /* What was not found has been pruned meanwhile. */
    if (result == SCAN_FINISHED && read_job->query.is_backward && page->next > scan->first_seq)
        page->next = scan->first_seq;
    if (result == SCAN_FINISHED && !read_job->query.is_backward && page->next < scan->last_seq)
        event_page_skip_to(page, scan->last_seq);
}

static void on_read(struct job *job)
{
    struct read_job *read_job = CONTAINER_OF(job, struct read_job, job);
    if (read_job->page.has_gap && !read_job->query.is_backward)
        journal_note_gap(read_job->journal, read_job->page.start, read_job->page.gap_end);
    read_job->done(read_job);
}

void read_job_start(struct read_job *read_job, struct journal *journal)
{
    struct event_page *page = &read_job->page;
    bool is_backward = read_job->query.is_backward;
    if (!is_backward && page->next < journal->pruned_seq)
        event_page_skip_to(page, journal->pruned_seq);
    uint64_t furthest = time_index_narrow(&journal->times, &read_job->query, page);
    read_job->journal = journal;
    read_job->scan = (struct block_scan){.generation = journal->file_generation,
                                         .first_seq = is_backward ? furthest : page->next + 1,
                                         .last_seq = is_backward ? page->next - 1 : furthest,
                                         .query = &read_job->query,
                                         .take = take_block,
                                         .context = read_job};
    read_job->job = (struct job){.run = read_journal, .done = on_read};
    worker_submit(journal->read_worker, &read_job->job);
}
