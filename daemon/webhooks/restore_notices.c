#include "daemon/webhooks/restore_notices.h"

#include <stdlib.h>

static char *name_of_notice(const char *cursor_name)
{
    return memory_format("restore untold %s", cursor_name);
}

bool restore_notice_is_due(const struct journal *journal, const char *cursor_name)
{
    char *name = name_of_notice(cursor_name);
    bool is_due = journal_find_cursor(journal, name, &(uint64_t){0});
    free(name);
    return is_due;
}

void restore_notice_set_due(struct journal *journal, const char *cursor_name, bool is_due)
{
    char *name = name_of_notice(cursor_name);
    if (is_due)
        journal_set_cursor(journal, name, 0);
    else
        journal_remove_cursor(journal, name);
    free(name);
}
