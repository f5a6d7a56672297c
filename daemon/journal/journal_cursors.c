/* The calls of journal.h for named cursors. */
#include "daemon/journal/journal.h"

uint64_t journal_cursor(struct journal *journal, const char *name, uint64_t initial)
{
    if (!journal_find_cursor(journal, name, &initial))
        journal_set_cursor(journal, name, initial);
    return initial;
}

void journal_set_cursor(struct journal *journal, const char *name, uint64_t seq)
{
    if (cursor_set_put(&journal->cursors, text_of(name), seq))
        cursor_set_put(&journal->changed_cursors, text_of(name), seq);
}

bool journal_find_cursor(const struct journal *journal, const char *name, uint64_t *seq)
{
    const struct named_cursor *cursor = cursor_set_find(&journal->cursors, text_of(name));
    if (cursor)
        *seq = cursor->seq;
    return cursor != NULL;
}

/* `name` may be the cursor's own, so that goes last. */
void journal_remove_cursor(struct journal *journal, const char *name)
{
    if (cursor_set_find(&journal->cursors, text_of(name)))
        cursor_set_put(&journal->changed_cursors, text_of(name), CURSOR_REMOVED);
    cursor_set_remove(&journal->cursors, text_of(name));
}

const struct named_cursor *journal_next_cursor(const struct journal *journal, size_t *iter)
{
    return map_next(&journal->cursors.by_name, iter);
}

void journal_free_cursors(struct journal *journal)
{
    cursor_set_free(&journal->cursors);
    cursor_set_free(&journal->changed_cursors);
}
