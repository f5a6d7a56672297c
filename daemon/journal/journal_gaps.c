/* The calls of journal.h for what its history lacks. */
#include "daemon/journal/journal.h"

uint64_t journal_skip_gap(const struct journal *journal, uint64_t after)
{
    after = after < journal->pruned_seq ? journal->pruned_seq : after;
    for (size_t i = 0; i < journal->gaps.count; i++) {
        const struct event_span *gap = &journal->gaps.items[i];
        if (gap->first_seq <= after + 1 && after < gap->last_seq)
            after = gap->last_seq;
    }
    return after;
}

/* They are kept in order of their starts, so that one pass skips those that adjoin. */
void journal_note_gap(struct journal *journal, uint64_t after, uint64_t last_seq)
{
    if (journal_skip_gap(journal, after) >= last_seq)
        return;
    struct event_span *gap = ARRAY_ADD(&journal->gaps);
    for (; gap > journal->gaps.items && gap[-1].first_seq > after + 1; gap--)
        *gap = gap[-1];
    *gap = (struct event_span){.first_seq = after + 1, .last_seq = last_seq};
}

void journal_pack_outages(const struct journal *journal, uint64_t since_ms, uint64_t until_ms,
                          struct buffer *out)
{
    outages_pack(&journal->outages, since_ms, until_ms, out);
}
